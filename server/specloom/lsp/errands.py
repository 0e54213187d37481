"""Does the work that checks put off, such as reading git's history, in a thread that rests while the user types."""

import asyncio
import time
from collections.abc import Callable

from specloom.workspace.errands import Errand, topic_of
from specloom.workspace.workspace import Workspace

_REST_SECONDS = 0.05
_ERRANDS_A_COPY = 50  # They share what they read of the disk.


class ErrandRunner:
    def __init__(self, workspace: Workspace, is_at_work: Callable[[], bool], wake: Callable[[], None]) -> None:
        self._workspace = workspace
        self._errands = workspace.disk.store.errands
        self._errands.are_put_off = True
        self._is_at_work = is_at_work
        self._wake = wake
        self._task: asyncio.Task[None] | None = None
        self._finished = asyncio.Event()
        self._awaited: set[str] = set()

    @property
    def is_running(self) -> bool:
        return self._task is not None

    def start(self) -> None:
        if self._errands.due and not self._task:
            self._task = asyncio.create_task(self._run())

    def has_work_for(self, bundle: str) -> bool:
        has_work = any(path == bundle for path, _ in self._errands.due)
        (self._awaited.add if has_work else self._awaited.discard)(bundle)
        return has_work

    async def finished_one(self) -> None:
        self.start()
        self._finished.clear()
        await self._finished.wait()

    async def _run(self) -> None:
        try:
            while self._errands.due:
                while self._is_at_work():
                    await asyncio.sleep(_REST_SECONDS)
                await self._run_some()
        finally:
            self._task = None
            self._wake()

    async def _run_some(self) -> None:
        workspace, copy = self._workspace, self._workspace.snapshot()
        first = self._awaited | {each.path for each in workspace.open_locations()}
        due = self._errands.due
        for slot in [each for each in due if each[0] in first] or list(due)[:_ERRANDS_A_COPY]:
            if errand := due.get(slot):
                last = self._errands.done.get(slot, (None, None))[1]
                result = await asyncio.to_thread(self._attempt, errand, copy, self._errands.last(errand))
                self._errands.finish(errand, result)
                if result is not last and (result or last):
                    workspace.invalidate(topic_of(slot))
                    self._wake()
                self._finished.set()

    def _attempt(self, errand: Errand, copy: Workspace, last: object) -> object:
        self._pause()
        try:
            return errand.work(copy.view(errand.slot[0]), last, self._pause)
        except Exception as error:
            return error

    def _pause(self) -> None:
        while self._is_at_work():
            time.sleep(_REST_SECONDS)
