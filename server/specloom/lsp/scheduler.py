"""Decides what the engine does next: open files at once, and the rest in short turns between messages."""

import asyncio
import gc
import logging
import time
from collections.abc import Iterable
from contextlib import suppress
from itertools import islice

from specloom.judge.folder import TOPIC as JUDGE_TOPIC
from specloom.judge.folder import watched_folder
from specloom.lsp.diagnostics import Publisher
from specloom.lsp.errands import ErrandRunner
from specloom.lsp.status import Status
from specloom.lsp.watcher import Coverage, Watcher
from specloom.model import Location
from specloom.text import paths
from specloom.workspace.workspace import Workspace

_log = logging.getLogger(__name__)
_TURN_SECONDS = 0.002
_WAIT_FOR_FIRST_FILE = 0.2  # Editors open a file right after the start, and its findings come before all else.
# Checking a bundle for the first time cannot be interrupted, and takes longer than a keystroke may wait. So a long
# backlog rests while the user is at work, except for a small share of the time, which keeps it from starving.
_LONG_BACKLOG = 20
_AT_WORK_SECONDS = 0.5
_SHARE_WHILE_AT_WORK = 0.02
_CHANGES_A_TURN = 50
_SECONDS_BETWEEN_COVERS = 1.0
_TURNS_OF_A_LARGE_PROJECT = 5_000


class Scheduler:
    def __init__(self, workspace: Workspace, publisher: Publisher, status: Status) -> None:
        self._workspace = workspace
        self._publisher = publisher
        self._status = status
        self._loop = asyncio.get_running_loop()
        self._watcher = Watcher(lambda *changes: self._loop.call_soon_threadsafe(self.changed_on_disk, *changes))
        self._errands = ErrandRunner(workspace, self._is_at_work, self.wake)
        self._turn: asyncio.Handle | None = None
        self._idle = asyncio.Event()
        self._checked = asyncio.Event()  # Idle, but for reading the code.
        self._is_started = self._is_stopped = False
        self._is_indexing = True
        self._waiters = 0
        self._turns_to_freeze: int | None = _TURNS_OF_A_LARGE_PROJECT
        self._at_work_until = self._next_share = 0.0
        self._edited: set[str] = set()
        self._has_news = False
        self._on_disk: dict[str, None] = {}
        self._covered: tuple[int, list[str]] = (-1, [])
        self._covered_at = time.time()

    def start_soon(self) -> None:
        self._loop.call_later(_WAIT_FOR_FIRST_FILE, self._start)

    def stop(self) -> None:
        """From now on, work is done only for a request that still waits for it."""
        self._is_stopped = True

    def wake(self, edited: str | None = None) -> None:
        """The turn comes after every message that is already waiting, so a burst of edits is checked once."""
        self._has_news = True
        self._edited.update([edited] if edited else [])
        self._schedule()

    def give_way(self) -> None:
        """The user is typing or pointing, so more is about to come."""
        self._at_work_until = time.monotonic() + _AT_WORK_SECONDS

    def changed_on_disk(self, changed: Iterable[str], topics: Iterable[str] = ()) -> None:
        self._on_disk.update(dict.fromkeys(sorted(changed)))
        for topic in topics:
            self._workspace.invalidate(topic)
        self.wake()

    async def settled(self, patience: float | None = None, *, with_code: bool = False) -> None:
        """Returns when every bundle is checked, or after that many seconds. Reading the code may take minutes."""
        self._start()
        event = self._idle if with_code else self._checked
        self._waiters += patience is None
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(patience):
                    while not event.is_set():
                        await event.wait()
        finally:
            self._waiters -= patience is None

    async def caught_up_on(self, location: Location) -> None:
        """Returns when a bundle's check waits for nothing that was put off."""
        self._waiters += 1
        try:
            while self._workspace.analysis(location):
                if self._errands.has_work_for(location.path):
                    await self._errands.finished_one()
                elif location in self._workspace.unfinished:
                    self._schedule()
                    await self.settled(with_code=True)
                else:
                    return
        finally:
            self._waiters -= 1

    def _is_at_work(self) -> bool:
        return not self._waiters and time.monotonic() < self._at_work_until

    def _start(self) -> None:
        if not self._is_started:
            self._is_started = True
            self._workspace.discover()
            self._schedule()

    def _schedule(self) -> None:
        self._idle.clear()
        self._checked.clear()
        if self._turn:
            self._turn.cancel()
        # A timer runs after the callbacks that are ready, and so after any message that came during the last turn.
        self._turn = self._loop.call_later(self._rest(), self._take_turn)

    def _rest(self) -> float:
        is_long = self._is_indexing or self._workspace.pending >= _LONG_BACKLOG
        if self._has_news or self._waiters or not is_long:
            return 0
        return max(0, min(self._at_work_until, self._next_share) - time.monotonic())

    def _take_turn(self) -> None:
        self._turn = None
        if self._is_stopped and not self._waiters:
            return
        try:
            self._work()
        except Exception:
            _log.exception("a step of checking failed")
        self._errands.start()
        if not self._is_started:
            return
        is_checked = not (self._workspace.pending or self._on_disk or self._has_news)
        if has_steps := not is_checked or self._workspace.has_steps:
            self._schedule()
        if not has_steps or time.time() - self._covered_at > _SECONDS_BETWEEN_COVERS or self._covered[0] < 0:
            self._cover()
        if has_steps or self._workspace.unfinished:
            self._status.working(is_indexing=self._is_indexing)
        else:
            self._status.idle()
        if is_checked:
            self._is_indexing = False
        if is_checked and not self._errands.is_running:
            self._checked.set()
            if not has_steps:
                self._idle.set()
        self._spare_the_collector()

    def _spare_the_collector(self) -> None:
        """A full pass over what was read of a large project would hold the loop, so that is exempted.

        Only once, since whatever else is alive at that moment is never collected either.
        """
        if self._turns_to_freeze is None:
            return
        if self._workspace.unfinished:
            self._turns_to_freeze -= 1
        elif self._turns_to_freeze <= 0:
            self._turns_to_freeze = None
            gc.collect(1)
            gc.freeze()

    def _work(self) -> None:
        edited: set[str] = set()
        if self._on_disk and not self._edited:
            batch = list(islice(self._on_disk, _CHANGES_A_TURN))
            for path in batch:
                del self._on_disk[path]
            self._workspace.changed_on_disk(batch)
            self._has_news = True
            return
        if self._has_news:
            edited, self._edited, self._has_news = self._edited, set(), False
            self._workspace.check_open_files(self._publisher.publish)
        elif not self._rest():
            self._work_in_background()
        self._publisher.publish()
        self._status.refresh_views(edited)
        if edited:
            self._start()

    def _work_in_background(self) -> None:
        started = time.monotonic()
        while self._workspace.step() and time.monotonic() < started + _TURN_SECONDS:
            pass
        self._next_share = started + (time.monotonic() - started) / _SHARE_WHILE_AT_WORK

    def _cover(self) -> None:
        disk = self._workspace.disk
        since, self._covered_at = self._covered_at, time.time()
        listed = disk.store.folders_listed
        if (len(listed), disk.roots) == self._covered:
            return
        self._covered = len(listed), disk.roots
        trees = frozenset(disk.boundary(root) for root in disk.roots)
        # Configuration and `.git` may stand above a root.
        above = [
            each for root in disk.roots for each in paths.ancestors(root) if paths.is_within(each, disk.boundary(root))
        ]
        self._watcher.cover(Coverage(frozenset([*listed, *above]), trees, {watched_folder(): JUDGE_TOPIC}), since)
