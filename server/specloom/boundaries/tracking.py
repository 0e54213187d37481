"""Keeps the code that one document speaks of read, resolved and grouped, a file at a time."""

from collections.abc import Callable
from typing import Any, NamedTuple

from specloom.boundaries import code_files
from specloom.boundaries.code_files import CodeFiles
from specloom.boundaries.digest import digest
from specloom.boundaries.groups import Groups
from specloom.boundaries.module import Links, Module
from specloom.boundaries.modules import Modules
from specloom.boundaries.plan import Outlook, Plan
from specloom.boundaries.sieve import Sieve, Sieves
from specloom.boundaries.uses import NOWHERE, Spot
from specloom.model import Project
from specloom.model.project import News

GROUPED_AT_ONCE = 200
_SIFTED_A_STEP = 40


class Selection(NamedTuple):
    """Which of a plan's files are read."""

    excluded: tuple[str, ...]  # Patterns from the configuration.
    excluded_from: str  # The folder that they are relative to.
    only: frozenset[str] | None


class Tracker:
    def __init__(self, files: CodeFiles, project: Project, outlook: Outlook, selection: Selection) -> None:
        self.files = files
        self.project = project
        self.plan: Plan | None = None
        self.modules = Modules(files.root)
        self._spot_of: Callable[[str], Spot] = self._spot  # One bound method for all the modules.
        self.groups = Groups(files.root, (), self._spot_of)
        self.texts: Sieves[str] = Sieves()  # Over files that are only searched.
        self._outlook, self._selection = outlook, selection
        self._wanted: set[str] = set()
        self._unread: set[str] = set()
        self._touched: dict[str, None] = {}
        self._due: dict[str, None] = {}  # To be resolved again, or dropped.
        self._ungrouped: dict[str, None] = {}

    @property
    def has_steps(self) -> bool:
        can_read = (self._touched or self._due) and self.files.can_resolve
        return bool(can_read or self._has_new_atlas or self._ungrouped or self._sieve_behind())

    @property
    def is_current(self) -> bool:
        return not (self._touched or self._due or self.has_steps)

    @property
    def is_whole(self) -> bool:
        """Whether every file has been read, though one may since have changed."""
        return self.plan is not None and not self._unread

    @property
    def is_grouped(self) -> bool:
        return not self._ungrouped

    @property
    def _has_new_atlas(self) -> bool:
        return self.files.atlas is not (self.plan and self.plan.atlas)

    def reads(self, path: str) -> bool:
        excluded = self._selection.excluded
        return path in self._wanted and not (excluded and self.project.matches(excluded, path))

    def note(self, news: News, project: Project) -> bool:
        self.project = project
        is_searched = sum(map(self.texts.changed, news.touched)) > 0
        # Before there is a plan, any of them may be the file that the user is typing in.
        touched = [path for path in news.touched if path in self._wanted or not self.plan]
        may_keep = len(touched) == 1 and touched[0] not in self._touched
        self._touched.update(dict.fromkeys(touched))
        # Most typing leaves a file's imports, definitions and remarks as they were.
        known = self.modules.by_path.get(touched[0]) if may_keep else None
        if known and project.derived(known.path, digest) == known.digest:
            del self._touched[touched.pop()]
        return is_searched or self._has_new_atlas or bool(touched and self.plan)

    def step(self, project: Project) -> None:
        self.project = self.files.project = project
        if self._has_new_atlas:
            self._replan(project, is_reselected=False)
        elif sieve := self._sieve_behind():
            sieve.sift(_SIFTED_A_STEP)
        elif self._ungrouped:
            self._group_next()
        else:
            self._read_next(self._touched or self._due)

    def catch_up(self, project: Project, outlook: Outlook, selection: Selection) -> None:
        """As far as a check may. The file that is being typed in does not wait for the others."""
        self.project = project.aside()
        for sieves in (self.modules.sieves, self.groups.sieves, self.texts):
            sieves.start_round()
        is_reselected, self._outlook, self._selection = selection != self._selection, outlook, selection
        if self._has_new_atlas or (self.plan and (is_reselected or self.plan.outlook != outlook)):
            self._replan(project, is_reselected=is_reselected)
        for queue in (self._touched, self._due) if self.files.can_resolve else ():
            if not project.may_put_off or len(queue) <= code_files.PARSED_AT_ONCE:
                while queue:
                    self._read_next(queue)
        if not project.may_put_off or len(self._ungrouped) <= GROUPED_AT_ONCE:
            while self._ungrouped:
                self._group_next()

    def _replan(self, project: Project, *, is_reselected: bool) -> None:
        assert self.files.atlas
        redoes_all, before = is_reselected or self._has_new_atlas, self.plan
        self.plan = plan = Plan(self.files.atlas, self._outlook)
        only = self._selection.only
        wanted = set(plan.files()) if only is None else set(only.intersection(plan.files()))
        added, dropped = wanted - self._wanted, self._wanted - wanted
        self._due.update(dict.fromkeys([*(wanted if redoes_all else added), *dropped]))
        if len(added) <= code_files.PARSED_AT_ONCE:  # Such as a file that the user has just made.
            self._touched.update(dict.fromkeys(added))
        self._wanted = wanted
        self._unread |= added
        if before and plan.cuts <= self.groups.cuts and plan.divided == before.divided:
            self.groups.rename()
        else:
            self.groups = Groups(self.files.root, plan.cuts, self._spot_of)
            self._ungrouped = dict.fromkeys(reversed(self.modules.paths))
        self.files.expect(added, project)

    def _read_next(self, queue: dict[str, None]) -> None:
        path, _ = queue.popitem()
        try:
            module, before = self._module(path), self.modules.by_path.get(path)
        except BaseException:
            queue[path] = None
            raise
        if (module and (module.digest, module.links)) != (before and (before.digest, before.links)):
            self.modules.put(path, module)
            self.groups.put(path, module)
        self._unread.discard(path)
        self._due.pop(path, None)

    def _module(self, path: str) -> Module | None:
        assert self.plan
        if not self.reads(path) or not self.project.exists(path) or (read := self.files.digest(path)).generated:
            return None
        return Module(path, read, Links.of(path, read, self.plan.atlas.resolvers), self._spot_of)

    def _group_next(self) -> None:
        path, _ = self._ungrouped.popitem()
        self.groups.put(path, self.modules.by_path.get(path))

    def _sieve_behind(self) -> Sieve[Any] | None:
        return self.groups.sieves.behind() or self.modules.sieves.behind() or self.texts.behind()

    def _spot(self, path: str) -> Spot:
        return self.plan.placement.spot(path) if self.plan else NOWHERE
