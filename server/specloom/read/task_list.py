"""Where the tasks of a feature's task list stand, under whichever IDs it uses."""

import re
from functools import lru_cache

from specloom.markdown import Block, BlockKind, Box, Outline, box
from specloom.model import Kind, Naming, State, Task
from specloom.read.drafts import Definitions, Draft
from specloom.read.ids import END, NUMBER, Id, Prefixes, id_pattern, kind_of, parse_id, parse_number
from specloom.read.prefixed import prefixed_drafts
from specloom.read.tasks import TaskSyntax, read_tasks
from specloom.text import Span

_TASK_NUMBER = re.compile(rf"[*_~]*({NUMBER})([a-z])?{END}(?=[.:)*]|\s|[^\x00-\x7f])")
_KIRO = TaskSyntax(dash=State.IN_PROGRESS)  # It writes `[-]` while it works on a task.
_NOT_WORK = re.compile(r"\b(?:notes?|format|legend|conventions?|dependenc\w+|risks?|summary|strategy|overview)\b", re.I)


def read_task_list(outline: Outline, prefixes: Prefixes, upstream: frozenset[str]) -> tuple[Definitions, list[Task]]:
    """`upstream` holds the ID families of the requirements and the design, which tasks can only cite."""
    boxes = {block: found for block in outline.blocks if (found := box(outline, block))}

    def classify(parsed: Id, block: Block) -> Kind | None:
        kind = kind_of(parsed, prefixes)
        is_home_made = not kind and block in boxes and parsed.root not in upstream
        return Kind.TASK if kind is Kind.TASK or is_home_made else None

    drafts = prefixed_drafts(outline, prefixes, classify)
    named = {draft.block for draft in drafts}
    items = [block for block in boxes if block.kind is BlockKind.ITEM and block not in named]
    numbered = [draft for block in items if (draft := _numbered(block, boxes[block], outline))]
    _forget_restarted_numbers(numbered)
    if numbered:
        # `### Task 2` above `- [ ] 2. ...` is a title for it, as is a remark that opens with "Task 2".
        taken = {draft.id for draft in numbered}
        drafts = [draft for draft in drafts if draft.id not in taken]
    drafts = _without_remarks(drafts + numbered, boxes) or _unnamed(outline, boxes)
    syntax = _KIRO if "/.kiro/" in outline.path else TaskSyntax()
    return read_tasks(outline, drafts + _alias_lines(drafts, outline), syntax)


def _numbered(block: Block, ticked: Box, outline: Outline) -> Draft | None:
    if not (found := _number_at(outline.lines[block.line], ticked.end)):
        return None
    id_, shown, start = found
    return Draft(id_, shown, Kind.TASK, block, Span.on_line(outline.path, block.line, start, start + len(shown)))


@lru_cache(maxsize=1024)
def _number_at(line: str, column: int) -> tuple[Id, str, int] | None:
    match = _TASK_NUMBER.match(line, column)
    # "- [ ] 3 retries pass" is a sentence.
    if match and ("." in match[1] or line[match.end() : match.end() + 1] in ".:)"):
        return Id("TASK", parse_number(match[1]), match[2] or ""), line[match.start(1) : match.end()], match.start(1)
    return None


def _forget_restarted_numbers(numbered: list[Draft]) -> None:
    """Where phases each count from 1, a number is no ID, and meeting it again is no fault."""
    openers = {draft.block.heading: draft.id for draft in reversed(numbered)}
    if sum(parsed == Id("TASK", (1,)) for parsed in openers.values()) > 1:
        for draft in numbered:
            draft.id, draft.shown, draft.naming = None, "", Naming.NONE


def _without_remarks(drafts: list[Draft], boxes: dict[Block, Box]) -> list[Draft]:
    """Where tasks are checkboxes or headings, a plain line that opens with an ID of another series is a remark."""
    marked = [draft for draft in drafts if draft.block in boxes or draft.block.level]
    series = {draft.id.stem for draft in marked if draft.id}

    def is_task(draft: Draft) -> bool:
        in_series = draft.id is not None and draft.id.stem in series
        return draft.block in boxes or bool(draft.block.level) or in_series

    return [draft for draft in drafts if is_task(draft)] if marked else drafts


def _unnamed(outline: Outline, boxes: dict[Block, Box]) -> list[Draft]:
    if found := [block for block in boxes if block.kind is not BlockKind.PARAGRAPH]:
        return [Draft.unnamed(Kind.TASK, block, outline, boxes[block].end) for block in found]
    items = [
        block
        for block in outline.blocks
        if block.kind is BlockKind.ITEM
        and not block.parent
        and not (block.heading and _NOT_WORK.search(outline.title(block.heading)))
    ]
    titled = [block for block in outline.headings if re.match(r"Task ?:", outline.first_line(block))]
    return [Draft.unnamed(Kind.TASK, block, outline, block.column) for block in titled or items]


def _alias_lines(drafts: list[Draft], outline: Outline) -> list[Draft]:
    """Gives a heading such as `### Task 1.1` the ID of its `**ID**: TASK-GHA-001` line, as a second name."""
    aliases = []
    for draft in (each for each in drafts if each.block.level):
        for line in range(draft.block.end, min(draft.block.end + 3, draft.block.extent)):
            label = re.match(r"[\s*+-]*(?:Task )?ID[*:` ]+", outline.lines[line])
            if label and (match := id_pattern(()).match(outline.lines[line], label.end())):
                span = Span.on_line(outline.path, line, *match.span())
                aliases.append(Draft(parse_id(match), match[0], Kind.NOTE, draft.block, span, end=line + 1))
    return aliases
