"""IDs in text, found with patterns of the benchmark's own, so that a fault of specloom's readers cannot hide itself."""

import re
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

Number = tuple[tuple[int, ...], str]  # With any letter after it.
Table = Mapping[Number, int]  # Which item has each number.

_NUMBER = r"\d{1,9}(?:\.\d{1,4})*(?:[a-zA-Z](?![A-Za-z]))?"
_NOUN = r"(?:User )?Stor(?:y|ies)|Requirement|Tasks?|Property|Decisions?|Req\.?"
_LEAD = rf"(?:(?:{_NOUN})[ -]#?|(?:タスク|任务|要件|需求) ?|(?:[A-Z][A-Z0-9]*-)*[A-Z]{{1,8}}[- ]?|#)?"
_RANGE = r"\.{2,3}|…|[~〜～–—-]|\b(?:to|through|thru)\b|至|到|から"
_JOINT = rf"[*`]{{0,2}} ?(?:{_RANGE}) ?[*`]{{0,2}}"
RUN = re.compile(rf"{_NUMBER}(?:{_JOINT}{_LEAD}{_NUMBER})*")
_MEMBER = re.compile(rf"(?P<joint>{_JOINT})?{_LEAD}(?P<number>{_NUMBER})")
_FILLING = re.compile(rf"[\s,/*`]|{_LEAD}$")
_SLASHED = rf"(?:/{RUN.pattern})*"
_LIST = rf"(?:(?:, ?|,? and |、| & |/){RUN.pattern})*"
_SERIES = re.compile(r"(?<=[A-Z]-)[A-Z]+\d[A-Z\d]*(?=-[A-Z]*\d)")
_AS_LETTERS = str.maketrans("0123456789", "ABCDEFGHIJ")
_WORDS = {
    "requirement": r"(?i:requirements?|reqs?\.?|requisitos?|要件|需求)[*_:： ]{1,5}(?!(?<=: )\d+ [a-z])",
    "task": r"(?i:tasks? #?)",
    "US": r"US-?|(?:User )?Story ",
    "PROPERTY": r"Propert(?:y|ies) ",
}


class Run(NamedTuple):
    column: int
    text: str


def number_of(text: str) -> Number | None:
    found = re.search(r"(\d+(?:\.\d+)*)([A-Za-z]?)$", text)
    return found and (tuple(map(int, found[1].split("."))), found[2].lower())


def runs(line: str) -> list[Run]:
    """Every number and range, whatever it counts."""
    found, masked = [], _without_series_digits(line)
    for match in RUN.finditer(masked):
        start, end = match.start(), match.start()
        for member in _MEMBER.finditer(masked, *match.span()):
            lead = masked[member.end("joint") : member.start("number")].strip("-# ") if member["joint"] else ""
            if lead[:4] not in masked[max(0, start - len(lead) - 8) : start]:  # As in "US1 - T020".
                found.append(Run(start, masked[start:end]))
                start = member.start("number")
            end = member.end()
        found.append(Run(start, masked[start:end]))
    return found


def without_digits_of(lead: str, line: str) -> str:
    """For the series `FR-004-1`, `FR-004-2`."""
    return line.replace(lead, lead.translate(_AS_LETTERS))


def _without_series_digits(line: str) -> str:
    """The 4 of `TASK-P4-003` counts nothing."""
    return _SERIES.sub(lambda found: found[0].translate(_AS_LETTERS), line)


@cache
def _labelled(lead: str, kind: str) -> re.Pattern[str]:
    letters = lead.strip("-_ #").upper()
    if not letters or letters == "TASK":
        label = _WORDS["task" if kind == "task" else "requirement"]
        return re.compile(rf"(?<![A-Za-z]){label}({RUN.pattern}{_LIST if kind != 'task' else ''})")
    label = _WORDS.get(letters) or re.escape(lead.rstrip("-_ ")) + ("-?" if len(letters) > 1 else "-" * ("-" in lead))
    return re.compile(rf"(?<![A-Za-z0-9_])(?<![A-Z0-9]-)(?:{label})({RUN.pattern}{_SLASHED})(?![A-Za-z0-9]|_\w)")


def labelled_runs(line: str, lead: str, kind: str) -> list[Run]:
    """Those that their prefix or a label puts in a series."""
    spans = [match.span(1) for match in _labelled(lead, kind).finditer(line)]
    inside = (
        [
            each
            for each in runs(without_digits_of(lead, line))
            if any(start <= each.column < end for start, end in spans)
        ]
        if spans
        else []
    )
    return [each for each in inside if each.column in dict(spans) or not re.search("[A-Z]-?$", line[: each.column])]


@cache
def members(run: str) -> list[tuple[Number, bool]]:
    """Each number that is written, and whether it closes a range."""
    found: list[tuple[Number, bool]] = []
    for match in _MEMBER.finditer(run):
        parts, letter = number_of(match["number"]) or ((), "")
        is_range = bool(match["joint"])
        if found and match["joint"] and match.start("number") == match.end("joint"):  # The 4 of `2.1-4`.
            parts = (*found[-1][0][0][: -len(parts)], *parts)
            is_narrower = run[0] == "0" and match["number"][0] != "0" and len(match["number"]) == 1
            if match["joint"] == "-" and (is_narrower or (parts, letter) <= found[-1][0]):
                break  # The 1 of `US4-1` counts something under US4.
        found.append(((parts, letter), is_range and (parts, letter) > found[-1][0]))
    return found


def meaning(run: str, table: Table) -> set[object]:
    """The items that a run takes in. A number that is no item's stands for itself."""
    meant: set[object] = set()
    previous: Number = ((), "")
    for number, closes in members(run):
        meant.add(_item(number, table))
        if closes:
            meant |= {
                item for each, item in table.items() if previous < each < number and len(each[0]) == len(number[0])
            }
        previous = number
    return meant


def _item(number: Number, table: Table) -> object:
    parts, letter = number
    if number in table:
        return table[number]
    if not letter and (parts, "a") in table:
        return table[parts, "a"]
    if letter and (parts, "") in table:
        return table[parts, ""], letter
    if len(parts) > 1 and (parts[:-1], "") in table:  # A point under an item.
        return table[parts[:-1], ""], parts[-1], letter
    return number


def wording(line: str) -> list[str]:
    """A line without its numbers, their prefixes and the commas between them."""
    return [text for piece in RUN.split(_without_series_digits(line)) if (text := _FILLING.sub("", piece))]
