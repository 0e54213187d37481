"""Tells the editor that results changed, so that it can redraw its tree, lenses and hints."""

import time

from lsprotocol import types

from specloom.lsp.client import Abilities
from specloom.lsp.connection import Connection
from specloom.lsp.progress import Progress
from specloom.model import Location, Result
from specloom.workspace.workspace import Workspace

STATUS = "specloom/status"
_SECONDS_BETWEEN_REPORTS = 0.5


class Status:
    def __init__(self, connection: Connection, workspace: Workspace, abilities: Abilities) -> None:
        self._connection = connection
        self._workspace = workspace
        self._abilities = abilities
        self._told: dict[Location, Result] = {}
        self._told_state: dict[str, int] = {}
        self._drawn: dict[str, Result | None] = {}
        self._next_report = 0.0
        self._bar: Progress | None = None
        self._most_pending = 0

    def working(self, *, is_indexing: bool) -> None:
        """Called between steps. Work that is over quickly shows nothing but its result."""
        now = time.monotonic()
        if now < self._next_report:
            return
        is_first, self._next_report = not self._next_report, now + _SECONDS_BETWEEN_REPORTS
        if is_first and not is_indexing:
            return
        if not self._bar and self._abilities.progress:
            self._bar = Progress(self._connection, "Checking specs")
            self._bar.begin()
        self._most_pending = max(self._most_pending, pending := self._workspace.pending)
        if self._bar:
            self._bar.report(self._most_pending - pending, self._most_pending, "bundles")
        self._tell(indexing=True)

    def idle(self) -> None:
        if self._bar:
            self._bar.end()
        self._bar, self._next_report, self._most_pending = None, 0.0, 0
        self._tell(indexing=False)

    def refresh_views(self, edited: set[str]) -> None:
        """The editor asks again by itself for a file that it edited, but not for the other files of that bundle."""
        workspace, before = self._workspace, self._drawn
        locations = {path: workspace.location_of(path) for path in workspace.disk.store.buffers}
        self._drawn = {path: workspace.results.get(each) if each else None for path, each in locations.items()}
        if any(path not in edited and before.get(path, now) != now for path, now in self._drawn.items()):
            self.redraw()

    def redraw(self) -> None:
        if self._abilities.refreshes_lenses:
            self._connection.send_request(types.WORKSPACE_CODE_LENS_REFRESH)
        if self._abilities.refreshes_hints:
            self._connection.send_request(types.WORKSPACE_INLAY_HINT_REFRESH)

    def _tell(self, *, indexing: bool) -> None:
        results = self._workspace.results
        state = {
            "bundles": sum(result.is_listed for result in results.values()),
            "findings": sum(len(each.findings) for each in results.values())
            + len(self._workspace.disk.configs.problems),
            "indexing": indexing,
        }
        if state != self._told_state or results != self._told:
            self._connection.notify(STATUS, state)
        self._told, self._told_state = dict(results), state
