"""A progress bar in the editor."""

import uuid
from collections.abc import Callable
from concurrent.futures import Future

from lsprotocol import types

from specloom.lsp.connection import Connection


class Progress:
    """Nothing waits for the editor: what is reported before it accepts the bar is dropped."""

    def __init__(self, connection: Connection, title: str, cancel: Callable[[], object] | None = None) -> None:
        self.token: types.ProgressToken = str(uuid.uuid4())
        self.cancel = cancel
        self._connection = connection
        self._title = title
        self._is_shown = self._is_over = False

    def begin(self, given: types.ProgressToken | None = None) -> None:
        if given is None:
            params = types.WorkDoneProgressCreateParams(self.token)
            request = self._connection.send_request(types.WINDOW_WORK_DONE_PROGRESS_CREATE, params)
            request.add_done_callback(self._answered)
        else:
            self.token = given
            self._show()

    def report(self, done: int, total: int, noun: str) -> None:
        share = 100 * done // total if total else 0
        self._send(types.WorkDoneProgressReport(message=f"{done} of {total} {noun}", percentage=share))

    def end(self) -> None:
        self._send(types.WorkDoneProgressEnd())
        self._is_shown, self._is_over = False, True

    def _answered(self, request: Future[object]) -> None:
        if not request.cancelled() and not request.exception():
            self._show()

    def _show(self) -> None:
        self._is_shown = True
        self._send(types.WorkDoneProgressBegin(self._title, cancellable=bool(self.cancel), percentage=0))
        if self._is_over:
            self.end()

    def _send(self, value: object) -> None:
        if self._is_shown:
            self._connection.notify(types.PROGRESS, types.ProgressParams(self.token, value))
