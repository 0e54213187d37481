"""What is known of all bundles together: their names, their folders, and which of them define an ID."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from specloom.formats import FORMATS
from specloom.model import Kind, Location, Result
from specloom.read.any_index import id_of
from specloom.read.feature_names import Name, feature_names, number_key
from specloom.read.ids import Id
from specloom.text import Source, paths, regex
from specloom.workspace.code_citations import discover_all, reach
from specloom.workspace.workspace import Workspace

_SHARED_FOLDER = regex(r"docs?|documentation|documents", re.IGNORECASE)
_KIND_OF_FOLDER = regex(r"docs?|specs?|plans?|tasks|design|requirements", re.IGNORECASE)
_FILE_NAME = regex(r"(?<![\w./@()\[\]-])[\w./@()\[\]-]{1,200}\.[a-z]{1,6}\b")


class Named(NamedTuple):
    """A name on a line. Several bundles may share it."""

    start: int
    end: int
    bundles: frozenset[Location]


class _Defined(NamedTuple):
    result: Result
    titles: dict[Id, str]
    plans: frozenset[str]  # The files that hold its tasks.


_defined: WeakKeyDictionary[Workspace, dict[Location, _Defined]] = WeakKeyDictionary()


class Features:
    """Good until the workspace changes."""

    def __init__(self, workspace: Workspace, root: str) -> None:
        discover_all(workspace, root)
        self._workspace = workspace
        self._view = workspace.view(root)
        self._locations = [each for each in workspace.locations() if _is_feature(each)]
        self._folders = {each.path: each for each in self._locations}
        self._by_name: dict[str, set[Location]] = defaultdict(set)
        self._namings: dict[str, dict[int, list[Named]]] = {}
        self._definers: dict[Id, list[Location]] = {}
        for location in self._locations:
            name = paths.name(location.path)
            # Such a folder's name says nothing without one of its files.
            files = self._view.children(location.path) if _KIND_OF_FOLDER.fullmatch(name) else ()
            for key in [f"{name}/{each}" for each in files if each.endswith(".md")] or filter(
                None, (name, number_key(name))
            ):
                self._by_name[key].add(location)
        self._find_names = _name_finder(frozenset(self._by_name))

    def around(self, path: str) -> Location | None:
        """The bundle in whose folder a file is. One that sits in `docs` or at the top has only the files beside it."""
        if (location := self._workspace.location_of(path)) and _is_feature(location):
            return location
        folder = next((each for each in paths.ancestors(path) if each in self._folders), None)
        if folder and (folder == self._view.root or _SHARED_FOLDER.fullmatch(paths.name(folder))):
            return self._folders[folder] if folder == paths.parent(path) and path.lower().endswith(".md") else None
        return self._folders[folder] if folder else None

    def called(self, name: str) -> frozenset[Location]:
        return frozenset(self._by_name.get(name, ()))

    def namings(self, path: str) -> dict[int, list[Named]]:
        """The bundles that each line of a file names."""
        if path not in self._namings:
            found = self._view.derived(path, self._find_names) or {}
            self._namings[path] = {
                line: [Named(each.start, each.end, self.called(each.key)) for each in names]
                for line, names in found.items()
            }
        return self._namings[path]

    def named_in(self, path: str, lines: Iterable[int] | None = None) -> set[Location]:
        namings = self.namings(path)
        found = (naming for line in (namings if lines is None else lines) for naming in namings.get(line, ()))
        return {location for naming in found for location in naming.bundles}

    def near(self, path: str) -> set[Location]:
        """The bundles of the innermost project around a file."""
        root = max((each for each in self._by_reach if paths.is_within(path, each)), key=len, default="")
        return self._by_reach.get(root, set())

    def defining(self, wanted: Id) -> list[Location]:
        if wanted not in self._definers:
            self._definers[wanted] = [each for each, known in self._all_defined.items() if wanted in known.titles]
        return self._definers[wanted]

    def is_blank(self, location: Location) -> bool:
        """Whether none of its items are known, as for an archived change."""
        result = self._all_defined[location].result
        return not result.symbols and result.has_stage

    def title(self, location: Location, wanted: Id) -> str:
        return self._all_defined[location].titles.get(wanted, "")

    def works_on(self, location: Location, path: str) -> bool:
        """Whether a bundle's task list names a file."""
        return any(
            each == location and path.endswith(ending) for each, ending in self._worked_on.get(paths.name(path), ())
        )

    @cached_property
    def _worked_on(self) -> dict[str, list[tuple[Location, str]]]:
        found = defaultdict(list)
        for location, defined in self._all_defined.items():
            for ending in (each for plan in defined.plans for each in self._view.derived(plan, _file_names) or ()):
                found[paths.name(ending)].append((location, ending))
        return found

    @cached_property
    def _by_reach(self) -> dict[str, set[Location]]:
        found = defaultdict(set)
        for location in self._locations:
            found[reach(self._workspace, location)].add(location)
        return found

    @cached_property
    def _all_defined(self) -> dict[Location, _Defined]:
        workspace, before = self._workspace, _defined.get(self._workspace, {})
        now = _defined[workspace] = {}
        for location in self._locations:
            result = workspace.results.get(location) or workspace.analysis(location).result()
            kept = before.get(location)
            now[location] = kept if kept and kept.result is result else _defined_by(result)
        return now


def _is_feature(location: Location) -> bool:
    return not FORMATS[location.reader].speaks_of_features


@lru_cache(maxsize=4)
def _name_finder(known: frozenset[str]) -> Callable[[Source], dict[int, list[Name]]]:
    """The same function for the same names, as a file keeps what it gave by the function."""
    return partial(feature_names, known=known)


def _defined_by(result: Result) -> _Defined:
    titles = {id_: each.title for each in reversed(result.symbols) if (id_ := id_of(each.id, each.kind))}
    return _Defined(result, titles, frozenset(each.span.path for each in result.symbols if each.kind is Kind.TASK))


def _file_names(source: Source) -> set[str]:
    return {"/" + written.lstrip("./([") for written in _FILE_NAME.findall(source.text)}
