"""Finds where a piece of an item's text stands in its file."""

import re

from specloom.model import Bundle, Item
from specloom.text import Source, Span

_ANCHOR = 40  # Characters of a line that are enough to find it.


def place_of(bundle: Bundle, item: Item, line: str, start: int = 0, end: int | None = None) -> Span | None:
    """The span of `line[start:end]`, where `line` is a line of `item.text`, which may differ in spacing and markup."""
    if not (outline := bundle.outline(item.extent.path)):
        return None
    first = item.extent.line
    rows = outline.visible[first : item.extent.end_line + 1]
    text = "\n".join(rows)
    end = len(line) if end is None else end
    # With what precedes it if possible, so that the right one of two equal pieces is found.
    for before in (line[:start], line[max(0, start - _ANCHOR) : start], ""):
        if found := _find(text, before, line[start:end]):
            span = Source(outline.path, text).span_of(*found)
            return span._replace(line=first + span.line, end_line=first + span.end_line)
    return None


def _find(text: str, before: str, piece: str) -> tuple[int, int] | None:
    kept = [found.start() for found in re.finditer(r"[^\s*]", text)]
    before, piece = (re.sub(r"[\s*]", "", each) for each in (before, piece))
    start = "".join(text[offset] for offset in kept).find(before + piece)
    if start < 0 or not piece:
        return None
    return kept[start + len(before)], kept[start + len(before) + len(piece) - 1] + 1
