"""A project's folders and source files, by the names that a document may give them."""

from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from specloom.boundaries.names import Key, squashed
from specloom.code.classify import Role, role_of
from specloom.code.languages import without_extension
from specloom.code.resolvers.layout import Layout
from specloom.text import paths

_KEPT_NAMES = 512


class Match(NamedTuple):
    path: str
    base: Key  # What the path has before the name.
    is_product: bool


class NameIndex:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._above = len(paths.parent(layout.root).rstrip("/"))
        self._with_code = {each for parent in set(map(paths.parent, layout.sources)) for each in layout.upwards(parent)}
        start = len(layout.root) + 1
        folders = (each for each in layout.folders if role_of(f"{paths.parent(each)[start:]}/x") is not Role.VENDORED)
        by_last = defaultdict(list)
        for path in (*folders, *layout.sources):
            if key := self._key(path):
                by_last[key[-1]].append(path)
        self._by_last = {last: tuple(found) for last, found in by_last.items()}
        self._matches: dict[Key, list[Match]] = {}

    def matches(self, key: Key) -> list[Match]:
        """The paths that end in a name, whose last segment may be their last two run together."""
        if key not in self._matches:
            if len(self._matches) > _KEPT_NAMES:
                self._matches.clear()
            self._matches[key] = list(self._find(key))
        return self._matches[key]

    def _find(self, key: Key) -> Iterator[Match]:
        for start in range(len(key[-1])) if key else ():
            for path in self._by_last.get(key[-1][start:], ()):
                own = self._key(path)
                own = (*own[:-2], "".join(own[-2:])) if start else own
                if own[-1] == key[-1] and len(own) >= len(key) and all(map(fnmatchcase, own[-len(key) :], key)):
                    yield Match(path, own[: -len(key)], path not in self._layout.folders or path in self._with_code)

    def _key(self, path: str) -> Key:
        if path in self._layout.folders:
            return _segments(path[self._above :])
        name = squashed(paths.name(without_extension(path)))
        return _segments(paths.parent(path)[self._above :]) + (name,) * bool(name)


@lru_cache(maxsize=256)
def _segments(folder: str) -> Key:
    return tuple(filter(None, map(squashed, folder.replace(".", "/").split("/"))))
