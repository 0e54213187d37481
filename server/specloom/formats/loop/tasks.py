"""A plan's tasks and their fields. They are headings, or failing those the rows of a table or the items of a list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from specloom.formats.loop.facts import Label, Part, PlanTask
from specloom.formats.loop.sections import blocks_of, lines_of
from specloom.markdown import Field
from specloom.markdown.blocks import Block, BlockKind
from specloom.markdown.boxes import BOX, after_box, box
from specloom.markdown.labels import Labelled, Labels
from specloom.markdown.outline import Outline, strip_markup
from specloom.markdown.sections import Titles, is_label
from specloom.markdown.tables import Row, cell_text, tables_of
from specloom.model import Item, Kind, Naming, Task
from specloom.read.drafts import Draft
from specloom.read.ids import task_key
from specloom.read.task_names import PREFIXED_ID, TASK_ID, TaskNames
from specloom.read.tasks import TaskSyntax, fields_of, read_tasks, state_named
from specloom.text import Span, regex

LABELS = Labels(
    {
        Label.TEST_FILES: r"test file(?:s|\(s\))?",
        Label.ASSERTIONS: r"(?:test |expected )?assertions?",
        Label.BEHAVIORS: r"test behaviou?rs?",
        Label.TDD: r"tdd",
        Label.CROSS_VENDOR: r"cross[- ]vendor(?: validation)?",
    },
    are_distinct=True,
)
_SKIPPED = regex(r"[ *_`]*+skip(?:ped)?\b[ *_`—–:,(-]*+", re.IGNORECASE)
_FILE = regex(r"(?<![\w@.\[\]/\\*{}<>~-])[\w@.\[\]/\\-]{1,300}+")
_HAS_EXTENSION = regex(r"[\w\]]\.[A-Za-z]\w{0,9}$")
_BARE_FILE = regex(r"(?i:test|spec).*\.(?:py|[cm]?[jt]sx?|kts?|swift|go|rs|java|cs|rb|php|dart|cpp|c|sh|exs)$")
_OPENING = rf"(?:{BOX} )?\W*+"
_NAMED = regex(rf"{_OPENING}(?:Task ?#?|(?={PREFIXED_ID}))(?P<id>{TASK_ID}|(?-i:[A-Z]\d*)\b)", re.IGNORECASE)
_NUMBERED = regex(rf"{_OPENING}(?:(?:Step|Slice|Task) ?)?(?P<id>{TASK_ID})", re.IGNORECASE)
_NOT_A_TASK = regex(
    r"overview|summary|goal|approach|architecture|tech stack|notes?|risks?|task (?:table|list|sequence)|tasks|"
    r"principles|out of scope|verification|rejected|assumptions|files?\b|iteration",
    re.IGNORECASE,
)
# Where an edition with no fixed headings keeps its tasks.
_WORK = regex(r"\b(?:implementation|tasks|slices|dag)\b", re.IGNORECASE)
DEPENDS = "depends"  # The field that a task table's column of dependencies gives.
_TABLE = Titles(
    {
        **LABELS.patterns,
        "id": r"(?:#|no\.?|id|task (?:id|#))$",
        "title": r"task|title|name|description",
        "agent": "agent|writer",
        "status": "status|state",
        DEPENDS: "depends|deps|blocked by",
    },
    "^",
)


def row_fields(outline: Outline, row: Row) -> Iterator[Labelled]:
    """Those with a column of their own, and those that are labelled inside a cell."""
    for name in (each for each in row.cells if each in (*LABELS.patterns, DEPENDS) and row.text(each)):
        yield Labelled(name, [Field(row.cells[name].span, row.written(name))])
    for column, text in row.block.cells:
        for name, start in LABELS.in_text(text):
            value = re.split(r"<br|;", text[start:])[0]
            span = Span.on_line(outline.path, row.block.line, column + start, column + start + len(value))
            yield Labelled(name, [Field(span, value)])


def plan_task(item: Item, lines: Sequence[int], labelled: Sequence[Labelled]) -> PlanTask:
    fields = {name: each._replace(value=cell_text(each.value)) for name, each in fields_of(labelled).items()}
    tests = [file for name, pieces in labelled if name == Label.TEST_FILES for file in files_in(pieces)]
    reasons = (_opt_out(pieces[0]) for name, pieces in labelled if name == Label.TDD)
    return PlanTask(item, lines, fields, labelled, test_files=tests, opt_out=next(filter(None, reasons), None))


def _opt_out(written: Field) -> Field | None:
    if not (skipped := _SKIPPED.match(written.value)):
        return None
    reason = written.value[skipped.end() :].rstrip(" *_`.|")
    reason = reason if "(" in reason else reason.rstrip(")")
    start = written.span.column + skipped.end()
    return Field(written.span._replace(column=start, end_column=start + len(reason)), reason)


def files_in(pieces: Iterable[Field]) -> Iterator[Field]:
    """The test files that some text lists. A name with no folder counts only if it looks like a test."""
    for span, text in pieces:
        for token in _FILE.finditer(text):
            written = token[0].rstrip(".")
            if written.count("[") > written.count("]") or (written[:1] == "[" and written[-1:] == "]"):
                written = written.strip("[]")
            path = written.replace("\\_", "_").replace("\\", "/").removeprefix("./")
            if _HAS_EXTENSION.search(path) and "//" not in path and ("/" in path or _BARE_FILE.search(path)):
                start = span.column + token.start() + token[0].index(written)
                yield Field(span._replace(column=start, end_column=start + len(written)), path)


def _wording(outline: Outline, draft: Draft, _first_field: int) -> tuple[str, str]:
    """Its first line, and then all of it: a task here is a whole section."""
    line, end = draft.block.line, draft.end or draft.block.extent
    title = _title(outline, draft.block, draft.body or 0)
    return title, "\n".join([title, outline.wording(line + 1, end) if end > line + 1 else ""]).strip()


_SYNTAX = TaskSyntax(labels=LABELS, wording=_wording)


def find_tasks(outline: Outline) -> list[PlanTask]:
    """Fresh objects on each call, as the reader adds what it finds on the disk."""
    inside = list(blocks_of(outline, Part.PLAN))
    rows = list(_task_rows(outline, inside))
    tasks = _by_heading(outline, inside, _NAMED) or _by_block(outline, inside)
    tasks = tasks or _by_heading(outline, inside, _NUMBERED)
    if not tasks and not rows:
        taken = set(lines_of(outline, Part.ORCHESTRATION, Part.TEST_PLAN, Part.RESEARCH, Part.CLARIFICATIONS))
        anywhere = [block for block in outline.blocks if block.line not in taken]
        work = [
            block
            for block in anywhere
            if any(_WORK.search(outline.title(each)) for each in block.headings() if each.level > 1)
        ]
        tasks = _by_heading(outline, anywhere, _NAMED) or _unnamed(outline, inside) or _by_block(outline, anywhere)
        tasks = tasks or _by_heading(outline, work, _NUMBERED) or _unnamed(outline, work)
    if tasks:
        return _with_rows(outline, read_tasks(outline, tasks, _SYNTAX)[1], rows)
    in_table = read_tasks(outline, [_row_draft(outline, row) for row in rows], TaskSyntax())[1]
    return [
        plan_task(task.item, task.lines, list(row_fields(outline, row)))
        for task, row in zip(in_table, rows, strict=True)
    ]


def _with_rows(outline: Outline, tasks: list[Task], rows: list[Row]) -> list[PlanTask]:
    """A table adds to the tasks that are written out."""
    names = TaskNames(tasks)
    rows_of: dict[Task, list[Row]] = {task: [] for task in tasks}
    for row in rows:
        found = names.leading(row.text("id") or row.text("title"))
        if task := found[0] if found else names.by_title(row.text("title")):
            rows_of[task].append(row)
    return [
        plan_task(
            task.item,
            [*task.lines, *(row.block.line for row in own)],
            [*task.labelled, *(each for row in own for each in row_fields(outline, row))],
        )
        for task, own in rows_of.items()
    ]


def _by_heading(outline: Outline, blocks: Iterable[Block], pattern: re.Pattern[str]) -> list[Draft]:
    found = {b: m for b in blocks if b.kind is BlockKind.HEADING and (m := pattern.match(outline.first_line(b)))}
    if pattern is _NAMED:  # One that holds other tasks only groups them.
        skipped = {above for block in found for above in block.headings()}
    else:  # Numbers inside a task are its steps.
        skipped = {block for block in found if any(above in found for above in block.headings())}
    return [_draft(outline, block, block.extent, match) for block, match in found.items() if block not in skipped]


def _by_block(outline: Outline, blocks: list[Block]) -> list[Draft]:
    """List items and bold paragraphs that open with a task's ID."""
    starts = [
        block
        for block in blocks
        if block.kind is BlockKind.HEADING
        or (
            not block.parent
            and (block.kind is BlockKind.ITEM or is_label(outline, block))
            and _NAMED.match(outline.first_line(block))
        )
    ]
    tasks = []
    for block, following in pairwise([*starts, None]):
        if block and block.kind is not BlockKind.HEADING:
            limit = block.heading.extent if block.heading else len(outline.lines)
            end = block.extent if block.kind is BlockKind.ITEM else min(following.line if following else limit, limit)
            tasks.append(_draft(outline, block, end, _NAMED.match(outline.first_line(block))))
    return tasks


def _unnamed(outline: Outline, blocks: list[Block]) -> list[Draft]:
    headings = [block for block in blocks if block.level == 3 and not _NOT_A_TASK.match(outline.title(block))]
    items = [block for block in blocks if block.kind is BlockKind.ITEM and not block.parent]
    numbered = [block for block in items if block.marker[:1].isdigit()]
    boxed = [block for block in items if box(outline, block)]
    return [_draft(outline, block, block.extent, None) for block in headings or numbered or boxed]


def _title(outline: Outline, block: Block, column: int) -> str:
    return strip_markup(outline.visible[block.line][column:]).strip(" —–-:.)#")


def _draft(outline: Outline, block: Block, end: int, match: re.Match[str] | None) -> Draft:
    span, body = outline.span(block), after_box(outline, block)
    if match:
        span = span._replace(column=block.column + match.start("id"), end_column=block.column + match.end())
        body = span.end_column
    elif block.kind is BlockKind.ITEM and block.marker[:1].isdigit():
        start = outline.lines[block.line].find(block.marker[0])
        span = span._replace(column=start, end_column=start + len(block.marker) - 1)
    else:
        return Draft(
            None, _title(outline, block, body) or "Task", Kind.TASK, block, span, Naming.NONE, body=body, end=end
        )
    id_ = outline.lines[block.line][span.column : span.end_column]
    return Draft(None, id_, Kind.TASK, block, span, body=body, end=end, key=f"task:{task_key(id_)}")


def _task_rows(outline: Outline, blocks: list[Block]) -> Iterator[Row]:
    for table in tables_of(outline, blocks, _TABLE):
        if "title" in table.columns and any("task" in cell.text.lower() for cell in table.header.cells):
            yield from (row for row in table.rows if row.text("id") or row.text("title"))


def _row_draft(outline: Outline, row: Row) -> Draft:
    cell = row.cells.get("id") or row.cells["title"]
    match = _NUMBERED.match(outline.lines[row.block.line], cell.span.column, cell.span.end_column)
    title = (
        row.text("title") if "id" in row.cells else _NUMBERED.sub("", cell.value, 1 if match else -1).strip(" —–-:.")
    )
    wording = title, " ".join(each.text for each in row.block.cells[1:])
    state = state_named(row.text("status"))  # Another column may say "skipped" of the tests.
    if not match:
        return Draft(
            None, title or cell.value, Kind.TASK, row.block, cell.span, Naming.NONE, state=state, wording=wording
        )
    span = Span.on_line(outline.path, row.block.line, *match.span("id"))
    return Draft(
        None, match["id"], Kind.TASK, row.block, span, key=f"task:{task_key(match['id'])}", state=state, wording=wording
    )
