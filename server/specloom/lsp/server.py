"""The language server's life: start, `initialize`, `shutdown` and `exit`."""

import asyncio
import gc
import logging
import sys
from functools import partial
from typing import NoReturn, cast

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidRequest, JsonRpcServerNotInitialized
from pygls.io_ import StdoutWriter
from pygls.server import JsonRPCServer

from specloom import __version__
from specloom.lsp.client import dig
from specloom.lsp.connection import Connection, tolerant_converter
from specloom.lsp.handlers import HANDLERS, capabilities
from specloom.lsp.lifetime import leave, leave_with
from specloom.lsp.session import Session
from specloom.lsp.transport import Inbox, claim_stdio
from specloom.model import Options

# A check makes thousands of short-lived objects. Collecting less often lets them die without being looked at.
_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
# What is read of a large project all survives, and a pass over much of it holds the event loop.
_COLLECTIONS_BETWEEN_WIDER_ONES = 3, 30
# How long the thread that reads stdin, or the event loop, waits for a busy thread.
_SWITCH_SECONDS = 0.001


class Server(JsonRPCServer):
    def __init__(self, defaults: Options) -> None:
        super().__init__(Connection, tolerant_converter)
        self._defaults = defaults
        self._session: Session | None = None
        self._exit_code = 1
        self._connection = cast(Connection, self.protocol)
        self._connection.refusal = JsonRpcServerNotInitialized()
        self._connection.on(types.INITIALIZE, self._initialize)
        self._connection.on(types.SHUTDOWN, self._shut_down)
        self._connection.on(types.EXIT, lambda _: leave(self._exit_code))

    def report_server_error(self, error: Exception, source: object) -> None:
        """The connection has already answered and logged it."""

    async def run(self) -> None:
        stdin, stdout = claim_stdio()
        self._connection.set_writer(StdoutWriter(stdout))
        closed = asyncio.Event()
        Inbox(stdin, self._connection.receive, closed.set)
        await closed.wait()
        leave(self._exit_code)

    def _initialize(self, params: object) -> dict[str, object]:
        if self._session:
            raise JsonRpcInvalidRequest("The server is already initialized")
        self._session = Session(self._connection, params, self._defaults)
        for method, handler in HANDLERS.items():
            self._connection.on(method, partial(handler, self._session))
        self._connection.refusal = None
        leave_with(dig(params, "processId"))
        gc.freeze()  # Modules live for ever, so no collection needs to look at them.
        gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS, *_COLLECTIONS_BETWEEN_WIDER_ONES)
        gc.enable()
        return {
            "capabilities": capabilities(self._session.abilities),
            "serverInfo": {"name": "specloom", "version": __version__},
        }

    def _shut_down(self, _params: None) -> None:
        self._connection.refusal = JsonRpcInvalidRequest("The server is shutting down")
        self._exit_code = 0
        if self._session:
            self._session.scheduler.stop()


def serve(defaults: Options) -> NoReturn:
    logging.basicConfig(stream=sys.stderr, level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    # pygls logs whole messages, which may hold the user's API key.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        asyncio.run(Server(defaults).run())
    except KeyboardInterrupt:
        leave(130)
    leave(1)
