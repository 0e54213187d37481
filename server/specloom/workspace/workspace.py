"""Keeps every bundle's findings current, doing only the work that a change calls for.

Changes only mark work as due. `step` does one small unit of it, open files first, so a server can answer between units.
"""

import logging
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from specloom.formats import FORMATS
from specloom.model import Analysis, Finding, Location, NotChecked, Options, failure
from specloom.model.project import STILL_READING, News
from specloom.text import Source, paths
from specloom.workspace.config import CONFIG_NAMES
from specloom.workspace.dependencies import ANYTHING, TEXT, TOPIC, WHOLE, Dependencies, questions_about_move
from specloom.workspace.disk_state import DiskState
from specloom.workspace.errands import topic_of
from specloom.workspace.following import Following
from specloom.workspace.reports import Reports
from specloom.workspace.store import Entry
from specloom.workspace.view import View

_log = logging.getLogger(__name__)
_RESHAPING = (*CONFIG_NAMES, ".gitignore")
_LOADED_BUNDLES = 16  # Besides those with an open file.


class Workspace:
    def __init__(self, roots: Sequence[str], options: Options | None = None, disk: DiskState | None = None) -> None:
        self.options = options or Options()
        self.disk = disk or DiskState(roots)
        self._reports = Reports()
        self.results = self._reports.results
        self.failures: dict[str, NotChecked] = {}  # By each file whose bundle could not be told.
        self.checks_run: Counter[Location] = Counter()
        self.listeners: list[Callable[[set[str]], None]] = []  # Told the questions whose answers may have changed.
        self._suffixes = tuple(suffix for each in FORMATS.values() for suffix in each.suffixes)
        self._owners: dict[str, Location] = {}
        self._members: dict[Location, set[str]] = defaultdict(set)
        self._seen: set[str] = set()
        self._locating: Dependencies[str] = Dependencies()
        self._checking: Dependencies[Location] = Dependencies()
        self._loaded: OrderedDict[Location, Analysis] = OrderedDict()
        self._following = Following(self.disk)
        self._walks: deque[Iterator[Sequence[str]]] = deque()
        self._to_locate: dict[str, None] = {}
        self._to_check: dict[Location, None] = {}

    # Changes

    def discover(self, *places: str) -> None:
        """Queues a search of some files and folders, or of all roots."""
        for place in places or self.disk.roots:
            if self.disk.store.entry(place) is Entry.FILE:
                self._queue_files([place])
            else:
                self._walks.append(self.disk.tree.walk(place, self.disk.boundary(place)))

    def set_roots(self, roots: Sequence[str]) -> None:
        self.disk.set_roots(roots)
        self._start_over()

    def set_options(self, options: Options) -> None:
        if options != self.options:
            self.options = options
            self._start_over()

    def set_buffer(self, source: Source) -> None:
        """Opens a file, or replaces the unsaved text of an open one."""
        path, store = source.path, self.disk.store
        is_new, before = path not in store.buffers, store.derived_so_far(path)
        askers = self._checking.askers([TEXT + path]) - self._checking.askers([WHOLE + path])
        current = [location for location in askers if location not in self._to_check]
        store.buffers[path] = source
        told = self._note_change({path}, may_have_moved=is_new)
        # Most typing in a source file leaves its imports, definitions and comments as they were.
        may_keep = current and before and not is_new and paths.name(path) not in _RESHAPING
        if may_keep and all(store.derived(path, compute) == value for compute, value in before.items()):
            for location in set(current).difference(told):
                self._to_check.pop(location, None)

    def close_buffer(self, path: str) -> None:
        self.disk.store.buffers.pop(path, None)
        self._note_change({path}, may_have_moved=True)
        self._queue_files([path])

    def changed_on_disk(self, changed: Iterable[str]) -> None:
        """Files or folders were written, created, deleted or renamed."""
        self._note_change(set(changed), may_have_moved=True)

    def invalidate(self, topic: str) -> None:
        """Rechecks the bundles whose readers called `depend_on(topic)`."""
        if topic == "git" and self.disk.tree.is_outdated():
            self.set_roots(self.disk.roots)
        self._to_check.update(dict.fromkeys(sorted(self._checking.askers([TOPIC + topic]))))
        self._tell({TOPIC + topic})

    # Work

    @property
    def pending(self) -> int:
        """A count of the known work that is due. At zero, all results are current but for the `unfinished`."""
        return len(self._walks) + len(self._to_locate) + len(self._to_check)

    @property
    def unfinished(self) -> Collection[Location]:
        """The bundles whose code is still being read."""
        return self._following.unfinished

    @property
    def has_steps(self) -> bool:
        return bool(self.pending or self._following.next_to_read())

    def check_open_files(self, on_findings: Callable[[], None] | None = None) -> None:
        """Brings the bundles that use an open file up to date, and says as soon as the findings of each are."""
        for path in self.disk.store.buffers:
            if path in self._to_locate:
                self._locate(path)
        for location in sorted(self.open_locations() & self._to_check.keys()):
            self._check(location, on_findings)

    def step(self) -> bool:
        """Does one unit of work, and says whether there was any."""
        if self._to_locate:
            self._locate(next(iter(self._to_locate)))
        elif self._walks:
            if (files := next(self._walks[0], None)) is None:
                self._walks.popleft()
            else:
                self._queue_files(path for path in files if path not in self._seen)
        elif self._to_check:
            self._check(next(iter(self._to_check)))
        elif location := self._following.next_to_read():
            self._to_check.update(dict.fromkeys(self._following.read_on(location, self.view(location.path))))
        else:
            return False
        return True

    def settle(self) -> None:
        while self.step():
            pass

    # Questions

    def locations(self) -> list[Location]:
        """Every bundle found by the searches asked for, which this finishes. It checks none."""
        while self._to_locate or self._walks:
            self.step()
        return sorted(self._members)

    def location_of(self, path: str) -> Location | None:
        """The bundle that a file is part of."""
        if path in self._to_locate or (path not in self._seen and path.lower().endswith(self._suffixes)):
            self._locate(path)
        return self._owners.get(path)

    def has_specs(self, place: str) -> bool:
        """Whether a file, or any file found so far in a folder, is part of a bundle."""
        return place in self._owners or any(paths.is_within(path, place) for path in self._owners)

    def locations_using(self, path: str) -> list[Location]:
        """A file's own bundle, then the others that read it or report on it, as far as they have been checked."""
        own = self.location_of(path)
        others = (self._readers([path]) | self._reports.on(path)) - {own}
        return [*([own] if own else []), *sorted(others)]

    def analysis(self, location: Location) -> Analysis:
        """A bundle's current model and findings, with their fixes."""
        must_finish = location in self.unfinished and not self.disk.store.errands.are_put_off
        if must_finish or location in self._to_check or location not in self._loaded:
            return self._check(location)
        self._loaded.move_to_end(location)
        return self._loaded[location]

    def findings_in(self, path: str, of: Collection[Location] | None = None) -> list[Finding]:
        """The findings of the last checks that lie in a file, without their fixes. `of` keeps to some bundles."""
        reporters = (each for each in self._reports.on(path) if of is None or each in of)
        found = [each for location in reporters for each in self.results[location].findings]
        if of is None or any(paths.is_within(each.path, paths.parent(path)) for each in of):
            found += self.disk.configs.problems.values()  # A configuration is for the bundles below it.
        return sorted({each for each in found if each.span.path == path}, key=lambda each: (each.order, each.bundle))

    def take_changed_paths(self) -> set[str]:
        """The files whose findings may differ since this was last called."""
        return self._reports.take_changed_paths(self.disk.configs.problems)

    def read(self, path: str) -> Source | None:
        """A file's current text; None if it is missing, unreadable or a link that leaves the workspace."""
        return self.view(path).readable(path)

    def view(self, path: str) -> View:
        return self.disk.view(path, self.options)

    def fork(self, options: Options) -> "Workspace":
        """An empty workspace on the same files and buffers, for one run with other options."""
        return Workspace(self.disk.roots, options, self.disk)

    def snapshot(self, changed: Iterable[Source] = ()) -> "Workspace":
        """Has the same unsaved buffers and shares no state, so it may be edited, or used from another thread."""
        copy = Workspace(self.disk.roots, self.options)
        copy.disk.store.buffers.update(self.disk.store.buffers)
        copy.disk.store.errands.done.update(self.disk.store.errands.done)
        copy.disk.store.buffers.update((source.path, source) for source in changed)
        return copy

    @contextmanager
    def without_errands(self) -> Iterator[None]:
        """Checks in here make do with the last results of dear work, and are made again when next asked for."""
        errands = self.disk.store.errands
        were_put_off, errands.are_put_off = errands.are_put_off, True
        try:
            yield
        finally:
            errands.are_put_off = were_put_off
            for slot in () if were_put_off else errands.due:
                self.invalidate(topic_of(slot))

    def _note_change(self, changed: set[str], *, may_have_moved: bool) -> list[Location]:
        """Returns the bundles that their followers want checked again."""
        change = self.disk.note_change(changed, may_have_moved=may_have_moved)
        if change.reshapes:
            self._start_over()
        arrived = {path for path in change.moved if self.disk.store.entry(path) is Entry.FOLDER}
        for folder in sorted(path for path in arrived if paths.parent(path) not in arrived):
            # Its files were never listed, so the rescan could not name them.
            inside = self.disk.tree.files_under(folder, self.disk.boundary(folder)) if self._is_ours(folder) else []
            change.moved.update(inside)
            change.questions.update(question for path in inside for question in questions_about_move(path))
        self._queue_files(sorted(change.moved | self._locating.askers(change.questions) | (changed - self._seen)))
        self._to_check.update(dict.fromkeys(sorted(self._checking.askers(change.questions))))
        self._tell(change.questions)
        told = self._following.tell(News(change.touched, change.moved), self.view)
        self._to_check.update(dict.fromkeys(told))
        return told

    def _readers(self, files: Collection[str]) -> set[Location]:
        return self._checking.askers(TEXT + path for path in files).union(self._following.readers(files))

    def _tell(self, questions: set[str]) -> None:
        for listener in self.listeners:
            listener(questions)

    def _is_ours(self, folder: str) -> bool:
        return self.disk.is_discoverable(folder + "/_")

    def _start_over(self) -> None:
        self._walks.clear()
        self._queue_files([*sorted(self._seen), *self.disk.store.buffers])
        self._to_check.update(dict.fromkeys(self._members))
        self.discover()
        self._tell({ANYTHING})
        self._following.tell(News(reshapes=True), self.view)

    def _queue_files(self, files: Iterable[str]) -> None:
        self._to_locate.update(dict.fromkeys(path for path in files if path.lower().endswith(self._suffixes)))

    def _locate(self, path: str) -> None:
        self._to_locate.pop(path, None)
        self.failures.pop(path, None)
        view, location = self.view(path), None
        is_named = any(paths.is_within(path, place) for place in self.options.named)
        wanted = path in self.disk.store.buffers or is_named or self.disk.is_discoverable(path)
        if wanted and self.disk.store.entry(path) is Entry.FILE and not self.disk.is_template(path, self.options.named):
            self._seen.add(path)
            try:
                location = view.locate(path)
            except Exception as error:
                _log.exception("could not tell which bundle %s is part of", path)
                self.failures[path] = NotChecked(path, "all", *failure(error))
        else:
            self._seen.discard(path)
        self._locating.record(path, view.questions)
        self._assign(path, location)

    def _assign(self, path: str, location: Location | None) -> None:
        before = self._owners.pop(path, None)
        if location:
            self._owners[path] = location
            if location not in self._members:
                self._to_check[location] = None
            self._members[location].add(path)
        if before and before != location:
            self._members[before].discard(path)
            if not self._members[before]:
                del self._members[before]
                self._to_check.pop(before, None)
                self._loaded.pop(before, None)
                self._checking.record(before, set())
                self._following.record(before, set())
                self.disk.store.errands.forget(before.path)
                self._reports.replace(before, None)

    def _check(self, location: Location, on_findings: Callable[[], None] | None = None) -> Analysis:
        from specloom.workspace.analysis import analyse  # A run that keeps all its results needs no reader or rule.

        self._to_check.pop(location, None)
        view = self.view(location.path)
        analysis = analyse(location, view)
        if not self._following.are_current(view.followed):
            analysis.not_checked.append(NotChecked(location.path, "all", STILL_READING))
        if self.disk.asked is not None:
            self.disk.asked |= view.questions | view.side_questions
        if location in self._members:
            self.checks_run[location] += 1
            self._checking.record(location, view.questions)
            self._following.record(location, view.followed)
            self._reports.replace(location, result := analysis.result(with_symbols=False))
            if on_findings:  # Listing the symbols and freeing the last analysis can wait.
                on_findings()
            self.results[location] = replace(result, symbols=analysis.symbols())
            self._keep_loaded(analysis)
        return analysis

    def _keep_loaded(self, analysis: Analysis) -> None:
        self._loaded[analysis.location] = analysis
        self._loaded.move_to_end(analysis.location)
        if len(self._loaded) > _LOADED_BUNDLES:
            in_use = self.open_locations()
            for location in [each for each in self._loaded if each not in in_use][:-_LOADED_BUNDLES]:
                del self._loaded[location]

    def open_locations(self) -> set[Location]:
        """An open file's own bundle; for a file that has none, such as source code, those that read it."""
        buffers = self.disk.store.buffers
        readers = self._readers([path for path in buffers if path not in self._owners])
        return readers | {self._owners[path] for path in buffers if path in self._owners}
