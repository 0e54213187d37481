"""Finds the folders and files that the names in a document stand for."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from specloom.boundaries.atlas import Atlas
from specloom.boundaries.name_index import Match
from specloom.boundaries.names import key_of
from specloom.boundaries.uses import NOWHERE, Spot
from specloom.code.classify import Role, role_in, role_of
from specloom.code.languages import language_of, without_extension
from specloom.code.resolvers.layout import starting_with
from specloom.text import paths, regex

INDEX_FILE = regex(r"(?:__init__|index|lib|mod|main)\.\w+")


class Placement:
    def __init__(
        self,
        atlas: Atlas,
        home: str,
        components: Mapping[str, tuple[str, ...]],
        others: Iterable[str],
        divided: Collection[str] = (),
    ) -> None:
        """`components` gives each component's paths as written, and `others` are further names that rules use.

        The children of the `divided` names are told apart.
        """
        self._atlas, self._layout = atlas, atlas.layout
        self._home = home
        self._components = components
        self._divided = divided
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
        self._spots: dict[str, Spot] = {}  # Of folders.

    def spot(self, path: str) -> Spot:
        if len(path) < len(self._layout.root):
            return NOWHERE
        names = self._names_at.get(path, ())
        outer, parts = NOWHERE, []
        if len(path) > len(self._layout.root):
            if (folder := paths.parent(path)) not in self._spots:
                self._spots[folder] = self.spot(folder)
            outer, parts = self._spots[folder], self._parts(folder, path)
        if not (names or parts):
            return outer
        own = next((name for name in names if name in self._components), outer.component)
        return Spot(own, outer.names.union(names), outer.parts.union(parts))

    def claimed_sources(self) -> list[str]:
        """Files in a component whose own name, such as `vendor`, would otherwise have them left out."""
        folders = [place for name in self._components for place in self.places[name]]
        root, left_out = self._layout.root, (Role.VENDORED, Role.GENERATED)
        folders = [f"{folder}/" for folder in folders if role_in(root, f"{folder}/x") in left_out]
        return [
            path
            for folder in folders
            for path in starting_with(folder, self._layout.in_order)
            if language_of(path) and role_of(path[len(folder) :]) is Role.PRODUCT
        ]

    def _parts(self, folder: str, path: str) -> list[tuple[str, str]]:
        """An index file belongs to the folder itself, and `a.rs` to `a/`."""
        if not self._divided:
            return []
        holders = [name for name in self._names_at.get(folder, ()) if name in self._divided]
        is_part = holders and not INDEX_FILE.fullmatch(paths.name(path))
        is_code = is_part and (path in self._layout.folders or language_of(path))
        return [(name, without_extension(path)) for name in holders] if is_code else []

    def _found(self, written: str) -> list[Match]:
        """A scoped name is a package's before it is a path's, and any other name after."""
        by_path = self._atlas.names.matches(key_of(written))
        if by_path and not written.startswith("@"):
            return by_path
        places = self._atlas.own_packages.places(written)
        return [Match(path, (), True) for path in places] or by_path

    def _without_shared_prefix(self, matches: Mapping[str, list[Match]]) -> dict[str, list[Match]]:
        """`shop/web` and `shop/store` may be `src/web` and `src/store`, where `shop` is only the project's name."""
        keys = {written: key_of(written) for written in matches}
        if any(matches.values()) or len({key[0] for key in keys.values()}) > 1:
            return {}
        shortened = {written: self._atlas.names.matches(key[1:]) for written, key in keys.items()}
        return shortened if 2 * sum(map(bool, shortened.values())) > len(keys) else {}

    def _best(self, matches: list[Match]) -> tuple[str, ...]:
        def rank(match: Match) -> tuple[bool, bool, int, int]:
            return paths.is_within(match.path, self._home), match.is_product, self._votes[match.base], -len(match.base)

        best = max(map(rank, matches), default=None)
        found = {match.path for match in matches if rank(match) == best}
        # `store.rs` belongs with `store/`, but the class in `Store.ts` beside it does not.
        folders = found & self._layout.folders
        return tuple(
            sorted(path for path in found if not folders or path in folders or without_extension(path) in folders)
        )
