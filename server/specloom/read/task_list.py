"""Where the tasks of a feature's task list stand, under whichever IDs it uses."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Block, BlockKind, Box, Outline
from specloom.model import Kind, Naming, State, Tag, Task
from specloom.read.drafts import Definitions, Draft
from specloom.read.ids import END, NUMBER, PART, Id, Prefixes, id_pattern, kind_of, parse_id, parse_number
from specloom.read.prefixed import prefixed_drafts, without_restatements
from specloom.read.repeats import settle_repeats
from specloom.read.task_boxes import is_checklist, task_boxes, unread_boxes
from specloom.read.task_series import counts, opens_a_series, series_drafts
from specloom.read.tasks import TaskSyntax, read_in_parts
from specloom.text import Span, regex

_TASK_NUMBER = regex(rf"(?:[ *_~]|[^\w\x00-\x7f])*+({NUMBER})({PART})?{END}(?=[.:)*]|\s|[^\x00-\x7f])")
_SYNTAX = TaskSyntax(any_mark=True, reads_signs=True)
# It writes `[-]` while it works on a task, and `[~]` on those that are queued.
_KIRO = TaskSyntax(dash=State.IN_PROGRESS, tilde=State.PENDING, any_mark=True, reads_signs=True)
_ID_REACH = 24
_PHASE = regex(r"\b(?:phase|fase|step|stage|sprint|milestone|wave|story|tasks)\b|阶段|フェーズ|단계|этап|фаза", re.I)
_TASK_COLUMN = regex(
    r"\W*(?:task|work item|tarea|tarefa|tâche|aufgabe|attività|задача"
    r"|任务|任務|タスク|作業|태스크|작업)(?: name| title)?\W*",
    re.I,
)
_NOT_WORK = regex(r"\b(?:notes?|format|legend|conventions?|dependenc\w+|risks?|summary|strategy|overview)\b", re.I)


class TaskList(NamedTuple):
    definitions: Definitions
    tasks: list[Task]
    unread: list[Span]  # Boxes.


def read_task_list(outline: Outline, prefixes: Prefixes, upstream: frozenset[str]) -> TaskList:
    """`upstream` holds the ID families of the requirements and the design, which tasks can only cite."""
    boxes = task_boxes(outline)
    drafts = _named(outline, boxes, prefixes, upstream)
    if not drafts and all(is_checklist(outline, block) for block in boxes):
        drafts = _rows(outline, prefixes, upstream) or _plain_tasks(outline, has_boxes=bool(boxes))
    drafts += _unnamed_boxes(outline, boxes, drafts)
    syntax = _KIRO if "/.kiro/" in outline.path else _SYNTAX
    definitions, tasks = read_in_parts(outline, drafts + _alias_lines(drafts, outline), syntax)
    return TaskList(definitions, tasks, unread_boxes(outline, set(definitions.owners)))


def _named(outline: Outline, boxes: dict[Block, Box], prefixes: Prefixes, upstream: frozenset[str]) -> list[Draft]:
    items = [block for block in boxes if block.kind is BlockKind.ITEM]
    numbers = {block: draft for block in items if (draft := _numbered(block, boxes[block], outline))}

    def has_headed_tasks(stem: str) -> bool:
        return not numbers and stem in outline.derive(_headed_series, prefixes, tuple(each.line for each in boxes))

    def classify(parsed: Id, block: Block) -> Kind | None:
        kind = kind_of(parsed, prefixes)
        is_placed = block in boxes or (block.level > 1 and has_headed_tasks(parsed.stem))
        is_home_made = not kind and is_placed and block not in numbers and parsed.root not in upstream
        return Kind.TASK if kind is Kind.TASK or is_home_made else None

    drafts = _established(prefixed_drafts(outline, prefixes, classify), prefixes)
    by_line = {block.line: block for block in boxes}
    for draft in drafts:
        draft.block = by_line.get(draft.span.line, draft.block)
    named = {draft.block for draft in drafts}
    numbered = [draft for block, draft in numbers.items() if block not in named]
    known = {draft.id for draft in drafts + numbered if draft.id}
    starts = {
        block: _text_start(block, ticked)
        for block, ticked in boxes.items()
        if block not in named and block not in numbers
    }
    # Boxes inside a task that count on their own, as `AC1` and `AC2` do in each, are its steps.
    inside = _lines_of([draft for draft in drafts + numbered if draft.block in boxes])
    headed = {draft.block for draft in drafts if draft.block.level}
    for draft in series_drafts(outline, starts, known, prefixes, upstream):
        assert draft.id
        is_step = draft.span.line in inside or not headed.isdisjoint(draft.block.headings())
        if not is_step or draft.id.stem in ("T", "TASK"):
            (numbered if draft.shown[0].isdigit() else drafts).append(draft)
    _forget_restarted_numbers(sorted(numbered, key=lambda draft: draft.span))
    # `### Task 2` above `- [ ] 2. ...` is a title for it, as is a remark that opens with "Task 2".
    taken = {draft.id for draft in numbered}
    kept = _without_remarks([draft for draft in drafts if draft.id not in taken] + numbered, boxes)
    return settle_repeats(kept, outline)


def _headed_series(outline: Outline, prefixes: Prefixes, box_lines: tuple[int, ...]) -> set[str]:
    """Headings such as `### PAY-001` are the tasks where no box or other heading has a task's ID."""
    pattern = id_pattern(prefixes)
    blocks = [*outline.headings, *filter(None, map(outline.block_at, box_lines))]
    openings = [(each, pattern.search(outline.title(each)[:_ID_REACH])) for each in blocks]
    named = [(block, match, parse_id(match)) for block, match in openings if match]
    firsts = [(block, parsed) for block, match, parsed in named if opens_a_series(match[0])]
    has_usual = any(kind_of(parsed, prefixes) is Kind.TASK for _, _, parsed in named)
    return set() if has_usual or not all(block.level for block, _ in firsts) else {parsed.stem for _, parsed in firsts}


def _established(drafts: list[Draft], prefixes: Prefixes) -> list[Draft]:
    """A home-made ID is of a series that counts, as `RSA-2048` is not. One that restarts in each task numbers steps."""
    series: dict[str, list[Id]] = defaultdict(list)
    for parsed in filter(None, (draft.id for draft in drafts)):
        series[parsed.stem].append(parsed)
    counting = {stem for stem, ids in series.items() if counts(set(ids), set(ids))}
    firsts = {stem: ids.count(ids[0]) for stem, ids in series.items()}

    def is_id(draft: Draft, parsed: Id) -> bool:
        is_step = parsed.root == "AC" or (firsts[parsed.stem] > 1 and draft.block.parent is not None)
        return not is_step and (parsed.stem in counting or opens_a_series(draft.shown))

    return [draft for draft in drafts if draft.id and (kind_of(draft.id, prefixes) or is_id(draft, draft.id))]


def _text_start(block: Block, ticked: Box) -> int:
    """A row whose box is in a later cell is read from its first."""
    return block.cells[0].column if block.cells[1:] and block.column >= block.cells[1].column else ticked.end


def _lines_of(drafts: list[Draft]) -> set[int]:
    return {line for draft in drafts for line in range(draft.span.line, draft.end or draft.block.extent)}


def _unnamed_boxes(outline: Outline, boxes: dict[Block, Box], tasks: list[Draft]) -> list[Draft]:
    """Every other box is a task too, unless it is a step of one."""
    _extend_paragraphs(outline, boxes, tasks)
    inside = _lines_of(tasks)
    sections = {heading for draft in tasks for heading in (draft.block.heading, *draft.block.headings())}
    found = []
    for block, ticked in boxes.items():
        if block.line in inside:
            continue
        start = _text_start(block, ticked)
        found.append(draft := Draft.unnamed(Kind.TASK, block, outline, start))
        # Where the work has IDs, a section with none is a list of checks in any language, unless it is a phase.
        is_apart = block.heading not in sections and not (block.heading and _PHASE.search(outline.title(block.heading)))
        if is_checklist(outline, block) or (2 * len(tasks) > len(boxes) - len(tasks) and is_apart and not block.level):
            draft.tags |= {Tag.CHORE, Tag.CHECKLIST}
    return found


def _extend_paragraphs(outline: Outline, boxes: dict[Block, Box], tasks: list[Draft]) -> None:
    """The boxes that follow `**T001**: Title` are its steps."""
    stops = sorted({len(outline.lines), *(each.span.line for each in tasks), *(each.line for each in outline.headings)})
    for draft in (each for each in tasks if each.block.kind is BlockKind.PARAGRAPH):
        end = stops[bisect_right(stops, draft.span.line)]
        if any(block in boxes for block in outline.blocks_in(draft.span.line + 1, end)):
            draft.end = end


def _rows(outline: Outline, prefixes: Prefixes, upstream: frozenset[str]) -> list[Draft]:
    """The rows of the tables that have a column of tasks, or IDs of their own."""
    rows = [block for block in outline.blocks if block.header and len(block.cells) > 1 and _is_work(outline, block)]
    columns = {
        header: next((n for n, cell in enumerate(header.cells) if _TASK_COLUMN.fullmatch(cell.text)), None)
        for header in {row.header for row in rows}
        if header
    }
    named = series_drafts(outline, {row: row.column for row in rows}, (), prefixes, upstream)
    found = [each for each in named if not each.shown.isdigit() or columns[each.block.header or each.block] is not None]
    _forget_restarted_numbers([each for each in found if each.shown[0].isdigit()])
    if found:
        kept = without_restatements([each for each in found if each.id], outline)
        return settle_repeats(kept + [each for each in found if not each.id], outline)
    return [
        Draft.unnamed(Kind.TASK, row, outline, row.cells[column].column)
        for row in rows
        if row.header and (column := columns[row.header]) is not None and column < len(row.cells)
    ]


def _is_work(outline: Outline, block: Block) -> bool:
    return not (block.heading and _NOT_WORK.search(outline.title(block.heading)))


def _numbered(block: Block, ticked: Box, outline: Outline) -> Draft | None:
    if not (found := _number_at(outline.lines[block.line], ticked.end)):
        return None
    id_, shown, start = found
    return Draft(id_, shown, Kind.TASK, block, Span.on_line(outline.path, block.line, start, start + len(shown)))


@lru_cache(maxsize=1024)
def _number_at(line: str, column: int) -> tuple[Id, str, int] | None:
    match = _TASK_NUMBER.match(line, column)
    # "- [ ] 3 retries pass" is a sentence.
    if match and ("." in match[1] + (match[2] or "") or line[match.end() : match.end() + 1] in ".:)"):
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


def _plain_tasks(outline: Outline, *, has_boxes: bool) -> list[Draft]:
    items = [
        block
        for block in outline.blocks
        if block.kind is BlockKind.ITEM and not has_boxes and not block.parent and _is_work(outline, block)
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
