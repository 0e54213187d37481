"""Which files a document speaks of. A plan lasts until the atlas or one of the document's names changes."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.boundaries.atlas import Atlas, lying_in
from specloom.boundaries.components import BESIDE_THE_PRODUCT
from specloom.boundaries.facts import Architecture
from specloom.boundaries.placement import Placement
from specloom.text import paths

_Written = tuple[tuple[str, tuple[str, ...]], ...]


class Outlook(NamedTuple):
    """All of a document, and of those beside it, that a plan depends on."""

    home: str  # The part of the project that it is about.
    components: _Written = ()
    other_names: frozenset[str] = frozenset()
    divided: frozenset[str] = frozenset()
    siblings: tuple[_Written, ...] = ()
    is_system: bool = False
    takes_all: bool = False  # Every source file, whether it is in a component or not.

    @classmethod
    def of(cls, architecture: Architecture, home: str, siblings: Sequence[Architecture]) -> "Outlook":
        rules, scope = architecture.prohibitions, architecture.fields.get("scope")
        names = {name for rule in rules for name in (*rule.subjects, *rule.targets, *rule.allowed, *rule.exempt)}
        names |= {name for arrow in architecture.arrows for name in (arrow.source, arrow.target)}
        return cls(
            home,
            _written(architecture),
            frozenset(names),
            frozenset(name for rule in rules if rule.apart for name in rule.subjects),
            tuple(map(_written, siblings)),
            scope is not None and scope.value.lower().startswith(("system", "sistema")),
        )


def _written(architecture: Architecture) -> _Written:
    return tuple((name, component.written_places) for name, component in architecture.components.items())


class Plan:
    def __init__(self, atlas: Atlas, outlook: Outlook) -> None:
        self.atlas, self.outlook = atlas, outlook
        names = sorted(outlook.other_names)
        self.placement = Placement(atlas, outlook.home, dict(outlook.components), names, outlook.divided)
        self.cuts = {place for places in self.placement.places.values() for place in places}
        self.divided = {name: places for name in outlook.divided if (places := self.placement.places[name])}
        # Each folder or lone file that no document has, with the part of it that this one should have had.
        self.undocumented = dict(self._undocumented())

    def files(self) -> list[str]:
        places = [self.atlas.layout.root] if self.outlook.takes_all else [*self.cuts, *self.undocumented.values()]
        return self.placement.claimed_sources() + lying_in(places, self.atlas.layout.sources)

    def _undocumented(self) -> Iterator[tuple[str, str]]:
        outlook, layout = self.outlook, self.atlas.layout
        own = [place for name, _ in outlook.components for place in self.placement.places[name]]
        if outlook.takes_all or (outlook.components and not own):
            return
        elsewhere = [Placement(self.atlas, outlook.home, dict(written), ()) for written in outlook.siblings]
        documented = [*own, *(place for each in elsewhere for places in each.places.values() for place in places)]
        holders = {layout.root, *(folder for place in documented for folder in layout.upwards(paths.parent(place)))}
        is_part = own and not outlook.is_system
        scope = posixpath.commonpath([paths.parent(place) for place in own]) if is_part else outlook.home
        for top in sorted(each for holder in holders for each in _children(holder, layout.sources)):
            part = top if paths.is_within(top, scope) else scope if paths.is_within(scope, top) else None
            is_beside = top in holders or paths.name(top) in BESIDE_THE_PRODUCT
            if part and not is_beside and not any(each.spot(top).names for each in (self.placement, *elsewhere)):
                yield top, part


def _children(folder: str, files: Sequence[str]) -> Iterator[str]:
    """The files and folders in a folder that lead to some of the sorted paths."""
    prefix = folder.rstrip("/") + "/"
    at = bisect_left(files, prefix)
    while at < len(files) and files[at].startswith(prefix):
        name, is_folder, _ = files[at][len(prefix) :].partition("/")
        yield prefix + name
        at = bisect_left(files, f"{prefix}{name}0", at) if is_folder else at + 1
