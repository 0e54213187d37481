"""Rewrites the citations that a renumbering left behind."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from specloom.model.bundle import Bundle
from specloom.model.findings import Fix
from specloom.model.history import History, Shift
from specloom.model.items import Citation, Form
from specloom.read.ids import Spelling, respell
from specloom.rules.suppressions import is_ignored
from specloom.text import Edit, Span, count, listing, shorten

_SHORTEST_RANGE = 3


def shift_fixes(bundle: Bundle, shift: Shift, history: History) -> Iterator[Fix]:
    """All that are certain at once, as they are one finding. One that an ignore comment covers stays."""
    if not shift.is_certain:
        yield from _following(bundle, [shift], safe=False)
    certain = [each for each in history.shifts if each.is_certain and not _is_ignored(bundle, each)]
    yield from _following(bundle, certain, safe=True)


def _is_ignored(bundle: Bundle, shift: Shift) -> bool:
    return is_ignored(bundle, "stale-link" if shift.citation.target else "unknown-reference", shift.citation.span)


def _following(bundle: Bundle, shifts: Sequence[Shift], *, safe: bool) -> Iterator[Fix]:
    moves = {each.citation: (each.was, each.now.id) for shift in shifts for each in shift.moves if each.now}
    places = dict.fromkeys(each.run or each.span for each in moves)
    if edits := [edit for place in places for edit in _rewritten(bundle, place, moves)]:
        changes = listing(dict.fromkeys(f"{old} to {new}" for old, new in moves.values()))
        where = f" in {count(len(shifts), 'place')}" if len(shifts) > 1 else ""
        yield Fix.of(f"Change {shorten(changes, 80)}{where}", *edits, safe=safe)


def _rewritten(bundle: Bundle, place: Span, moves: Mapping[Citation, tuple[str, str]]) -> Iterator[Edit]:
    """Each keeps its spelling. A range becomes a list, unless its members are still neighbours."""
    if not (outline := bundle.outline(place.path)):
        return
    members = [each for each in bundle.citations if (each.run or each.span) == place]
    changes = [moves.get(each) or ((each.target or each).id,) * 2 for each in members]
    ids = [new for _, new in changes]
    first, last = members[0], members[-1]
    written = outline.source.slice(first.span)
    texts = [respell(written, changes[0][0], each) for each in ids]
    if len(members) == 1:
        yield Edit(first.span, texts[0])
    elif Form.IMPLIED in (first.form, last.form):
        return  # A heading's range reserves numbers.
    elif _is_a_range(members, ids):
        yield from (Edit(first.span, texts[0]), Edit(last.span, texts[-1]))
    else:
        yield Edit(Span(place.path, *first.span.start, *last.span.end), ", ".join(texts))


def _is_a_range(members: Sequence[Citation], ids: Sequence[str]) -> bool:
    spelt = [each for each in map(Spelling.of, ids) if each]
    is_range = len(members) >= _SHORTEST_RANGE and all(each.form is Form.IMPLIED for each in members[1:-1])
    return is_range and len(spelt) == len(ids) and all(after.follows(before) for before, after in pairwise(spelt))
