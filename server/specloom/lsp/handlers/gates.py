"""The commands that give a verdict. Each runs in a thread on a copy of the workspace, so typing never waits."""

import asyncio
from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from specloom import service
from specloom.gates.base import GateRequest, GateResult
from specloom.ide.small_edits import edits_between
from specloom.lsp.handlers.reports import report_base
from specloom.lsp.handlers.request import Request, progress_bar
from specloom.lsp.session import Session
from specloom.model import UserError
from specloom.text import Source, paths
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save

_SHARED_ARGUMENTS = ("uri", "strict", "save", "override")


async def run_gate(name: str, session: Session, request: Request) -> dict[str, Any]:
    asked, copy = gate_request(name, session, request), session.workspace.snapshot()
    with progress_bar(session, request, f"specloom {name}"):
        result = await asyncio.to_thread(service.run_gate, name, copy, asked)
    await write_files(session, copy, result.writes)
    return gate_answer(result)


def gate_request(name: str, session: Session, request: Request) -> GateRequest:
    arguments, roots = request.arguments, session.workspace.disk.roots
    if not (target := request.path or (roots[0] if roots and name == "arch" else None)):
        raise UserError(f"specloom {name} needs a file to start from. Open one of the spec's documents and try again.")
    return GateRequest(
        target,
        report_base(session, target),
        strict=arguments.get("strict") is True,
        save=arguments.get("save") is True,
        override=None if arguments.get("override") is None else str(arguments["override"]),
        surface="editor",
        extra={key: value for key, value in arguments.items() if key not in _SHARED_ARGUMENTS},
    )


def gate_answer(result: GateResult) -> dict[str, Any]:
    return {"verdict": result.verdict or None, "blocked": result.blocked, "report": result.report}


async def write_files(session: Session, copy: Workspace, writes: Sequence[Source]) -> None:
    for source in writes:
        name, buffer = paths.name(source.path), session.documents.open.get(source.path)
        seen = copy.disk.store.buffers.get(source.path)
        if buffer and seen and seen.text != buffer.source.text:
            raise UserError(f"Did not write {name}: it was edited while the check ran. Run the command again.")
        if not buffer or not session.abilities.applies_edits:
            save(session.workspace, source)
            session.scheduler.wake()
        elif edits := edits_between(buffer.source, source):
            params = types.ApplyWorkspaceEditParams(session.documents.workspace_edit(edits), f"specloom: {name}")
            answer = await session.connection.send_request_async(types.WORKSPACE_APPLY_EDIT, params)
            if not answer.applied:
                raise UserError(f"The editor did not apply the change to {name}. Close that file and try again.")
