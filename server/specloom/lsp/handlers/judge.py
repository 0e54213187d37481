"""The commands of the model review. Each runs in a thread on a copy of the workspace, so typing never waits."""

import asyncio
import threading
from typing import Any

from specloom.judge.folder import TOPIC
from specloom.lsp.handlers.gates import gate_request, write_files
from specloom.lsp.handlers.request import Request, progress_bar
from specloom.lsp.session import Session
from specloom.model import UserError

DISMISS = "specloom.dismiss"


async def judge(session: Session, request: Request) -> dict[str, Any]:
    from specloom import judging
    from specloom.lsp.editor_model import editors_own
    from specloom.lsp.verdict_answer import verdict_answer

    asked, copy = gate_request("judge", session, request), session.workspace.snapshot()
    loop, cancel = asyncio.get_running_loop(), threading.Event()
    own = editors_own(session.connection, loop, request.arguments.get("editorModel"))

    def report(done: int, total: int) -> None:
        loop.call_soon_threadsafe(bar.report, done, total, "requests")

    def ask() -> Any:
        try:
            return judging.judge(copy, asked, report, cancel, own)
        finally:  # Answers that came before a failure or a cancellation are kept, so show them.
            loop.call_soon_threadsafe(session.scheduler.changed_on_disk, (), [TOPIC])

    with progress_bar(session, request, "Judging the spec") as bar:
        try:
            result = await asyncio.to_thread(ask)
        finally:
            cancel.set()
    await write_files(session, copy, result.writes)
    return verdict_answer(session, result)


async def dismiss(session: Session, request: Request) -> None:
    from specloom import judging

    finding_id, copy = request.arguments.get("id"), session.workspace.snapshot()
    if not request.path or not isinstance(finding_id, str):
        raise UserError(f'{DISMISS} takes the "uri" of the file that a finding is in, and the finding\'s "id"')
    review = judging.review_of(copy, session.workspace.locations_using(request.path))
    try:
        await write_files(session, copy, await asyncio.to_thread(judging.dismiss, review, [finding_id]))
    finally:
        session.scheduler.changed_on_disk((), [TOPIC])
