"""Finds the folders and files that the names in a document stand for."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import NamedTuple

from specloom.boundaries.code_map import Spot
from specloom.boundaries.names import Key, key_of, squashed
from specloom.code.classify import Role, role_of
from specloom.code.languages import language_of, without_extension
from specloom.code.own_packages import OwnPackages
from specloom.code.resolvers.layout import Layout
from specloom.text import paths

INDEX_FILE = re.compile(r"(?:__init__|index|lib|mod|main)\.\w+")


class _Match(NamedTuple):
    path: str
    base: Key  # What the path has before the name.
    is_product: bool


class Placement:
    def __init__(
        self,
        layout: Layout,
        home: str,
        components: Mapping[str, tuple[str, ...]],
        others: Iterable[str],
        divided: Collection[str] = (),
    ) -> None:
        """`components` gives each component's paths as written, and `others` are further names that rules use.

        The children of the `divided` names are told apart.
        """
        self._layout = layout
        self._home = home
        self._components = components
        self._index = _index(layout)
        self._divided = divided
        self._packages = OwnPackages(layout)
        matches = {written: self._found(written) for places in components.values() for written in places}
        matches |= self._without_shared_prefix(matches)
        # Where a name fits several places, the one beside the other components is meant.
        self._votes = Counter(base for found in matches.values() for base in {match.base for match in found})
        self.places = {
            name: tuple(dict.fromkeys(place for written in places for place in self._best(matches[written])))
            for name, places in components.items()
        }
        self.places |= {name: self._best(self._found(name)) for name in others if name not in components}
        self._names_at: dict[str, list[str]] = defaultdict(list)
        for name, places in self.places.items():
            for place in places:
                self._names_at[place].append(name)
        self._spots: dict[str, Spot] = {}

    def spot(self, path: str) -> Spot:
        if path not in self._spots:
            is_top = len(path) <= len(self._layout.root)
            outer = Spot(None, frozenset()) if is_top else self.spot(paths.parent(path))
            names = self._names_at.get(path, [])
            own = next((name for name in names if name in self._components), outer.component)
            parts = [] if is_top else self._parts(path)
            is_new = names or parts
            self._spots[path] = Spot(own, outer.names.union(names), outer.parts.union(parts)) if is_new else outer
        return self._spots[path]

    def claimed_sources(self) -> list[str]:
        """Files in a component whose own name, such as `vendor`, would otherwise have them left out."""
        folders = [place for name in self._components for place in self.places[name]]
        folders = [f"{folder}/" for folder in folders if self._role(f"{folder}/x") in (Role.VENDORED, Role.GENERATED)]
        return [
            path
            for folder in folders
            for path in sorted(self._layout.files)
            if path.startswith(folder) and language_of(path) and role_of(path[len(folder) :]) is Role.PRODUCT
        ]

    def _parts(self, path: str) -> list[tuple[str, str]]:
        """An index file belongs to the folder itself, and `a.rs` to `a/`."""
        holders = [name for name in self._names_at.get(paths.parent(path), ()) if name in self._divided]
        is_part = holders and not INDEX_FILE.fullmatch(paths.name(path))
        is_code = is_part and (path in self._layout.folders or language_of(path))
        return [(name, without_extension(path)) for name in holders] if is_code else []

    def _found(self, written: str) -> list[_Match]:
        """A scoped name is a package's before it is a path's, and any other name after."""
        by_path = self._matches(key_of(written))
        if by_path and not written.startswith("@"):
            return by_path
        places = self._packages.places(written)
        return [_Match(path, (), True) for path in places] or by_path

    def _role(self, path: str) -> Role:
        return role_of(path[len(self._layout.root) :].lstrip("/"))

    def _matches(self, key: Key) -> list[_Match]:
        found = []
        for path, own, is_product in self._index.get(key[-1], ()) if key else ():
            if len(own) >= len(key) and all(map(fnmatchcase, own[-len(key) :], key)):
                found.append(_Match(path, own[: -len(key)], is_product))
        return found

    def _without_shared_prefix(self, matches: Mapping[str, list[_Match]]) -> dict[str, list[_Match]]:
        """`shop/web` and `shop/store` may be `src/web` and `src/store`, where `shop` is only the project's name."""
        keys = {written: key_of(written) for written in matches}
        if any(matches.values()) or len({key[0] for key in keys.values()}) > 1:
            return {}
        shortened = {written: self._matches(key[1:]) for written, key in keys.items()}
        return shortened if 2 * sum(map(bool, shortened.values())) > len(keys) else {}

    def _best(self, matches: list[_Match]) -> tuple[str, ...]:
        def rank(match: _Match) -> tuple[bool, bool, int, int]:
            return paths.is_within(match.path, self._home), match.is_product, self._votes[match.base], -len(match.base)

        best = max(map(rank, matches), default=None)
        found = {match.path for match in matches if rank(match) == best}
        # `store.rs` belongs with `store/`, but the class in `Store.ts` beside it does not.
        folders = found & self._layout.folders
        return tuple(
            sorted(path for path in found if not folders or path in folders or without_extension(path) in folders)
        )


def _index(layout: Layout) -> dict[str, list[tuple[str, Key, bool]]]:
    """Folders and source files by their last segment, and by their last two run together."""
    with_code = {folder for parent in set(map(paths.parent, layout.sources)) for folder in layout.upwards(parent)}
    above = len(paths.parent(layout.root).rstrip("/"))
    index = defaultdict(list)
    for path in (*layout.folders, *layout.sources):
        is_folder = path in layout.folders
        if is_folder and role_of(f"{paths.parent(path)[len(layout.root) + 1 :]}/x") is Role.VENDORED:
            continue
        folder, name = (path, "") if is_folder else (paths.parent(path), paths.name(without_extension(path)))
        key = tuple(filter(None, map(squashed, [*folder[above:].replace(".", "/").split("/"), name])))
        for each in (key, (*key[:-2], "".join(key[-2:]))) if len(key) > 1 else (key,) if key else ():
            index[each[-1]].append((path, each, not is_folder or path in with_code))
    return index
