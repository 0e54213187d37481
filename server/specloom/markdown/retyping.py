"""Most keystrokes change the words of one line and no structure, so the rest of an outline can be kept."""

from itertools import compress, count
from operator import ne
from typing import NamedTuple

from specloom.markdown.masking import CODE_SPAN_LINES, blank, simple_spans
from specloom.markdown.normalise import normalise
from specloom.text import regex

# The start of a line decides its nesting, and the rest could make a table, a comment's end or an escape.
_START = regex(r" *\S(?=.*\w)")
_STRUCTURE = regex(r"[|\\\t]|-->|__|~~~")


class Line(NamedTuple):
    """The views of one line, as an outline has them."""

    visible: str
    normal: str
    prose: str
    code_spans: list[tuple[int, int]]


def retyped(before: list[str], after: list[str]) -> tuple[int, Line, Line] | None:
    """The one line that differs, with both its versions, if neither can affect how another line is masked."""
    changed = list(compress(count(), map(ne, before, after))) if len(before) == len(after) else []
    if len(changed) != 1:
        return None
    number = changed[0]
    if any(simple_spans(line) is None for line in after[max(0, number - CODE_SPAN_LINES) : number]):
        return None
    starts = [found and found[0] for found in map(_START.match, (before[number], after[number]))]
    old, new = _alone(before[number]), _alone(after[number])
    return (number, old, new) if old and new and starts[0] is not None and starts[0] == starts[1] else None


def _alone(line: str) -> Line | None:
    prose = normal = line if line.isascii() else normalise(line)
    if _STRUCTURE.search(line + normal) or (spans := simple_spans(line)) is None:
        return None
    for start, end in spans:
        prose = blank(prose, start, end)
    return Line(line, normal, prose, spans)
