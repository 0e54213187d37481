"""The source files that were read for one document, with running totals for each folder."""

from bisect import bisect_left, insort
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from specloom.boundaries.atlas import is_in
from specloom.boundaries.module import Module
from specloom.boundaries.sieve import Sieves
from specloom.code.languages import Language, language_of
from specloom.text import paths


class Size(NamedTuple):
    files: int
    lines: int


class Modules:
    def __init__(self, root: str) -> None:
        self.by_path: dict[str, Module] = {}
        self.paths: list[str] = []  # Sorted.
        self.sieves: Sieves[str] = Sieves()
        self._root = root
        self._languages: dict[str, Counter[Language | None]] = defaultdict(Counter)
        self._lines: Counter[str] = Counter()

    def put(self, path: str, module: Module | None) -> None:
        before = self.by_path.pop(path, None)
        if module:
            self.by_path[path] = module
            self.sieves.changed(path)
        else:
            self.sieves.removed(path)
        arrived = bool(module) - bool(before)
        if arrived > 0:
            insort(self.paths, path)
        elif arrived < 0:
            del self.paths[bisect_left(self.paths, path)]
        lines, language = (module.lines if module else 0) - (before.lines if before else 0), language_of(path)
        for folder in self._above(path):
            self._languages[folder][language] += arrived
            self._lines[folder] += lines

    def languages_in(self, place: str) -> set[Language]:
        counts = {language_of(place): 1} if place in self.by_path else self._languages.get(place, {})
        return {language for language, number in counts.items() if language and number}

    def size(self, places: Collection[str], cuts: Collection[str], counts: Callable[[str], bool]) -> Size:
        """Of some places, and without those of the `cuts` in them that do not count."""
        files = lines = 0
        inner = {*places, *filter(is_in(places), cuts)}
        for place in inner:
            # What a cut holds is also in the totals of the one around it.
            around = next((folder for folder in self._above(place) if folder in inner), None)
            if weight := counts(place) - (around is not None and counts(around)):
                own = self._whole(place)
                files, lines = files + weight * own.files, lines + weight * own.lines
        return Size(files, lines)

    def _whole(self, place: str) -> Size:
        if module := self.by_path.get(place):
            return Size(1, module.lines)
        return Size(self._languages[place].total(), self._lines[place]) if place in self._languages else Size(0, 0)

    def _above(self, path: str) -> Iterator[str]:
        while len(path) > len(self._root):
            path = paths.parent(path)
            yield path
