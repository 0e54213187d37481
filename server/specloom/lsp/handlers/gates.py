"""The commands that give a verdict. Each runs in a thread on a copy of the workspace, so typing never waits."""

from collections.abc import Sequence
from typing import Any

from lsprotocol import types

from specloom.gates.base import GateRequest
from specloom.ide.small_edits import edits_between
from specloom.lsp.handlers.reports import report_base
from specloom.lsp.handlers.request import Request, progress_bar
from specloom.lsp.session import Session
from specloom.model import UserError
from specloom.text import Source, UnreadableError, listing, paths
from specloom.text.disk import Revised, read_source
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save_all

_SHARED_ARGUMENTS = ("uri", "strict", "save", "override")


async def run_gate(name: str, session: Session, request: Request) -> dict[str, Any]:
    from specloom.lsp.verdict_answer import verdict_answer

    with session.rejections.run(name, gate_request(name, session, request)) as run:
        with progress_bar(session, request, f"specloom {name}"):
            result = await run.result()
        await write_files(session, run.copy, result.writes)
        session.rejections.follow(run, result)
    return verdict_answer(session, result)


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


async def write_files(session: Session, copy: Workspace, writes: Sequence[Source]) -> None:
    """An open file is edited in the editor, and any other on the disk. All are checked before the first changes."""
    on_disk, edits = [], []
    for source in writes:
        buffer = session.documents.open.get(source.path)
        if buffer and _was_edited(buffer.source, source, copy):
            name = paths.name(source.path)
            raise UserError(f"Did not write {name}: it was edited while the check ran. Run the command again.")
        if buffer and session.abilities.applies_edits:
            edits += edits_between(buffer.source, source)
        else:
            on_disk.append(_over_saved(buffer.source, source) if buffer else source)
    try:
        save_all(session.workspace, on_disk)
    finally:
        session.scheduler.wake()
    if edits:
        names = listing(dict.fromkeys(paths.name(each.span.path) for each in edits))
        params = types.ApplyWorkspaceEditParams(session.documents.workspace_edit(edits), f"specloom: {names}")
        answer = await session.connection.send_request_async(types.WORKSPACE_APPLY_EDIT, params)
        if not answer.applied:
            raise UserError(f"The editor did not apply the change to {names}. Close that file and try again.")


def _was_edited(buffer: Source, new: Source, copy: Workspace) -> bool:
    if isinstance(new, Revised):  # The file may have been opened since it was read.
        return buffer.lines != (new.before.lines if new.before else [""])
    return buffer.text != copy.disk.store.buffers.get(new.path, buffer).text


def _over_saved(buffer: Source, new: Source) -> Source:
    """Where the disk differs from the editor, nothing tells unsaved typing from someone else's save."""
    if not isinstance(new, Revised):
        return new
    try:
        saved = read_source(new.path)
    except FileNotFoundError:
        return Revised(None, new)
    except UnreadableError as error:
        raise UserError(f"Did not write {paths.name(new.path)}: the file on the disk {error.cause}.") from error
    if saved.lines != buffer.lines:
        raise UserError(f"Did not write {paths.name(new.path)}: it differs from the disk. Save or reload it first.")
    return Revised(saved, Source(new.path, new.text, saved.encoding, saved.bom))
