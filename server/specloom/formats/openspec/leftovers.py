"""Finds the text of a main spec that keeps OpenSpec from deleting it with its last requirement."""

import re
from collections.abc import Iterator
from enum import Enum, auto

from specloom.formats.openspec.facts import SpecFile
from specloom.text import Span, regex

_SECTION = regex(r"##?\s")
_SCENARIO = regex(r" {0,3}####\s+scenario:", re.IGNORECASE)
_STEP = regex(r"\s*+(?:[-*+]|\d{1,9}[.)])\s")
_NO_STATEMENT = regex(r"\s*+[|<]|#{1,3}\s")
_NO_CONTINUATION = regex(r"[#>|<]|---")


class _Within(Enum):
    NOTHING = auto()
    PURPOSE = auto()
    STATEMENT = auto()
    SCENARIO = auto()  # Before its first step.
    STEPS = auto()
    REST = auto()  # Of a requirement, after the blank line that ends a scenario's steps.


def leftovers(file: SpecFile) -> Iterator[Span]:
    """The lines other than the title, the Purpose, and each requirement's statement and lists of steps."""
    openings = {each.span.line: _Within.STATEMENT for each in file.listed() if each.is_labelled}
    openings |= {span.line: _Within.NOTHING for span in (file.title, file.listing and file.listing.span) if span}
    if file.purpose and file.listing and file.purpose.span < file.listing.span:
        openings[file.purpose.span.line] = _Within.PURPOSE
    within = _Within.NOTHING
    for number, line in enumerate(file.source.lines):
        if number in openings:
            within = openings[number]
        elif not line.strip():
            within = _Within.REST if within is _Within.STEPS else within
        elif number not in file.fenced or within is _Within.NOTHING:
            within, belongs = _after(line, within)
            if not belongs:
                yield file.source.line_span(number)


def _after(line: str, within: _Within) -> tuple[_Within, bool]:
    """Where a line leaves us, and whether it belongs there."""
    if within is _Within.NOTHING or _SECTION.match(line):
        return _Within.NOTHING, False
    if within is _Within.PURPOSE:
        return within, True
    if _SCENARIO.match(line):
        return _Within.SCENARIO, True
    if within is _Within.STATEMENT:
        return within, not _NO_STATEMENT.match(line)
    if within is not _Within.REST and _STEP.match(line):
        return _Within.STEPS, True
    return within, within is _Within.STEPS and not _NO_CONTINUATION.match(line)
