"""What a refactoring changes, and what it leaves for a person to decide."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from specloom.text import Edit, Span, abridged, count, place_label


class Doubt(NamedTuple):
    span: Span
    written: str
    reason: str  # Follows the written text, as in "FR-002 may be of 002-glaze".
    edits: Sequence[Edit] = ()  # To make if it is a citation. None where there is more than one way.


class Move(NamedTuple):
    old: str
    new: str


class Refactoring(NamedTuple):
    edits: Sequence[Edit]
    doubts: Sequence[Doubt] = ()
    moves: Sequence[Move] = ()  # Of files, after the edits.


class Rewrite(NamedTuple):
    title: str
    make: Callable[[], Refactoring]  # May be dear, and may raise UserError.
    needs_index: bool = False  # Whether it reaches into other bundles.


def doubts_in_brief(doubts: Sequence[Doubt], base: str, most: int) -> str:
    return (
        f"{count(len(doubts), 'doubtful place')}: {abridged((place_label(each.span, base) for each in doubts), most)}"
    )
