"""Ties a quote to its paragraph, and finds it again after edits."""

from collections.abc import Sequence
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
    can_replace: bool  # The span is just what the model meant, so its replacement leaves no stray markup.


def spots_in(sheet: Sheet, quote: str) -> list[Spot]:
    pieces = [Piece(line, 0, text) for each in sheet.paragraphs for line, text in enumerate(each.lines, each.line)]
    found = occurrences(quote, sheet.path, pieces)
    return [Spot(span, text, False) for span, text in found]


def tied(place: Place, sheet: Sheet, spot: Spot) -> Place:
    """The place as it is kept. A quote over several lines gets a line end for each, which says how far to look."""
    lacking = spot.span.end_line - spot.span.line - place.quote.count("\n")
    quote = place.quote + "\n" * max(0, lacking)
    paragraph = sheet.at(spot.span.line)
    return Place(sheet.name, quote, spot.span.line - paragraph.line, place.replacement, paragraph.key)


def follow(claim: Claim, dossier: Dossier, changes: Changes) -> tuple[Spot, ...]:
    """A spot for each of a kept claim's places, or none at all if the words of one are gone."""
    spots = []
    for place in claim.places:
        if not (sheet := dossier.get(place.file)) or not (spot := _spot(place, sheet, changes)):
            return ()
        spots.append(spot)
    return tuple(spots)


def _spot(place: Place, sheet: Sheet, changes: Changes) -> Spot | None:
    """Other text that was reviewed as it stands is not searched, or a finding would jump to the same words there."""
    positions, further = sheet.positions, place.quote.count("\n")
    if place.passage in positions:
        candidates: Sequence[Paragraph] = [sheet.paragraphs[positions[place.passage]]]
    else:
        candidates = changes.successors.get(place.passage) or changes.written.get(sheet.name, ())
    for each in candidates:
        after = positions[each.key] + 1
        below = tuple([(one.line, one.lines) for one in sheet.paragraphs[after : after + further]]) if further else ()
        if spot := _within(place, sheet.path, each.line, each.lines, below):
            return spot
    return None


@lru_cache(maxsize=4096)  # Not by the paragraph's key, which each keystroke in its heading changes.
def _within(
    place: Place, path: str, top: int, lines: tuple[str, ...], below: tuple[tuple[int, tuple[str, ...]], ...]
) -> Spot | None:
    """It starts in these lines, and may run on below."""
    pieces = [Piece(line, 0, text) for start, own in ((top, lines), *below) for line, text in enumerate(own, start)]
    found = [each for each in occurrences(place.quote, path, pieces) if each.span.line < top + len(lines)]
    if not found:
        return None
    span, text = min(found, key=lambda each: abs(each.span.line - top - place.line))
    quote = place.quote.strip()
    # The search ignores markup and a full stop at the edges. They belong to a quote that has them as the file does.
    line = lines[span.line - top] if span.line == span.end_line else ""
    if (start := line.find(quote, max(0, span.end_column - len(quote)), span.column + len(quote))) >= 0:
        return Spot(Span.on_line(path, span.line, start, start + len(quote)), quote, True)
    return Spot(span, text, IGNORED.isdisjoint(text) and " ".join(quote.split()).casefold() == text.casefold())
