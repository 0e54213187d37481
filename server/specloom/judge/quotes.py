"""Finds a model's quote in the text that it was shown."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.judge.passages import Piece
from specloom.text import Span, regex

# Models drop markup, rewrap lines and straighten quotation marks. They may not change a word or a number.
IGNORED = frozenset("*_`\"'‘’“”\\")
TICK = regex(r"\[[xX~/]\]")
_DASHES = dict.fromkeys("‐‑–—", "-")
_ELLIPSIS_AT_EDGE = regex(r"^(?:\.\.\.|…)|(?:\.\.\.|…)$")
_SHORTEST = 6  # Letters and digits; those of CJK count double. A shorter quote is found by chance.
_GAP = "\0"


class Quote(NamedTuple):
    span: Span
    text: str  # As the file has it, on one line.


@lru_cache(maxsize=2048)
def essence(quote: str) -> str:
    """What must be in the file. It is empty for a quote that is too short to prove anything."""
    wanted = _folded(_ELLIPSIS_AT_EDGE.sub("", quote.strip()).replace(_GAP, ""))[0].rstrip(".。")
    return wanted if sum(1 + (each >= "\u3040") for each in wanted if each.isalnum()) >= _SHORTEST else ""


def occurrences(quote: str, path: str, pieces: Sequence[Piece]) -> Iterator[Quote]:
    if not (wanted := essence(quote)):
        return
    text, starts = "", []
    for position, piece in enumerate(pieces):
        # A quote may run over a blank line, but not over text that was left out.
        text += _GAP * (position > 0 and piece.line - pieces[position - 1].line > 2)
        starts.append(len(text))
        text += _folded(piece.text)[0]

    def place(offset: int) -> tuple[int, int]:
        position = bisect_right(starts, offset) - 1
        return position, _folded(pieces[position].text)[1][offset - starts[position]]

    offset = -1
    while (offset := text.find(wanted, offset + 1)) >= 0:
        (first, start), (last, end) = place(offset), place(offset + len(wanted) - 1)
        head, tail = pieces[first], pieces[last]
        if not _splits_number(head.text, start) and not _splits_number(tail.text, end + 1):
            lines = [piece.text for piece in pieces[first:last]] + [tail.text[: end + 1]]
            span = Span(path, head.line, head.column + start, tail.line, tail.column + end + 1)
            yield Quote(span, " ".join(" ".join(lines)[start:].split()))


def _splits_number(text: str, edge: int) -> bool:
    """ "5 minutes" is not in "15 minutes"."""
    return 0 < edge < len(text) and text[edge - 1].isdigit() and text[edge].isdigit()


@lru_cache(maxsize=2048)
def _folded(text: str) -> tuple[str, tuple[int, ...]]:
    """The characters that count, and the column of each. Ticking a box keeps its quote."""
    kept = [
        (folded, column)
        for column, char in enumerate(TICK.sub("[ ]", text))
        for folded in unicodedata.normalize("NFKD", _DASHES.get(char, char)).casefold()
        if folded not in IGNORED and not folded.isspace()
    ]
    return "".join(char for char, _ in kept), tuple(column for _, column in kept)
