"""The `Project` that readers are given."""

import copy
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from specloom.formats import FORMATS
from specloom.markdown import Outline
from specloom.model import Bundle, Config, Location, Options
from specloom.model.project import F, Work
from specloom.read.similar_paths import subject
from specloom.text import Source, UnreadableError, paths
from specloom.workspace.dependencies import CHILDREN, ENTRY, LIKE, NAMED, TEXT, TOPIC, UNDER, WHOLE
from specloom.workspace.errands import Errand, Slot, topic_of
from specloom.workspace.store import Entry, FileStore
from specloom.workspace.tree import Tree, matches

T = TypeVar("T")


class Place(NamedTuple):
    root: str
    boundary: str
    config: Config
    working_folder: str
    boundary_of: Callable[[str], str]


class View:
    def __init__(self, store: FileStore, tree: Tree, place: Place, options: Options) -> None:
        self.root, self.boundary, self._config = place.root, place.boundary, place.config
        self._place = place
        self.options = options
        self.questions: set[str] = set()
        self.side_questions: set[str] = set()  # Those of its followers.
        self.followed: set[Slot] = set()
        self._store = store
        self._tree = tree
        self._allowed = [self.boundary]
        self._inside: dict[str, bool] = {}
        self._neighbours: dict[Location, Bundle] | None = {}

    @property
    def config(self) -> Config:
        return self._config

    @property
    def may_put_off(self) -> bool:
        return self._store.errands.are_put_off

    def source(self, path: str) -> Source | None:
        self.questions.add(WHOLE + path)
        return self._store.source(path) if self._may_read(path) else None

    def outline(self, path: str) -> Outline | None:
        self.questions.add(WHOLE + path)
        return self._store.outline(path) if self._may_read(path) else None

    def readable(self, path: str) -> Source | None:
        try:
            return self.source(path)
        except UnreadableError:
            return None

    def text(self, path: str) -> str | None:
        source = self.readable(path)
        return source.text if source else None

    def derived(self, path: str, compute: Callable[[Source], T]) -> T | None:
        try:
            return self._store.derived(path, compute) if self._may_read(path) else None
        except UnreadableError:
            return None

    def exists(self, path: str) -> bool:
        return self._entry(path) is not None

    def is_dir(self, path: str) -> bool:
        return self._entry(path) in (Entry.FOLDER, Entry.FOLDER_LINK)

    def children(self, folder: str) -> Sequence[str]:
        self.questions.add(CHILDREN + folder)
        return list(self._store.listing(folder)) if self.contains(folder) else []

    def files_under(self, folder: str) -> Sequence[str]:
        self.questions.add(UNDER + folder)
        return self._tree.files_under(folder, self.boundary) if self.contains(folder) else []

    def walk(self, folder: str) -> Iterator[Sequence[str]]:
        self.questions.add(UNDER + folder)
        return self._tree.walk(folder, self.boundary) if self.contains(folder) else iter(())

    def has_more_files(self, folder: str, number: int) -> bool:
        """Unlike `files_under`, it costs little in a large project that has not been walked yet."""
        self.questions.add(UNDER + folder)
        return self.contains(folder) and self._tree.has_more_files(folder, self.boundary, number)

    def files_named(self, name: str) -> Sequence[str]:
        self.questions.add(NAMED + name)
        return self._tree.files_named(name, self.root, self.boundary)

    def files_like(self, path: str) -> Sequence[str]:
        self.questions.update((LIKE + subject(path), CHILDREN + paths.parent(path)))
        return self._tree.files_like(path, self.root, self.boundary)

    def is_ignored(self, path: str) -> bool:
        return self.contains(path) and self._tree.is_ignored(path, self.boundary)

    def matches(self, patterns: tuple[str, ...], path: str) -> bool:
        return matches(patterns, self.config.folder, path)

    def contains(self, path: str) -> bool:
        if path not in self._inside:
            self._inside[path] = self._stays_inside(path)
        return self._inside[path]

    def allow(self, path: str) -> None:
        self._allowed.append(path)
        self._inside.clear()

    def seen_from(self, folder: str | None) -> "View":
        root = folder or self._place.working_folder
        place = self._place._replace(root=root, boundary=self._place.boundary_of(root))
        view = View(self._store, self._tree, place, self.options)
        view.questions, view.side_questions, view.followed = self.questions, self.side_questions, self.followed
        return view

    def depend_on(self, topic: str) -> None:
        self.questions.add(TOPIC + topic)

    def locate(self, path: str) -> Location | None:
        if self.matches(self.config.exclude, path):
            return None
        lower = path.lower()
        for each in FORMATS.values():
            if lower.endswith(each.suffixes) and (found := each.locate(path, self)):
                return Location(found, each.name)
        return None

    def neighbour(self, path: str) -> Bundle | None:
        location = self.locate(path) if self._neighbours is not None else None
        return self._read_once(location) if location else None

    def remembered(self, topic: str, key: Hashable, compute: Callable[[], T], keep: int) -> T:
        return self._store.remembered(topic, key, compute, keep)

    def errand(self, slot: tuple[str, str], key: Hashable, work: Work[T]) -> T | None:
        self.depend_on(topic_of(slot))
        result: T | None = self._store.errands.result(Errand(slot, key, work), self)
        return result

    def follower(self, slot: Slot, make: Callable[[], F]) -> F | None:
        if self._neighbours is None:
            return None
        self.followed.add(slot)
        return self._store.followers.get(slot, make)

    def aside(self) -> "View":
        view = copy.copy(self)
        view.questions = self.side_questions
        return view

    def _read_once(self, location: Location) -> Bundle | None:
        known = self._neighbours
        if known is not None and location not in known:
            self._neighbours = None  # Two features that cite each other must not read each other for ever.
            try:
                known[location] = FORMATS[location.reader].read(location.path, self)
            finally:
                self._neighbours = known
        return known[location] if known else None

    def _entry(self, path: str) -> Entry | None:
        self.questions.add(ENTRY + path)
        if path == self.boundary:
            return Entry.FOLDER
        return self._store.entry(path) if self.contains(paths.parent(path)) or path in self._allowed else None

    def _may_read(self, path: str) -> bool:
        self.questions.add(TEXT + path)
        if self._entry(path) is not Entry.FILE:
            return False
        target = self._store.links.target(path)  # Also of a link that is refused, as it may come to lead inside.
        if not self.contains(path):
            raise UnreadableError("is a link to a file outside the workspace")
        if target != path:
            self.questions.update((TEXT + target, WHOLE + target))
            self._store.listing(paths.parent(target))  # The folders that were listed are the ones that are watched.
        return True

    def _stays_inside(self, path: str) -> bool:
        if path in self._allowed:
            return True
        folder = paths.parent(path)
        if folder == path or not self.contains(folder):
            return False
        return not self._store.is_link(path) or any(paths.really_within(path, top) for top in self._allowed)
