"""What a dangling ID was meant to be, and which dangling IDs have one cause."""

from collections.abc import Hashable
from functools import cached_property

from specloom.matching.doing import Doers
from specloom.model import Bundle, Citation, Item, Kind, LinkBasis, Naming, Role, Tag
from specloom.read.doubts import series_of
from specloom.read.ids import Spelling, name_key, with_last_number
from specloom.rules.nearest import one_edit_away

# Of a near item's words that the citing item must have; fewer where nothing else in its file cites that item.
_LEAST_SHARE = 0.4
_LEAST_OF_A_GAP = 0.2
# Past this many, the cause is not a slip of the finger, and seeking near IDs for each would be slow.
MOST_SUGGESTED = 200
_Number = tuple[int, ...]


def gap_cause(item: Item, role: Role) -> Hashable:
    """Of the finding that a document does not cite an item, so that a mistyped citation there can explain it."""
    return "uncited", item.span, role


class Slips:
    def __init__(self, bundle: Bundle) -> None:
        self._bundle = bundle

    def meant(self, citation: Citation) -> Item | None:
        """An ID that is one edit away, if there is evidence for it: most such neighbours are mere chance."""
        source, near = citation.source, self._near(citation)
        # A range that overshoots is out of date, and a run of missing IDs was deleted or never written.
        if (citation.kind is Kind.TASK and citation.run) or self._has_lost_neighbour(citation):
            return None
        written = citation.id.removeprefix("Task ")
        if swapped := [
            each for each in near if sorted(each.id) == sorted(written) and not self._is_cited(each, citation)
        ]:
            return swapped[0]
        if not source or not near or self._bundle.conventions.tasks_are_broad:
            return None
        rivals = [each for each in self._bundle.live(near[0].kind) if not self._cites(source, each)]
        shares = {each: self._doers.share(source, self._parts(each)) for each in rivals}
        best = max(shares, key=shares.__getitem__, default=None)
        if not best or best not in near:
            return None
        least = _LEAST_SHARE if self._is_cited_in(best, citation) else _LEAST_OF_A_GAP
        return best if shares[best] >= least else None

    def cause(self, kind: Kind, written: str) -> Hashable:
        """The IDs of one missing requirement have one cause, as have those that carry on past the end of a series."""
        spelling = Spelling.of(written)
        if not spelling:
            return "undefined", name_key(written)
        family = _family(kind, written)
        number, defined = spelling.number, self._defined.get(family, set())
        while len(number) > 1 and not any(each[: len(number) - 1] == number[:-1] for each in defined):
            number = number[:-1]
        lost = {each[: len(number)] for each in self._lost.get(family, ())} - defined
        while (before := (*number[:-1], number[-1] - 1)) in lost:
            number = before
        return "undefined", family, number

    def next_after(self, item: Item) -> str | None:
        """The ID that a second definition should have by its place, if that is free."""
        family, own = _family(item.kind, item.id), Spelling.of(item.id)
        above = [each for each in self._bundle.items if each.span < item.span and each.span.path == item.span.path]
        siblings = (Spelling.of(each.id) for each in above[::-1] if each.key and _family(each.kind, each.id) == family)
        before = next((each for each in siblings if each and own and each.number[:-1] == own.number[:-1]), None)
        if not before or (*before.number[:-1], before.number[-1] + 1) in self._defined.get(family, ()):
            return None
        return with_last_number(item.id, before.number[-1] + 1)

    @cached_property
    def _doers(self) -> Doers:
        return Doers(self._bundle, Kind.TASK)

    @cached_property
    def _defined(self) -> dict[Hashable, set[_Number]]:
        return _numbers([(each.kind, each.id) for each in self._bundle.items if each.key])

    @cached_property
    def _lost(self) -> dict[Hashable, set[_Number]]:
        return _numbers([(each.kind, each.id) for each in self._bundle.citations if not each.target and each.firm])

    def _has_lost_neighbour(self, citation: Citation) -> bool:
        spelling, lost = Spelling.of(citation.id), self._lost.get(_family(citation.kind, citation.id), ())
        return bool(spelling and any((*spelling.number[:-1], spelling.number[-1] + by) in lost for by in (-1, 1)))

    def _near(self, citation: Citation) -> list[Item]:
        kinds = (Kind.REQUIREMENT, Kind.GROUP) if citation.kind is Kind.REQUIREMENT else (citation.kind,)
        usable = [each for each in self._bundle.of_kind(*kinds) if Tag.RETIRED not in each.tags]
        known = {each.id: each for each in usable if each.naming is not Naming.NONE and each is not citation.source}
        written = citation.id.removeprefix("Task ") if any(name[0].isdigit() for name in known) else citation.id
        near = () if citation.elsewhere else one_edit_away(written, known)
        return [known[name] for name in near if name.count(".") == written.count(".")]

    def _parts(self, item: Item) -> list[Item]:
        return [each for each in self._bundle.items if each.parent is item] if item.kind is Kind.GROUP else [item]

    def _cites(self, source: Item, item: Item) -> bool:
        return any(link.target is item and link.basis is LinkBasis.CITED for link in self._bundle.links_from(source))

    def _is_cited(self, item: Item, beside: Citation) -> bool:
        """In `2.3` and `3.2` both orders are likely, so there only an item that lacks a citation will do."""
        if "." not in item.id:
            return bool(beside.source and self._cites(beside.source, item))
        return self._is_cited_in(item, beside)

    def _is_cited_in(self, item: Item, beside: Citation) -> bool:
        return any(each.target is item and each.span.path == beside.span.path for each in self._bundle.citations)


def _family(kind: Kind, written: str) -> Hashable:
    return Kind.REQUIREMENT if kind is Kind.GROUP else kind, series_of(written)


def _numbers(ids: list[tuple[Kind, str]]) -> dict[Hashable, set[_Number]]:
    found: dict[Hashable, set[_Number]] = {}
    for kind, written in ids:
        if spelling := Spelling.of(written):
            found.setdefault(_family(kind, written), set()).add(spelling.number)
    return found
