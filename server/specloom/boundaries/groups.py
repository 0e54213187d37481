"""Imports in groups that no rule tells apart, so that a rule is put to thousands of them at once.

A group does not depend on the document's names, but only on its **cuts**: the folders and files that the names stood
for. While a new wording adds no cut, no file has to be looked at again.
"""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from heapq import merge
from itertools import chain, groupby
from typing import NamedTuple

from specloom.boundaries.atlas import is_in
from specloom.boundaries.lazy import Lazy
from specloom.boundaries.module import Module, leaves
from specloom.boundaries.sieve import Sieves
from specloom.boundaries.uses import NOWHERE, Spot, Use
from specloom.text import Span, paths

_NO_SPAN = Span.point("")


class _Kind(NamedTuple):
    source: str  # The innermost cut that holds the importer.
    target: str | None
    form: Use  # With no place, and for the project's own code no words.


class Group:
    __slots__ = ("files", "imports", "kind", "sample")

    def __init__(self, kind: _Kind, sample: Use | None) -> None:
        self.kind = kind
        self.sample = sample  # Stands for them all. None where the document makes no difference between the ends.
        self.files: list[str] = []  # Sorted.
        self.imports = 0


class Groups:
    def __init__(self, root: str, cuts: Collection[str], spot_of: Callable[[str], Spot]) -> None:
        self.cuts = frozenset(cuts)
        self.sieves: Sieves[Group] = Sieves()
        self.package_forms: Counter[Use] = Counter()
        self._root = root
        self._spot_of = spot_of
        self._spots = self._spots_now()
        self._by_kind: dict[_Kind, Group] = {}
        self._by_file: dict[str, tuple[Group | None, ...]] = {}  # For each of its links.
        self._cuts_of_folders: dict[str, str] = {}

    def __iter__(self) -> Iterator[Group]:
        return iter(self._by_kind.values())

    def rename(self) -> None:
        """The document's names have changed."""
        before, self._spots = self._spots, self._spots_now()
        renamed = {cut for cut, spot in self._spots.items() if spot != before[cut]}
        for group in self if renamed else ():
            if group.kind.source in renamed or group.kind.target in renamed:
                group.sample = self._sample(group.kind)
                self.sieves.removed(group)  # Its answers may hold names that are gone.
                self.sieves.changed(group)

    def put(self, path: str, module: Module | None) -> None:
        source = self._cut_of(path)
        now = tuple(use and self._group(source, use) for use in module.linked()) if module else ()
        before = self._by_file.pop(path, ())
        if now:
            self._by_file[path] = now
        for group in filter(None, now):
            group.imports += 1
        for group in filter(None, before):
            group.imports -= 1
        for group in filter(None, set(now).difference(before)):
            insort(group.files, path)
        for group in filter(None, set(before).difference(now)):
            del group.files[bisect_left(group.files, path)]
            if not group.files:
                self._drop(group)

    def importers(self, places: Collection[str]) -> Iterator[str]:
        """The files outside some of the cuts that import from them."""
        is_inside = is_in(places)
        inward = (each for each in self if is_inside(each.kind.target or "") and not is_inside(each.kind.source))
        return chain.from_iterable(group.files for group in inward)

    def uses(self, groups: Collection[Group], modules: Mapping[str, Module]) -> Sequence[Use]:
        """In the order of the files and their text."""

        def each_use() -> Iterator[Use]:
            for path, _ in groupby(merge(*(group.files for group in groups))):
                links = (link for link, group in enumerate(self._by_file[path]) if group in groups)
                yield from map(modules[path].use, links)

        return Lazy(each_use, lambda: sum(group.imports for group in groups))

    def _group(self, source: str, use: Use) -> Group | None:
        if use.target is None:
            kind = _Kind(source, None, use._replace(span=_NO_SPAN, source=NOWHERE))
        elif (target := self._cut_of(use.path)) != source or use.crossed:
            form = use._replace(span=_NO_SPAN, written="", source=NOWHERE, target=NOWHERE, path="", names=())
            kind = _Kind(source, target, form)
        else:
            return None
        if not (group := self._by_kind.get(kind)):
            group = self._by_kind[kind] = Group(kind, self._sample(kind))
            self.sieves.changed(group)
            if kind.target is None:
                self.package_forms[kind.form] += 1
        return group

    def _drop(self, group: Group) -> None:
        del self._by_kind[group.kind]
        self.sieves.removed(group)
        if group.kind.target is None:
            self.package_forms[group.kind.form] -= 1
            if not self.package_forms[group.kind.form]:
                del self.package_forms[group.kind.form]

    def _sample(self, kind: _Kind) -> Use | None:
        source, target = self._spots[kind.source], None if kind.target is None else self._spots[kind.target]
        is_use = kind.form.crossed or leaves(source, target)
        return kind.form._replace(source=source, target=target) if is_use else None

    def _spots_now(self) -> dict[str, Spot]:
        return {"": NOWHERE} | {cut: self._spot_of(cut) for cut in self.cuts}

    def _cut_of(self, path: str) -> str:
        if path in self.cuts:
            return path
        if len(path) <= len(self._root):
            return ""
        if (folder := paths.parent(path)) not in self._cuts_of_folders:
            self._cuts_of_folders[folder] = self._cut_of(folder)
        return self._cuts_of_folders[folder]
