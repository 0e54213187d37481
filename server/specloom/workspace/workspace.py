"""Keeps every bundle's findings current, doing only the work that a change calls for.

Changes only mark work as due. `step` does one small unit of it, open files first, so a server can answer between units.
"""

from collections import Counter, OrderedDict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from specloom.model import Analysis, Finding, Location, NotChecked, Options
from specloom.model.project import STILL_READING, News
from specloom.text import Source, paths
from specloom.workspace.config import CONFIG_NAMES
from specloom.workspace.dependencies import ANYTHING, TEXT, TOPIC, WHOLE, Dependencies
from specloom.workspace.disk_state import DiskState
from specloom.workspace.errands import topic_of
from specloom.workspace.following import Following
from specloom.workspace.membership import Membership, Turnover
from specloom.workspace.reports import Reports
from specloom.workspace.view import View

_RESHAPING = (*CONFIG_NAMES, ".gitignore")
_LOADED_BUNDLES = 16  # Besides those with an open file.


class Workspace:
    def __init__(self, roots: Sequence[str], options: Options | None = None, disk: DiskState | None = None) -> None:
        self.options = options or Options()
        self.disk = disk or DiskState(roots)
        self._reports = Reports()
        self.results = self._reports.results
        self._membership = Membership(self.disk)
        self.failures = self._membership.failures
        self.checks_run: Counter[Location] = Counter()
        self.listeners: list[Callable[[set[str]], None]] = []  # Told the questions whose answers may have changed.
        self._checking: Dependencies[Location] = Dependencies()
        self._loaded: OrderedDict[Location, Analysis] = OrderedDict()
        self._following = Following(self.disk)
        self._to_check: dict[Location, None] = {}

    # Changes

    def discover(self, *places: str) -> None:
        """Queues a search of some files and folders, or of all roots."""
        self._membership.search(places or self.disk.roots)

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
        self._membership.queue([path])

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
        return self._membership.pending + len(self._to_check)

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
            if path in self._membership.due:
                self._follow(self._membership.locate(path, self.options))
        for location in sorted(self.open_locations() & self._to_check.keys()):
            self._check(location, on_findings)

    def step(self) -> bool:
        """Does one unit of work, and says whether there was any."""
        if self._membership.pending:
            self._follow(self._membership.step(self.options))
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
        while self._membership.pending:
            self.step()
        return sorted(self._membership.members)

    def location_of(self, path: str) -> Location | None:
        """The bundle that a file is part of."""
        if self._membership.is_unplaced(path):
            self._follow(self._membership.locate(path, self.options))
        return self._membership.owners.get(path)

    def has_specs(self, place: str) -> bool:
        """Whether a file, or any file found so far in a folder, is part of a bundle."""
        owners = self._membership.owners
        return place in owners or any(paths.is_within(path, place) for path in owners)

    def locations_using(self, path: str) -> list[Location]:
        """A file's own bundle, then the others that read it or report on it, as far as they have been checked."""
        own = self.location_of(path)
        others = (self._readers([path]) | self._reports.on(path)) - {own}
        return [*([own] if own else []), *sorted(others)]

    def open_locations(self) -> set[Location]:
        """An open file's own bundle; for a file that has none, such as source code, those that read it."""
        buffers, owners = self.disk.store.buffers, self._membership.owners
        readers = self._readers([path for path in buffers if path not in owners])
        return readers | {owners[path] for path in buffers if path in owners}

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
        self._membership.note(change, changed)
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

    def _start_over(self) -> None:
        self._membership.start_over()
        self._to_check.update(dict.fromkeys(self._membership.members))
        self._tell({ANYTHING})
        self._following.tell(News(reshapes=True), self.view)

    def _follow(self, turnover: Turnover) -> None:
        if turnover.came:
            self._to_check[turnover.came] = None
        if went := turnover.went:
            self._to_check.pop(went, None)
            self._loaded.pop(went, None)
            self._checking.record(went, set())
            self._following.record(went, set())
            self.disk.store.errands.forget(went.path)
            self._reports.replace(went, None)

    def _check(self, location: Location, on_findings: Callable[[], None] | None = None) -> Analysis:
        from specloom.workspace.analysis import analyse  # A run that keeps all its results needs no reader or rule.

        self._to_check.pop(location, None)
        view = self.view(location.path)
        analysis = analyse(location, view)
        if not self._following.are_current(view.followed):
            analysis.not_checked.append(NotChecked(location.path, "all", STILL_READING))
        if self.disk.asked is not None:
            self.disk.asked |= view.questions | view.side_questions
        if location in self._membership.members:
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
