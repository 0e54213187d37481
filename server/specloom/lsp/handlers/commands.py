"""`workspace/executeCommand`."""

from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from specloom import service
from specloom.lsp.handlers import accept, blanks, gates, judge, reports
from specloom.lsp.handlers.request import Request
from specloom.lsp.session import Session

COMMANDS: Mapping[str, Callable[[Session, Request], Awaitable[Any]]] = {
    "specloom.check": reports.check,
    "specloom.trace": reports.trace,
    "specloom.tree": reports.tree,
    **{f"specloom.{name}": partial(gates.run_gate, name) for name in service.GATES},
    "specloom.judge": judge.judge,
    judge.DISMISS: judge.dismiss,
    accept.ACCEPT: accept.accept,
    blanks.SELECT: blanks.select,
}


async def execute_command(session: Session, params: types.ExecuteCommandParams) -> Any:
    if params.command not in COMMANDS:
        raise JsonRpcInvalidParams(f"{params.command} is not a command of specloom")
    arguments = next(iter(params.arguments or ()), None) or {}
    if not isinstance(arguments, dict):
        raise JsonRpcInvalidParams(f'{params.command} takes one object, such as {{"uri": "file:///..."}}')
    return await COMMANDS[params.command](session, Request(arguments, params.work_done_token))
