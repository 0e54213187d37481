"""Underlines what a gate rejects and a plain check does not report, for as long as the gate still rejects it.

A change that bears on a verdict takes its underlines away at once. The gate runs again when the typing has stopped.
"""

import asyncio
import logging
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from specloom import service
from specloom.gates.base import GateRequest, GateResult
from specloom.lsp.diagnostics import Publisher
from specloom.model import UserError
from specloom.text import Source
from specloom.workspace.dependencies import ANYTHING, TEXT, WHOLE
from specloom.workspace.workspace import Workspace

_log = logging.getLogger(__name__)
_QUIET_SECONDS = 0.4


@dataclass
class Run:
    """One run of a gate, on a copy of the workspace."""

    name: str
    request: GateRequest
    copy: Workspace
    missed: set[str] = field(default_factory=set)  # The questions whose answers have changed since the copy.

    async def result(self) -> GateResult:
        return await asyncio.to_thread(service.run_gate, self.name, self.copy, self.request)


@dataclass
class _Verdict:
    name: str
    request: GateRequest
    questions: set[str]  # What it rests on.
    texts: Mapping[str, Source | None]  # Documents, and open or rejected files, as the gate saw them, by question.
    renewal: asyncio.Task[None] | None = None
    due_at: float | None = None  # When to run the gate again, once it is outdated.


class Rejections:
    def __init__(self, workspace: Workspace, publisher: Publisher, wake: Callable[[], None]) -> None:
        self._workspace = workspace
        self._publisher = publisher
        self._wake = wake
        self._verdicts: dict[Hashable, _Verdict] = {}
        workspace.listeners.append(self._note_change)

    @contextmanager
    def run(self, name: str, request: GateRequest) -> Iterator[Run]:
        run = Run(name, request, self._workspace.snapshot())
        run.copy.disk.asked = {ANYTHING}
        self._workspace.listeners.append(listener := run.missed.update)
        try:
            yield run
        finally:
            self._workspace.listeners.remove(listener)

    def follow(self, run: Run, result: GateResult) -> None:
        """Takes the place of the last verdict on the same thing."""
        key = run.name, result.extra.get("group"), tuple(each.path for each in result.results)
        self._forget(key)
        files = {each.span.path for each in result.rejected}
        live = {(each.span, each.rule) for path in files for each in self._workspace.findings_in(path)}
        if not result.rejected or (not run.missed and all((each.span, each.rule) in live for each in result.rejected)):
            return
        questions = {*(run.copy.disk.asked or ()), *(TEXT + path for path in files)}
        documents = (each.removeprefix(WHOLE) for each in questions if each.startswith(WHOLE))
        texts = {TEXT + path: run.copy.read(path) for path in {*files, *documents, *run.copy.disk.store.buffers}}
        self._verdicts[key] = _Verdict(run.name, replace(run.request, save=False, override=None), questions, texts)
        for folder in run.copy.disk.store.folders_listed:
            self._workspace.disk.store.listing(folder)  # So that it is watched.
        if run.missed.isdisjoint(questions):
            self._publisher.show_rejected(key, run.name, [each.without_fixes() for each in result.rejected])
        self._note_change(run.missed)
        self._wake()

    def _forget(self, key: Hashable) -> None:
        if verdict := self._verdicts.pop(key, None):
            if verdict.renewal and verdict.renewal is not asyncio.current_task():
                verdict.renewal.cancel()
            self._publisher.hide_rejected(key)
            self._wake()

    def _note_change(self, questions: set[str]) -> None:
        for key, verdict in self._verdicts.items():
            if changed := questions & verdict.questions:
                if not all(self._is_as_seen(each, verdict) for each in changed):
                    self._publisher.hide_rejected(key)
                verdict.due_at = asyncio.get_running_loop().time() + _QUIET_SECONDS
                verdict.renewal = verdict.renewal or asyncio.create_task(self._renew(key, verdict))

    def _is_as_seen(self, question: str, verdict: _Verdict) -> bool:
        """Opening, saving or closing a file need not make its underlines blink."""
        seen = verdict.texts.get(question)
        return bool(seen and (now := self._workspace.read(seen.path)) and now.text == seen.text)

    async def _renew(self, key: Hashable, verdict: _Verdict) -> None:
        while verdict.due_at is not None:
            if (wait := verdict.due_at - asyncio.get_running_loop().time()) > 0:
                await asyncio.sleep(wait)
                continue
            verdict.due_at = None
            with self.run(verdict.name, verdict.request) as run:
                try:
                    result = await run.result()
                except Exception as error:  # Half-typed text may give no verdict. The next change tries again.
                    if not isinstance(error, UserError):
                        _log.exception("running %s again failed", verdict.name)
                    verdict.questions |= run.copy.disk.asked or set()
                    self._publisher.hide_rejected(key)
                    self._wake()
                else:
                    self._forget(key)
                    self.follow(run, result)
                    return
        verdict.renewal = None
