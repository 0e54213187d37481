"""Reads a change's task file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from specloom.formats.openspec.facts import NumberedTask
from specloom.markdown.blocks import Block, BlockKind
from specloom.markdown.fields import Field
from specloom.markdown.outline import Outline, strip_markup
from specloom.model.items import Citation, Item, Kind, Naming, State, Tag
from specloom.text.span import Span
from specloom.text.words import shorten

BOX = re.compile(r"\[ *([^\]\s]?) *\](?![(\[]) *")
STATES = {"x": State.DONE, "X": State.DONE, "~": State.IN_PROGRESS, "-": State.SKIPPED}
CHECK_FIELDS = ("verification", "run", "expected", "independent test")
_ID = r"\d{1,4}(?:\.\d{1,4})+[A-Za-z]?|T-?\d{1,5}[a-z]?"
_LEAD = re.compile(rf"(?:\*\*)?(?:({_ID})(?:\*\*)?[.:)]?(?:\*\*)?(?: +|$))?(\[P\] *)?")
_GROUP = re.compile(r"(\d+)\.(?: |$)")
_LABELS = "spec|verification|run|expected|independent test|files?|description|priority|depends on|reason"
_FIELD = re.compile(
    rf"(?:^ *+(?:[-*+] +)?|\| *+|(?=\*\*))(?:\*\*|__)?({_LABELS})(?:(?:\*\*|__)? *:(?:\*\*|__)?|(?:\*\*|__)? *$) *",
    re.IGNORECASE,
)
_STORY = re.compile(r"\[USN?-?\d+\]")
_CHORE = re.compile(
    r"(?:(?:re-?)?run|verify|validate|confirm|check|review|smoke|manual(?:ly)?|lint|format|commit|archive|release)\b"
    r"|运行|验证|确认",
    re.IGNORECASE,
)
_DEPENDENCY = re.compile(
    rf"\b(?P<word>depends on|blocked by|after|requires|needs)\W{{1,6}}(?P<noun>tasks? +)?"
    rf"(?P<ids>(?:{_ID})(?:(?:, *| +and +|, and +)(?:task +)?(?:{_ID})){{0,20}})(?![\w%]|\.\d)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r" *(?:$|[).,;—–|]|(?:is|are|has|have|lands|completes)\b)")


class WrittenTask(NamedTuple):
    item: Item
    lines: range  # Up to the next task or heading.
    fields: dict[str, Field]
    labels: dict[int, str]  # The field that each line is part of.


@dataclass
class TaskFile:
    tasks: list[WrittenTask] = field(default_factory=list)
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


def checkboxes(outline: Outline) -> list[tuple[Block, re.Match[str]]]:
    bullets = (block for block in outline.blocks if block.kind is BlockKind.ITEM)
    return [(block, box) for block in bullets if (box := BOX.match(outline.lines[block.line], block.column))]


def read_tasks(outline: Outline) -> TaskFile:
    found = TaskFile()
    boxes = checkboxes(outline)
    stops = sorted({*(block.line for block, _ in boxes), *(each.line for each in outline.headings), len(outline.lines)})
    next_stop = dict(pairwise(stops))
    items: dict[Block, Item] = {}
    for block, box in boxes:
        lines = range(block.line, next_stop[block.line])
        fields, labels = _fields(outline, lines, block)
        item = items[block] = _item(outline, block, box, labels, items.get(block.parent) if block.parent else None)
        found.tasks.append(WrittenTask(item, lines, fields, labels))
        if item.id[0].isdigit() and item.naming is Naming.WRITTEN and (group := _group(outline, block)):
            found.numbered.append(NumberedTask(item, group))
    if not boxes:
        found.plain_steps = [outline.span(block) for block in outline.blocks if block.kind is BlockKind.ITEM]
    known = {task.item.id: task.item for task in reversed(found.tasks)}
    found.citations = [citation for task in found.tasks for citation in _prerequisites(outline, task, known)]
    return found


def _item(outline: Outline, block: Block, box: re.Match[str], labels: dict[int, str], parent: Item | None) -> Item:
    line = outline.lines[block.line]
    lead = _LEAD.match(line, box.end())
    assert lead
    start = lead.end() if lead[1] or lead[2] else box.end()
    wrapped_end = next((number for number in range(block.line + 1, block.end) if number in labels), block.end)
    text = outline.wording(block.line, wrapped_end, start)
    title = strip_markup(text)
    tags = {Tag.PARALLEL} if lead[2] else set()
    if _CHORE.match(title):
        tags.add(Tag.CHORE)
    start, end = lead.span(1) if lead[1] else (start, max(start, len(line.rstrip())))
    return Item(
        lead[1] or shorten(title, 48) or f"Task on line {block.line + 1}",
        Kind.TASK,
        Span.on_line(outline.path, block.line, start, end),
        outline.lines_span(block.line, max([block.extent, *(number + 1 for number in labels)])),
        title,
        text,
        Naming.WRITTEN if lead[1] else Naming.NONE,
        parent=parent,
        state=STATES.get(box[1], State.PENDING),
        tags=frozenset(tags),
        section=tuple(reversed([outline.title(heading) for heading in block.headings()])),
    )


def _group(outline: Outline, block: Block) -> str | None:
    heading = next((each for each in block.headings() if each.level == 2), None)
    number = _GROUP.match(outline.first_line(heading)) if heading else None
    return number[1] if number else None


def _fields(outline: Outline, lines: range, block: Block) -> tuple[dict[str, Field], dict[int, str]]:
    fields: dict[str, Field] = {}
    labels: dict[int, str] = {}
    current, indent = None, 0
    for number in lines:
        line = outline.lines[number]
        depth = len(line) - len(line.lstrip())
        marks = [mark for mark in _FIELD.finditer(line) if not outline.code_span_at(number, mark.start(1))]
        for mark, following in zip(marks, [*marks[1:], None], strict=False):
            value = line[mark.end() : following.start() if following else None].rstrip()
            current, indent = mark[1].lower(), depth
            span = Span.on_line(outline.path, number, mark.end(), mark.end() + len(value))
            fields.setdefault(current, Field(span, value))
        if story := _STORY.search(line):
            fields.setdefault("story", Field(Span.on_line(outline.path, number, *story.span()), story[0]))
        if number == block.line:
            current = None
        elif marks and current:
            labels[number] = current
        elif story:
            labels[number], current = "story", None
        elif current and (outline.fence_at(number) or _continues(outline, number, depth, indent, fields[current])):
            labels[number] = current
            more = outline.source.lines[number].strip()
            fields[current] = fields[current]._replace(value=f"{fields[current].value} {more}".strip())
        elif line.strip():
            current = None
    return fields, labels


def _continues(outline: Outline, number: int, depth: int, indent: int, value: Field) -> bool:
    """Whether a line is more of the field above it: wrapped, nested in it, or what follows a bare label."""
    if not outline.lines[number].strip(" -"):
        return False
    block = outline.block_at(number)
    is_wrapped = block is not None and block.line < number and not outline.lines[number].lstrip().startswith("**")
    is_listed = block is not None and block.kind is BlockKind.ITEM and value.span.column == value.span.end_column
    return is_wrapped or depth > indent or (depth == indent and (is_listed or not value.value))


def _prerequisites(outline: Outline, task: WrittenTask, known: dict[str, Item]) -> Iterator[Citation]:
    for number in range(task.lines.start, min(task.lines.stop, task.item.extent.end_line + 1)):
        line = outline.lines[number]
        for match in _DEPENDENCY.finditer(line):
            # "Requires 3.11 or newer" and "after 1.5 seconds" are about no task.
            is_sure = bool(match["noun"]) or match["word"].lower() in ("depends on", "blocked by")
            if not is_sure and not _CLAUSE_END.match(line, match.end()):
                continue
            for each in re.compile(_ID).finditer(line, *match.span("ids")):
                if (target := known.get(each[0])) is not task.item and (target or is_sure):
                    span = Span.on_line(outline.path, number, *each.span())
                    is_firm = task.item.naming is Naming.WRITTEN
                    yield Citation(each[0], Kind.TASK, span, target, task.item, firm=is_firm, prerequisite=True)
