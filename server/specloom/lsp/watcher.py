"""Notices changes on disk, whether or not the editor watches files.

It covers the folders that the engine has looked at, so `node_modules` costs nothing and a plan outside the roots is
covered too. It runs in a thread of its own, and touches no state of the engine.
"""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from specloom.git.folders import git_folders, moves_a_revision
from specloom.lsp import poller
from specloom.text import paths

_log = logging.getLogger(__name__)
_STEP_MS = 40
_LONGEST_BATCH_MS = 400
_CLOCK_SLACK = 0.05  # File times come from a coarser clock than ours.
_RETRY_SECONDS = 0.2
_FAILURES_BEFORE_POLLING = 3
# inotify pays for each folder of a tree. The other systems watch a tree at no cost, and pay for each path.
_WATCH_TREES = sys.platform != "linux"

_Stream = Generator[set[str], None, None]


@dataclass(frozen=True)
class Coverage:
    folders: frozenset[str]
    trees: frozenset[str]  # The workspace's own folders.
    topics: Mapping[str, str]  # Folders whose changes mean a topic of the engine, not a file.

    @cached_property
    def routes(self) -> frozenset[str]:
        """The folders, and all that lead to them."""
        return frozenset(each for end in (*self.folders, *self.topics) for each in (end, *paths.ancestors(end)))


class Watcher:
    def __init__(self, report: Callable[[set[str], set[str]], object]) -> None:
        """`report` is called from the watcher's thread, with the changed paths and topics."""
        self._report = report
        self._lock = threading.Lock()
        self._asked: tuple[Coverage, float] | None = None
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._streams: list[_Stream] = []
        self._watched: set[str] = set()
        self._git: set[str] = set()
        self._real_trees: dict[str, str] = {}
        self._failures = 0
        self._is_polling = False  # For good, as the system's watches have failed.

    def cover(self, coverage: Coverage, since: float) -> None:
        """Also reports what changed after `since` in folders that were not covered yet."""
        with self._lock:
            self._asked = coverage, min(since, self._asked[1]) if self._asked else since
        if not self._thread.ident:
            self._thread.start()

    def _run(self) -> None:
        coverage, since, is_stale = Coverage(frozenset(), frozenset(), {}), time.time(), False
        while True:
            with self._lock:
                asked, self._asked = self._asked, None
            if asked:
                is_stale = is_stale or not self._covers(asked[0], coverage)
                coverage, since = asked[0], min(since, asked[1])
            started = time.time()
            try:
                changed = self._rewatch(coverage, since) if is_stale else set()
                changed |= self._collect(self._streams)
            except Exception as error:  # A folder went away meanwhile, or the system has no watches left.
                self._fail(error)
                is_stale = True
                continue
            since, self._failures = started - _LONGEST_BATCH_MS / 1000, 0
            # A folder that arrived while the watch was being set up raised no event.
            is_stale = self._forget_replaced(changed, coverage) or (
                is_stale and self._wanted(coverage) != self._watched
            )
            self._announce(changed, coverage)

    def _covers(self, wanted: Coverage, current: Coverage) -> bool:
        """Specs name many folders that do not exist yet. The watch on a folder above sees them arrive."""
        added = wanted.folders - current.folders
        is_same = self._streams and (wanted.trees, wanted.topics) == (current.trees, current.topics)
        return bool(is_same) and all(
            each != (above := _nearest_existing(each)) and above in self._watched for each in added
        )

    def _wanted(self, coverage: Coverage) -> set[str]:
        return {_nearest_existing(folder) for folder in (*coverage.folders, *coverage.topics, *self._git)}

    def _rewatch(self, coverage: Coverage, since: float) -> set[str]:
        """The new watch starts before the old one ends, so that nothing falls between them."""
        self._git = {each for folder in coverage.folders for each in git_folders(folder)}
        wanted = self._wanted(coverage)
        polled = wanted if self._is_polling else poller.without_events(wanted)
        trees = [tree for tree in coverage.trees if _WATCH_TREES and not polled and os.path.isdir(tree)]
        single = [folder for folder in wanted - polled if not any(paths.is_within(folder, tree) for tree in trees)]
        self._real_trees = {paths.real(tree): tree for tree in trees}
        groups = ((trees, True), ([folder for folder in single if os.access(folder, os.R_OK)], False))
        old, self._streams = self._streams, [_events(each, recursive) for each, recursive in groups if each]
        if polled:
            self._streams.append(poller.poll(polled, _STEP_MS / 1000))
        changed = self._collect([*self._streams, *old])
        changed.update(path for folder in wanted - self._watched for path in _changed_since(folder, since))
        self._watched = wanted
        return changed

    def _collect(self, streams: Iterable[_Stream]) -> set[str]:
        changed = {path for stream in streams for path in next(stream)}
        # macOS reports a workspace that was opened through a link by its real path.
        return changed | {
            tree + path[len(real) :]
            for real, tree in self._real_trees.items()
            for path in changed
            if real != tree and paths.is_within(path, real)
        }

    def _forget_replaced(self, changed: set[str], coverage: Coverage) -> bool:
        """A watch ends with its folder, even when another of that name takes its place. Says whether to renew them."""
        folders = (changed & coverage.routes) | (changed & self._git) | set(filter(self._is_new_git_folder, changed))
        if folders:
            self._watched = {each for each in self._watched if folders.isdisjoint((each, *paths.ancestors(each)))}
        return bool(folders)

    def _is_new_git_folder(self, path: str) -> bool:
        return (paths.name(path) == ".git" or paths.parent(path) in self._git) and os.path.isdir(path)

    def _announce(self, changed: set[str], coverage: Coverage) -> None:
        files, topics = set(), set()
        for path in changed:
            folder = paths.parent(path)
            if topic := coverage.topics.get(folder) or coverage.topics.get(path):
                topics.add(topic)
            elif folder in self._git:
                topics.update(["git"] if moves_a_revision(path) else [])
            elif folder in coverage.folders or path in coverage.routes:
                files.add(path)
        if files or topics:
            self._report(files, topics)

    def _fail(self, error: Exception) -> None:
        self._streams, self._watched = [], set()
        self._failures += 1
        if self._failures == _FAILURES_BEFORE_POLLING:
            self._is_polling = True
            _log.warning("cannot watch files (%s), so polling them each second", error)
        time.sleep(_RETRY_SECONDS * min(self._failures, 25))


def _events(folders: list[str], recursive: bool) -> _Stream:
    import watchfiles

    for events in watchfiles.watch(
        *folders,
        watch_filter=None,
        debounce=_LONGEST_BATCH_MS,
        step=_STEP_MS,
        rust_timeout=_STEP_MS,
        yield_on_timeout=True,
        recursive=recursive,
        force_polling=False,
        ignore_permission_denied=False,  # It would also hide that the system has no watches left.
    ):
        # A folder counts as modified whenever a file in it is.
        yield {paths.normal(path) for kind, path in events if kind.name != "modified" or not os.path.isdir(path)}


def _nearest_existing(folder: str) -> str:
    return next((each for each in (folder, *paths.ancestors(folder)) if os.path.isdir(each)), folder)


def _changed_since(folder: str, since: float) -> list[str]:
    """Paths that stand for what happened in a folder while nothing watched it."""

    def is_newer(status: os.stat_result) -> bool:
        # On POSIX, ctime also moves when a file is replaced by an older one.
        return since - _CLOCK_SLACK <= (status.st_mtime if os.name == "nt" else status.st_ctime)

    with suppress(OSError), os.scandir(folder) as entries:
        written = [each.name for each in entries if not each.is_dir() and is_newer(each.stat(follow_symlinks=False))]
        # Naming any entry makes the engine list the folder again, at far less cost than naming the folder.
        return [f"{folder.rstrip('/')}/{name}" for name in written or ["_"] * is_newer(os.stat(folder))]
    return [folder]
