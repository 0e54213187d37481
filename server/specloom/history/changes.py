"""Compares a bundle with its earlier self, each reduced to what must stay equal for an item to count as unchanged."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.matching.index import index_of
from specloom.model import Bundle, Citation, Item, Kind, Link, LinkBasis, Naming
from specloom.model.history import CAN_GO_STALE, Former, History, Shift
from specloom.text import Span

_MARKERS = re.compile(r"^[ >]*(?:#+|[-*+]|\d{1,9}[.)])? *(?:\[.?\])?")
_STATUS_LINE = re.compile(r"[^\w]*_?(?:status|state|estado|状态|状態|상태)[*_ ]*:", re.IGNORECASE)
_MEANINGFUL = re.compile(r"[^\W_]+|(?<=\d)\.(?=\d)|[<=≤≥%$€£¥]|>(?!$)|(?<= )-(?=\d)")
_MOVED_AND_EDITED = 0.5  # How alike an item must be to its earlier self if its ID is another.
_SAME_ID_BONUS = 0.2
_COMPARED = tuple(kind for kind in Kind if kind not in (Kind.SCENARIO, Kind.CODE))


class Fingerprints:
    """An item's words, without layout, markup, boxes, its ID and the IDs that it cites."""

    def __init__(self, bundle: Bundle) -> None:
        named = [item.span for item in bundle.items if item.naming in (Naming.WRITTEN, Naming.POSITION)]
        ids = [*named, *[citation.run or citation.span for citation in bundle.citations]]
        self._lines = {
            outline.path: outline.derive(_words_by_line, tuple([span for span in ids if span.path == outline.path]))
            for outline in (document.outline for document in bundle.documents)
        }

    def of(self, item: Item) -> str:
        path, first, _, last, _ = item.extent
        return "".join(self._lines.get(path, ())[first : last + 1])

    def of_line(self, path: str, line: int) -> str:
        return "".join(self._lines.get(path, ())[line : line + 1])


def _words_by_line(outline: Outline, ids: tuple[Span, ...]) -> list[str]:
    columns: list[tuple[tuple[int, int], ...]] = [()] * len(outline.lines)
    for span in ids:
        columns[span.line] += ((span.column, span.end_column),)
    return list(map(_words, outline.lines, columns))


@lru_cache(maxsize=8192)
def _words(line: str, ids: tuple[tuple[int, int], ...]) -> str:
    if _STATUS_LINE.match(line):
        return ""
    for start, end in ids:
        line = line[:start] + " " * (end - start) + line[end:]
    return "".join(_MEANINGFUL.findall(_MARKERS.sub("", line))).casefold()


class PastItem(NamedTuple):
    former: Former
    fingerprint: str
    cites: frozenset[int]  # Positions in `Past.items`.


class Past(NamedTuple):
    """It holds no parsed text, so it is cheap to keep."""

    items: list[PastItem]
    line_cites: dict[str, frozenset[int]]  # For citations outside any item, by the fingerprint of their line.


def summarise(bundle: Bundle) -> Past:
    fingerprints = Fingerprints(bundle)
    positions = {item: position for position, item in enumerate(bundle.items)}
    cites: dict[Item | str, set[int]] = defaultdict(set)
    for each in bundle.citations:
        if each.target in positions:
            cites[each.source or fingerprints.of_line(each.span.path, each.span.line)].add(positions[each.target])
    texts = full_texts(bundle)
    items = [
        PastItem(
            Former(each.id, each.kind, each.label, each.title, texts[each]),
            fingerprints.of(each),
            frozenset(cites[each]),
        )
        for each in bundle.items
    ]
    return Past(items, {line: frozenset(cited) for line, cited in cites.items() if isinstance(line, str)})


def full_texts(bundle: Bundle) -> dict[Item, str]:
    """Each item's text with that of its scenarios, which are part of what it asks for."""
    texts = {item: item.text or item.title for item in bundle.items}
    for scenario in bundle.of_kind(Kind.SCENARIO):
        if scenario.parent in texts:
            texts[scenario.parent] += "\n" + texts[scenario]
    return texts


def pair_up(now: dict[Item, str], past: Past, kinds: Iterable[Kind]) -> dict[Item, int]:
    """Finds each item's earlier self, from the surest evidence down. `now` maps items to their fingerprints."""
    pairs: dict[Item, int] = {}
    for kind in kinds:
        new = {item: fingerprint for item, fingerprint in now.items() if item.kind is kind}
        old = {position: each for position, each in enumerate(past.items) if each.former.kind is kind}
        pairs |= _take_equal(new, old, by_id=True, by_words=True)
        pairs |= _take_equal(new, old, by_id=False, by_words=True)
        pairs |= _take_similar(new, old)
        pairs |= _take_equal(new, old, by_id=True, by_words=False)
    return pairs


def _take_equal(new: dict[Item, str], old: dict[int, PastItem], *, by_id: bool, by_words: bool) -> dict[Item, int]:
    waiting = defaultdict(list)
    for position, each in reversed(old.items()):
        waiting[by_id and each.former.id, by_words and each.fingerprint].append(position)
    pairs = {}
    for item, fingerprint in list(new.items()):
        if equal := waiting.get((by_id and item.id, by_words and fingerprint)):
            pairs[item] = equal.pop()
            del new[item], old[pairs[item]]
    return pairs


def _take_similar(new: dict[Item, str], old: dict[int, PastItem]) -> dict[Item, int]:
    """An item that was both edited and given another ID. On a close call it keeps its own."""
    if not new or not old:
        return {}
    positions, items = list(old), list(new)
    index = index_of(each.former.text for each in old.values())
    candidates = [
        (
            -match.score - _SAME_ID_BONUS * (old[positions[match.position]].former.id == item.id),
            number,
            positions[match.position],
        )
        for number, item in enumerate(items)
        for match in index.best(item.text or item.title, 3, _MOVED_AND_EDITED)
    ]
    pairs = {}
    for _, number, position in sorted(candidates):
        if items[number] in new and position in old:
            pairs[items[number]] = position
            del new[items[number]], old[position]
    return pairs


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
