"""The numbers of tasks that a task list states about itself."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from specloom.markdown import Block, Outline, Titles, cell_text, tables_of
from specloom.read.phases import NUMBER, PHASE
from specloom.text import Span, regex


class Counted(Enum):
    ALL = "all"
    PARALLEL = "parallel"
    PHASE = "phase"
    STORY = "story"


class StatedCount(NamedTuple):
    span: Span  # Of the number.
    number: int
    counted: Counted
    of: str = ""  # The phase's number, or the story's.
    parts: "tuple[StatedCount, ...]" = ()  # The rows that a table's total is the sum of.


_N = r"(?<![\w.~≈+/–-])(?P<n>\d{1,3})(?![\w%+/–-]|[.,]\d)"
_TASKS = r"(?:tasks?|tareas|tarefas|tâches|задач[аи]?|个任务|個任務|タスク)"
_TOTAL = r"(?:total (?:number of )?tasks?(?: count)?|[总總]任[务務][数數]|総タスク数)"
_OPENING = r"(?:[\W_]|\d+\. )*+"
_IS = r"[*_ ]*+[:|][*_ ]*+"
_ENDS = rf"(?=[*_ ]*(?:{_TASKS}|$|[|(,(]))"
_STORY = r"(?:User Story |US)(?P<of>\d{1,2})\b"
_ASIDE = r"(?: ?\([^()+&]*\)| ?[:—–-] [^:|+&()]{1,60}(?:\([^()+&]*\))?)?"
_PATTERNS = [
    (counted, regex(pattern, re.IGNORECASE))
    for counted, pattern in (
        (Counted.ALL, rf"{_OPENING}{_TOTAL}{_IS}{_N}{_ENDS}"),
        (Counted.ALL, rf"{_OPENING}(?:total|task count){_IS}{_N}[*_ ]*{_TASKS}"),
        (Counted.ALL, rf".{{0,40}}?\ball {_N} tasks follow"),
        (Counted.PARALLEL, rf"{_OPENING}(?:[\w ]{{0,30}}{_IS})?{_N} tasks (?:are )?marked (?:with |as )?`?\[P\]"),
        (Counted.PARALLEL, rf"{_OPENING}(?:total )?parallel(?:izable)? tasks{_IS}{_N}(?:{_ENDS}| marked)"),
        (Counted.PARALLEL, rf"{_OPENING}tasks marked `?\[P\]`?{_IS}{_N}{_ENDS}"),
        (Counted.PHASE, rf"{_OPENING}{PHASE}(?P<of>{NUMBER}){_ASIDE}(?:{_IS}|[*_ ]*\(){_N}[*_ ]*{_TASKS}"),
        (Counted.STORY, rf"{_OPENING}{_STORY}{_ASIDE}{_IS}{_N}[*_ ]*{_TASKS}"),
    )
]
_MAY_COUNT = regex(
    r"\d[*_ ]*(?:[Tt]ask|tare|tâch|задач|[个個]任|タスク)"
    r"|[Tt]otal|marked|[Pp]arallel\w* [Tt]asks|任[务務][数數]|タスク数"
)
_COLUMNS = Titles(
    {"tasks": r"^(?:(?:total|#|no\. of|number of) )?tasks?(?: count)?$|^count$|^任[务務][数數]$|^タスク数$"}
)
_ROW_NAMES = [
    (counted, regex(pattern, re.IGNORECASE))
    for counted, pattern in (
        (Counted.ALL, r"(?P<of>)(?:total|合[计計]|[总總][计計])$"),
        (Counted.PHASE, rf"{PHASE}(?P<of>{NUMBER}){_ASIDE}$"),
        (Counted.STORY, rf"{_STORY}{_ASIDE}$"),
    )
]
_PART = regex(rf"\b(?:MVP|Story \d|US\d|sprint|milestone|release|increment|remaining)|{PHASE}\d", re.IGNORECASE)
_CELL = regex(rf"[*_]*{_N}[*_ ]*(?:{_TASKS}[*_]*)?(?: ?\(T\d[^()]*\))?")


def stated_counts(outline: Outline) -> list[StatedCount]:
    counts = outline.scan(_in_lines) + outline.derive(_in_tables)
    return [each for each in counts if each.of or each.parts or not _is_of_a_part(outline, each.span.line)]


def _is_of_a_part(outline: Outline, line: int) -> bool:
    """Under "MVP" or a story's name, a total is that part's."""
    heading = block.heading if (block := outline.block_at(line)) else None
    return bool(heading and heading.level > 1 and _PART.search(outline.title(heading)))


def _in_lines(outline: Outline, lines: range) -> Iterator[StatedCount]:
    for number in lines:
        if _MAY_COUNT.search(line := outline.lines[number]):
            for counted, pattern in _PATTERNS:
                if found := pattern.match(line):
                    span = Span.on_line(outline.path, number, *found.span("n"))
                    yield StatedCount(span, int(found["n"]), counted, found.groupdict().get("of", ""))
                    break


def _in_tables(outline: Outline) -> list[StatedCount]:
    """Those of a table with a column of counts and a row for each phase or story."""
    counts: list[StatedCount] = []
    for table in tables_of(outline, outline.blocks, _COLUMNS):
        if "tasks" in table.columns[1:]:
            is_of_phases = bool(re.fullmatch(PHASE, cell_text(table.header.cells[0].text), re.IGNORECASE))
            column = table.columns.index("tasks")
            rows = [each for row in table.body if (each := _in_row(outline, row, column, is_of_phases))]
            parts = tuple(each for each in rows if each.counted is not Counted.ALL)
            summed = sum(each.number for each in parts)
            for total in (each for each in rows if each.counted is Counted.ALL and (is_of_phases or parts)):
                counts.append(total._replace(parts=parts) if total.number == summed else total)
            counts += parts
    return counts


def _in_row(outline: Outline, row: Block, column: int, is_of_phases: bool) -> StatedCount | None:
    if column >= len(row.cells) or not (found := _CELL.fullmatch(row.cells[column].text)):
        return None
    name = cell_text(row.cells[0].text)
    name = f"Phase {name}" if is_of_phases and name[:1].isdigit() else name
    start = row.cells[column].column
    span = Span.on_line(outline.path, row.line, start + found.start("n"), start + found.end("n"))
    named = ((counted, match["of"]) for counted, pattern in _ROW_NAMES if (match := pattern.match(name)))
    return next((StatedCount(span, int(found["n"]), *each) for each in named), None)
