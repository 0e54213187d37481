"""JSON-RPC by pygls, with an answer to every request and no pop-up for a failure.

This builds on pygls's plain protocol, as its language server keeps a second, faulty copy of each document.
"""

import inspect
import json
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import TYPE_CHECKING, Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams, JsonRpcInvalidRequest, JsonRpcParseError
from pygls.protocol import JsonRPCProtocol, JsonRPCRequestMessage, JsonRPCResponseMessage, default_converter

from specloom.model import UserError, failure
from specloom.text import worded

if TYPE_CHECKING:
    from cattrs import Converter

_log = logging.getLogger(__name__)


def tolerant_converter() -> "Converter":
    """A later version of the protocol may add values to an enumeration. Such a value is kept as it came."""

    def member(value: object, kind: type[Enum]) -> object:
        return next((each for each in kind if each.value == value), value)

    converter: Converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, type) and issubclass(kind, Enum):
            converter.register_structure_hook(kind, member)
    return converter


class Connection(JsonRPCProtocol):
    # Why requests are turned away, before `initialize` and after `shutdown`.
    refusal: JsonRpcException | None = None

    def get_message_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None,))[0]

    def get_result_type(self, method: str) -> type[Any] | None:
        return types.METHOD_TO_TYPES.get(method, (None, None))[1]

    def on(self, method: str, handler: Callable[[Any], Any]) -> None:
        def guarded(params: object) -> object:
            with _failures_explained(method):
                return handler(params)

        async def guarded_async(params: object) -> object:
            with _failures_explained(method):
                return await handler(params)

        self.fm.add_builtin_feature(method, guarded_async if inspect.iscoroutinefunction(handler) else guarded)

    def receive(self, body: bytes) -> None:
        try:
            data = json.loads(body.decode("utf-8", "replace"))
        except (ValueError, RecursionError):
            self._reject(None, JsonRpcParseError())
            return
        if not isinstance(data, dict) or data.get("jsonrpc") != self.VERSION:
            self._reject(data.get("id") if isinstance(data, dict) else None, JsonRpcInvalidRequest())
            return
        try:
            self.handle_message(self._structured(data))
        except JsonRpcException as error:
            _log.warning("ignored %s: %s", data.get("method", "a response"), error.message)
            if "id" in data and "method" in data:
                self._reject(data["id"], error)

    def show(self, message: str, level: types.MessageType = types.MessageType.Warning) -> None:
        self.notify(types.WINDOW_SHOW_MESSAGE, types.ShowMessageParams(level, message))

    def _serialize_message(self, data: Any) -> dict[str, Any]:
        """A result that is plain JSON already, such as a completion list, is not copied value by value."""
        if isinstance(data, JsonRPCResponseMessage):
            return {"jsonrpc": data.jsonrpc, "id": data.id, "result": data.result}
        return super()._serialize_message(data)

    def _structured(self, data: dict[str, Any]) -> Any:
        method = data.get("method")
        if method == types.INITIALIZE and "id" in data:
            # Left as JSON: preparing the types of all capabilities would add a tenth of a second to each start.
            return JsonRPCRequestMessage(data["id"], method, self.VERSION, data.get("params"))
        if self.refusal and method not in (None, types.EXIT):
            raise self.refusal.with_traceback(None)
        if method and not self.get_message_type(str(method)):
            data["params"] = None
        try:
            return self.structure_message(data)
        except JsonRpcException as error:
            raise JsonRpcInvalidParams(f"The parameters of {method} are not valid") from error

    def _reject(self, request: object, error: JsonRpcException) -> None:
        details = {"code": error.code, "message": error.message}
        self._send_data({"jsonrpc": self.VERSION, "id": request, "error": details})


@contextmanager
def _failures_explained(method: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise JsonRpcException(worded(error.args[0], "editor"), types.LSPErrorCodes.RequestFailed.value) from error
    except JsonRpcException:
        raise
    except Exception as error:
        _log.exception("%s failed", method)
        raise JsonRpcException(f"{failure(error).reason}. The server's log has the details.") from error
