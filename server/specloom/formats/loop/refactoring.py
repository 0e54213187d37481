"""The refactoring candidates, and the table that decides on each."""

import re
from collections import defaultdict

from specloom.formats.loop.adrs import adr_in
from specloom.formats.loop.facts import Candidate, Choice, LoopPlan, Part, RefactoringRow
from specloom.formats.loop.sections import blocks_of, find_sections
from specloom.markdown import BlockKind, Outline, Row, Titles, strip_markup, tables_of
from specloom.text import paths, regex

_COLUMNS = Titles(
    {
        "id": r"(?:#|no\.?)$",
        "candidate": "candidate|file|location",
        "risk": "risk",
        "decision": "decision",
        "test_plan": "char",
        "floor": "mutation",
        "adr": "adr",
    },
    "^",
)
_LOCATION = regex(r"\[?((?:[\w@.-]*+/)*+[\w@.-]+\.[A-Za-z]\w{0,9})\b(?:(?::|#)L?(\d{1,7})(?:[-–]L?(\d{1,7}))?)?")
_DETAILS = [
    regex(pattern, re.IGNORECASE)
    for pattern in (r"risk(?: level)?: ?(HIGH|MED|LOW)", r"suggested decision: ?(.*)", r"char-test scope: ?(.*)")
]
_NONE = regex(r": ?none\b", re.IGNORECASE)


def read_refactoring(plan: LoopPlan) -> None:
    plan.candidates = plan.outline.derive(_candidates)
    by_name: dict[str, list[Candidate]] = defaultdict(list)
    for candidate in plan.candidates:
        by_name[paths.name(candidate.path)].append(candidate)
    exploration = set(blocks_of(plan.outline, Part.CANDIDATES))
    for table in tables_of(plan.outline, (b for b in plan.outline.blocks if b not in exploration), _COLUMNS):
        if {"candidate", "decision"} <= set(table.columns) and {"risk", "test_plan", "adr"} & set(table.columns):
            plan.refactoring_table = table
            plan.refactorings += [_row(row) for row in table.rows if row.text("candidate")]
    # Rows that repeat a candidate's lines choose first, as one file may hold several candidates.
    for is_strict in (True, False):
        for row in plan.refactorings:
            left = by_name[paths.name(row.path)]
            fitting = (each for each in left if _fits(each, row, is_strict))
            if not row.candidate and (found := next(fitting, None)):
                row.candidate = found
                left.remove(found)


def _candidates(outline: Outline) -> list[Candidate]:
    sections = outline.derive(find_sections).get(Part.CANDIDATES, ())
    empty = [each.lines for each in sections if _NONE.search(strip_markup(outline.lines[each.heading.line]))]
    found, held_until = [], 0
    for block in blocks_of(outline, Part.CANDIDATES):
        is_entry = block.kind is BlockKind.ITEM or block.header
        if is_entry and block.line >= held_until and not any(block.line in lines for lines in empty):
            texts = [cell.text for cell in block.cells[:2]] or [outline.first_line(block)]
            if location := next(filter(None, (_LOCATION.match(strip_markup(text)[:400]) for text in texts)), None):
                text = re.sub(r"[*`]", "", outline.wording(block.line, block.extent))
                risk, decision, scope = (match[1] if (match := each.search(text)) else "" for each in _DETAILS)
                choice = _choice(decision)
                suggestion, written = choice.value if choice else "", location[0].lstrip("[")
                found.append(Candidate(outline.span(block), written, location[1], risk.upper(), suggestion, scope))
                held_until = block.extent
    return found


def _row(row: Row) -> RefactoringRow:
    written, decision = row.text("candidate"), row.text("decision")
    location = _LOCATION.match(written[:400])
    choice = _choice(decision)
    adr = adr_in(row.cells["adr"]) if "adr" in row.cells else None
    place, path = (location[0].lstrip("["), location[1]) if location else (written, written)
    return RefactoringRow(row.span, place, path, None, row.text("risk"), decision, choice, row.text("test_plan"), adr)


def _choice(decision: str) -> Choice | None:
    spelling = re.sub(r"[ _]", "-", decision.lower())
    return next((each for each in Choice if spelling.startswith(each.value.lower())), None)


def _fits(candidate: Candidate, row: RefactoringRow, is_strict: bool) -> bool:
    short, long = sorted((f"/{candidate.path}", f"/{row.path}"), key=len)
    first_lines = [(match and match[2]) for match in map(_LOCATION.match, (candidate.location, row.location))]
    return long.endswith(short) and (not is_strict or first_lines[0] == first_lines[1])
