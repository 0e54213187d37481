"""Ties a quote to its paragraph, and finds it again after edits."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from specloom.judge.changes import Changes
from specloom.judge.dossier import Dossier, Paragraph, Sheet
from specloom.judge.passages import Piece
from specloom.judge.quotes import IGNORED, occurrences
from specloom.judge.replies import Claim, Place
from specloom.text import Span


class Spot(NamedTuple):
    """Where a quote stands today."""

    span: Span
    text: str
    paragraph: Paragraph  # The one that it starts in.
    can_replace: bool  # The span is just what the model meant, so its replacement leaves no stray markup.


def spots_in(sheet: Sheet, quote: str) -> list[Spot]:
    pieces = [piece for each in sheet.paragraphs for piece in each.pieces()]
    found = occurrences(quote, sheet.path, pieces)
    return [Spot(span, text, sheet.at(span.line), False) for span, text in found]


def tied(place: Place, sheet: Sheet, spot: Spot) -> Place:
    """The place as it is kept. A quote over several lines gets a line end for each, which says how far to look."""
    lacking = spot.span.end_line - spot.span.line - place.quote.count("\n")
    quote = place.quote + "\n" * max(0, lacking)
    return Place(sheet.name, quote, spot.span.line - spot.paragraph.line, place.replacement, spot.paragraph.key)


def follow(claim: Claim, dossier: Dossier, changes: Changes) -> list[Spot]:
    """A spot for each of a kept claim's places, or none at all if the words of one are gone."""
    spots = []
    for place in claim.places:
        sheet = dossier.get(place.file)
        if not sheet or not (spot := next(_candidates(place, sheet, changes), None)):
            return []
        spots.append(spot)
    return spots


def _candidates(place: Place, sheet: Sheet, changes: Changes) -> Iterator[Spot]:
    """Text that was reviewed as it stands is never one, so a finding does not jump to the same words elsewhere."""
    if place.passage in sheet.positions:
        paragraphs = [sheet.paragraphs[sheet.positions[place.passage]]]
    else:
        paragraphs = list(changes.successors.get(place.passage) or changes.written.get(sheet.name, ()))
    further = place.quote.count("\n")
    for paragraph in paragraphs:
        lines, top = paragraph.lines, paragraph.line
        after = sheet.positions[paragraph.key] + 1
        for other in sheet.paragraphs[after : after + further]:
            lines = (*lines, *[""] * (other.line - top - len(lines)), *other.lines)
        for span, text, can_replace in _within(place.quote, lines, place.line):
            if span.line < len(paragraph.lines):
                moved = Span(sheet.path, top + span.line, span.column, top + span.end_line, span.end_column)
                yield Spot(moved, text, paragraph, can_replace)


@lru_cache(maxsize=2048)
def _within(quote: str, lines: tuple[str, ...], near: int) -> list[tuple[Span, str, bool]]:
    pieces = [Piece(number, 0, text) for number, text in enumerate(lines) if text]
    found = sorted(occurrences(quote, "", pieces), key=lambda each: abs(each.span.line - near))
    return [_widened(quote.strip(), lines, *each) for each in found]


def _widened(quote: str, lines: tuple[str, ...], span: Span, text: str) -> tuple[Span, str, bool]:
    """The search ignores markup and a full stop at the edges. They belong to a quote that has them as the file does."""
    if span.line == span.end_line:
        start = lines[span.line].find(quote, max(0, span.end_column - len(quote)), span.column + len(quote))
        if start >= 0:
            return Span.on_line("", span.line, start, start + len(quote)), quote, True
    is_plain = IGNORED.isdisjoint(text) and " ".join(quote.split()).casefold() == text.casefold()
    return span, text, is_plain
