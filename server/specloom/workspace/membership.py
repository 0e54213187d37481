"""Which bundle each file is part of. A search goes in small steps, and a change has only its own files placed again."""

import logging
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from specloom.formats import FORMATS
from specloom.model import Location, NotChecked, Options, failure
from specloom.text import paths
from specloom.workspace.dependencies import Dependencies
from specloom.workspace.disk_state import Change, DiskState
from specloom.workspace.store import Entry

_log = logging.getLogger(__name__)


class Turnover(NamedTuple):
    """The bundle that has gained its first file, and the one that has lost its last."""

    came: Location | None = None
    went: Location | None = None


class Membership:
    def __init__(self, disk: DiskState) -> None:
        self.owners: dict[str, Location] = {}
        self.members: dict[Location, set[str]] = defaultdict(set)
        self.failures: dict[str, NotChecked] = {}  # By each file whose bundle could not be told.
        self.due: dict[str, None] = {}
        self._disk = disk
        self._suffixes = tuple(suffix for each in FORMATS.values() for suffix in each.suffixes)
        self._seen: set[str] = set()
        self._asked: Dependencies[str] = Dependencies()
        self._walks: deque[Iterator[Sequence[str]]] = deque()

    @property
    def pending(self) -> int:
        return len(self._walks) + len(self.due)

    def is_unplaced(self, path: str) -> bool:
        return path in self.due or (path not in self._seen and path.lower().endswith(self._suffixes))

    def search(self, places: Iterable[str]) -> None:
        for place in places:
            if self._disk.store.entry(place) is Entry.FILE:
                self.queue([place])
            else:
                self._walks.append(self._disk.tree.walk(place, self._disk.boundary(place)))

    def queue(self, files: Iterable[str]) -> None:
        self.due.update(dict.fromkeys(path for path in files if path.lower().endswith(self._suffixes)))

    def note(self, change: Change, written: set[str]) -> None:
        self.queue(sorted(change.moved | self._asked.askers(change.questions) | (written - self._seen)))

    def start_over(self) -> None:
        self._walks.clear()
        self.queue([*sorted(self._seen), *self._disk.store.buffers])
        self.search(self._disk.roots)

    def step(self, options: Options) -> Turnover:
        """Only while some work is pending."""
        if self.due:
            return self.locate(next(iter(self.due)), options)
        if (files := next(self._walks[0], None)) is None:
            self._walks.popleft()
        else:
            self.queue(path for path in files if path not in self._seen)
        return Turnover()

    def locate(self, path: str, options: Options) -> Turnover:
        self.due.pop(path, None)
        self.failures.pop(path, None)
        disk, view, location = self._disk, self._disk.view(path, options), None
        is_named = any(paths.is_within(path, place) for place in options.named)
        wanted = path in disk.store.buffers or is_named or disk.is_discoverable(path)
        if wanted and disk.store.entry(path) is Entry.FILE and not disk.is_template(path, options.named):
            self._seen.add(path)
            try:
                location = view.locate(path)
            except Exception as error:
                _log.exception("could not tell which bundle %s is part of", path)
                self.failures[path] = NotChecked(path, "all", *failure(error))
        else:
            self._seen.discard(path)
        self._asked.record(path, view.questions)
        return self._assign(path, location)

    def _assign(self, path: str, location: Location | None) -> Turnover:
        before, came = self.owners.pop(path, None), None if location in self.members else location
        if location:
            self.owners[path] = location
            self.members[location].add(path)
        if before and before != location:
            self.members[before].discard(path)
            if not self.members[before]:
                del self.members[before]
                return Turnover(came, before)
        return Turnover(came)
