"""Compares a bundle with its earlier self."""

from collections import defaultdict
from collections.abc import Iterator

from specloom.history.versions import Fingerprints, Past, pair_up
from specloom.model import Bundle, Citation, Item, Kind, Link, LinkBasis
from specloom.model.history import CAN_GO_STALE, History, Shift

_COMPARED = tuple(kind for kind in Kind if kind not in (Kind.SCENARIO, Kind.CODE))


class Comparison:
    def __init__(self, bundle: Bundle, past: Past) -> None:
        self._bundle = bundle
        self._past = past.items
        self._line_cites = past.line_cites
        self._fingerprints = Fingerprints(bundle)
        self._now = {item: self._fingerprints.of(item) for item in bundle.of_kind(*_COMPARED)}
        self._earlier = pair_up(self._now, past, {item.kind for item in self._now})
        self._later = {position: item for item, position in self._earlier.items()}

    def history(self, since: str) -> History:
        history = History(since, added=self._now.keys() - self._earlier.keys())
        for item in filter(self._earlier.__contains__, self._now):
            before = self._past[self._earlier[item]]
            # A group's text is its criteria, which are compared one by one.
            if before.fingerprint != self._now[item] and item.kind is not Kind.GROUP:
                history.reworded[item] = before.former
            elif before.former.id != item.id:
                history.renumbered[item] = before.former
        for position, each in enumerate(self._past):
            if position not in self._later and each.former.kind in _COMPARED:
                citing = [item for item, earlier in self._earlier.items() if position in self._past[earlier].cites]
                history.removed[each.former] = citing
        if history.removed or any(self._past[position].former.id != item.id for position, item in self._later.items()):
            history.shifts = list(self._shifts())
        history.stale = [
            link
            for target in history.reworded
            if target.kind in CAN_GO_STALE
            for link in self._bundle.links_to(target)
            if link.source in self._earlier and link.source not in history.reworded and self._is_old(link)
        ]
        return history

    def _is_old(self, link: Link) -> bool:
        """A citation that was added after the edit was written with the new wording in view."""
        cited = self._past[self._earlier[link.source]].cites
        named = (self._earlier.get(each) for each in (link.target, link.target.parent) if each)
        return link.basis is LinkBasis.INFERRED or not cited.isdisjoint(named)

    def _shifts(self) -> Iterator[Shift]:
        holders: dict[Item | tuple[str, int], list[Citation]] = defaultdict(list)
        for each in self._bundle.citations:
            if not each.elsewhere:
                holders[each.source or (each.span.path, each.span.line)].append(each)
        for holder, citations in holders.items():
            if isinstance(holder, Item):
                cited = self._past[self._earlier[holder]].cites if holder in self._earlier else None
            else:
                cited = self._line_cites.get(self._fingerprints.of_line(*holder))
            if cited:
                yield from self._shifts_in(citations, cited)

    def _shifts_in(self, citations: list[Citation], cited_before: frozenset[int]) -> Iterator[Shift]:
        """A citation is wrong if it reaches what the holder did not cite, and what it did cite is no longer reached."""
        meant = {(self._past[each].former.kind, self._past[each].former.id): each for each in cited_before}
        reached = {self._earlier.get(each.target) for each in citations if each.target}
        kept = [(each, meant[key]) for each in citations if (key := _name(each)) in meant]
        if cited_before <= reached:
            return
        moves = tuple((each, self._later[old]) for each, old in kept if old in self._later)
        moves = tuple((each, item) for each, item in moves if item is not each.target)
        for citation, old in kept:
            if citation.target and self._earlier.get(citation.target) not in cited_before:
                yield Shift(citation, self._past[old].former, self._later.get(old), moves)
                return


def _name(citation: Citation) -> tuple[Kind, str]:
    named = citation.target or citation
    return named.kind, named.id
