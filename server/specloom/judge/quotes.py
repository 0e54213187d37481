"""Finds a model's quote in the text that it was shown."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from specloom.judge.passages import Passage, Piece
from specloom.text.span import Span

# Models drop markup, rewrap lines and straighten quotation marks. They may not change a word or a number.
_IGNORED = frozenset("*_`\"'‘’“”\\")
_DASHES = dict.fromkeys("‐‑–—", "-")
_ELLIPSIS_AT_EDGE = re.compile(r"^(?:\.\.\.|…)|(?:\.\.\.|…)$")
_SHORTEST = 6  # Letters and digits; those of CJK count double. A shorter quote is found by chance.
_GAP = "\0"


class Quote(NamedTuple):
    span: Span
    text: str  # As the file has it.


def locate(quote: str, passages: Sequence[Passage]) -> Iterator[Quote]:
    """Each place where it stands: in the passages themselves, and then in their headings."""
    wanted = _folded(_ELLIPSIS_AT_EDGE.sub("", quote.strip()).replace(_GAP, ""))[0].rstrip(".。")
    if sum(1 + (each >= "\u3040") for each in wanted if each.isalnum()) < _SHORTEST:
        return
    for with_leads in (False, True):
        for path, own in groupby(passages, key=lambda passage: passage.path):
            pieces = {piece for each in own for piece in (*each.lead * with_leads, *each.body) if piece.line >= 0}
            yield from _occurrences(wanted, path, sorted(pieces))


def _occurrences(wanted: str, path: str, pieces: Sequence[Piece]) -> Iterator[Quote]:
    text, starts = "", []
    for position, piece in enumerate(pieces):
        # A quote may run over a blank line, but not over text that was left out.
        text += _GAP * (position > 0 and piece.line - pieces[position - 1].line > 2)
        starts.append(len(text))
        text += _folded(piece.text)[0]

    def place(offset: int) -> tuple[int, int]:
        position = max(each for each, start in enumerate(starts) if start <= offset)
        return position, _folded(pieces[position].text)[1][offset - starts[position]]

    for match in re.finditer(re.escape(wanted), text):
        (first, start), (last, end) = place(match.start()), place(match.end() - 1)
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
    """The characters that count, and the column of each."""
    kept = [
        (folded, column)
        for column, char in enumerate(text)
        for folded in unicodedata.normalize("NFKD", _DASHES.get(char, char)).casefold()
        if folded not in _IGNORED and not folded.isspace()
    ]
    return "".join(char for char, _ in kept), tuple(column for _, column in kept)
