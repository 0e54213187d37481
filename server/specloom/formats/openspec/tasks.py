"""Where the tasks of a change stand: each checkbox is one."""

from dataclasses import dataclass, field

from specloom.formats.openspec.facts import NumberedTask
from specloom.markdown import Block, BlockKind, Box, Outline, box, strip_markup
from specloom.markdown.labels import Labels
from specloom.model import Citation, Kind, Naming, Task
from specloom.read.drafts import Draft
from specloom.read.ids import task_key
from specloom.read.task_names import TaskNames, stated_needs
from specloom.read.tasks import TaskSyntax, read_tasks
from specloom.text import Span, regex

CHECK_FIELDS = ("verification", "run", "expected", "independent test")
_ID = r"\d{1,4}(?:\.\d{1,4})+[A-Za-z]?|T-?\d{1,5}[a-z]?"
_LEAD = regex(rf"(?:\*\*)?(?:({_ID})(?:\*\*)?[.:)]?(?:\*\*)?(?: +|$))?(\[P\] *)?")
_ANY_BOX = regex(r"\[[ xX]\](?![(\[])")
_TASK_WORD = regex(r"(?:Task (?=\d))?")
_GROUP = regex(r"(\d+)\.(?: |$)")
_NAMES = ("spec", *CHECK_FIELDS, "files", "file", "description", "priority", "depends on", "reason")


def _wording(outline: Outline, draft: Draft, first_field: int) -> tuple[str, str]:
    """Its first paragraph, as what is nested in a task mostly says how to check it."""
    block = draft.block
    text = outline.wording(block.line, min(first_field, block.end), draft.body or 0)
    return strip_markup(text), text


SYNTAX = TaskSyntax(
    any_mark=True,
    labels=Labels({name: name for name in _NAMES}, tags={"story": r"\[USN?-?\d+\]"}),
    fields_trail=True,
    has_phases=False,
    wording=_wording,
)


@dataclass
class TaskFile:
    tasks: list[Task] = field(default_factory=list)
    numbered: list[NumberedTask] = field(default_factory=list)
    plain_steps: list[Span] = field(default_factory=list)
    citations: list[Citation] = field(default_factory=list)

    @property
    def has_review_markup(self) -> bool:
        return any(
            ("spec" in task.fields and "/" in task.fields["spec"].value)
            or task.fields.keys() & {"story", "independent test"}
            or ("verification" in task.fields and task.fields.keys() & {"run", "expected"})
            for task in self.tasks
        )


def _group(outline: Outline, block: Block) -> str | None:
    heading = next((each for each in block.headings() if each.level == 2), None)
    number = _GROUP.match(outline.first_line(heading)) if heading else None
    return number[1] if number else None


def checkboxes(outline: Outline) -> list[tuple[Block, Box]]:
    bullets = (block for block in outline.blocks if block.kind is BlockKind.ITEM)
    return [(block, found) for block in bullets if (found := box(outline, block, any_mark=SYNTAX.any_mark))]


def read_task_file(outline: Outline) -> TaskFile:
    boxes = checkboxes(outline) or [(each, ticked) for each in outline.headings if (ticked := box(outline, each))]
    definitions, tasks = read_tasks(outline, [_draft(outline, *each) for each in boxes], SYNTAX)
    found, names = TaskFile(tasks), TaskNames(tasks)
    for task, (item, _, block) in zip(tasks, definitions.found, strict=True):
        found.citations += stated_needs(outline, task, names, task.lines)
        if item.id[0].isdigit() and item.naming is Naming.WRITTEN and (group := _group(outline, block)):
            found.numbered.append(NumberedTask(item, group))
    if not tasks and not any(map(_ANY_BOX.search, outline.prose)):
        found.plain_steps = [outline.span(block) for block in outline.blocks if block.kind is BlockKind.ITEM]
    return found


def _draft(outline: Outline, block: Block, ticked: Box) -> Draft:
    word = _TASK_WORD.match(outline.lines[block.line], ticked.end) if block.level else None
    lead = _LEAD.match(outline.lines[block.line], word.end() if word else ticked.end)
    assert lead
    if not lead[1]:
        return Draft.unnamed(Kind.TASK, block, outline, lead.end() if lead[2] else ticked.end)
    # A number that is used twice is `task-numbering`'s to report.
    key = "" if lead[1][0].isdigit() else f"task:{task_key(lead[1])}"
    return Draft(
        None, lead[1], Kind.TASK, block, Span.on_line(outline.path, block.line, *lead.span(1)), body=lead.end(), key=key
    )
