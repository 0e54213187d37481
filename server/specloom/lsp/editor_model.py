"""The editor's own language model, which the server reaches by asking the editor."""

import asyncio
from dataclasses import dataclass
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from specloom.judge.errors import FatalError, ServerError
from specloom.judge.models import Choice
from specloom.judge.prompt import LARGEST_REPLY, Prompt
from specloom.judge.replies import name_of
from specloom.lsp.client import dig
from specloom.lsp.connection import Connection
from specloom.text import one_line

ASK_MODEL = "specloom/askModel"


def editors_own(connection: Connection, loop: asyncio.AbstractEventLoop, offer: object) -> Choice | None:
    if not isinstance(offer, dict):
        return None
    room = tokens if isinstance(tokens := offer.get("maxInputTokens"), int) and tokens > 0 else 0
    return Choice(lambda limits: _EditorModel(connection, loop, limits.timeout), name_of(offer.get("name")), room=room)


@dataclass(frozen=True)
class _EditorModel:
    connection: Connection
    loop: asyncio.AbstractEventLoop  # The server's. The judge has another, in its own thread.
    timeout: float

    async def close(self) -> None:
        """The connection outlives the run."""

    async def ask(self, prompt: Prompt) -> str:
        try:
            async with asyncio.timeout(self.timeout):
                answer = await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(self._send(prompt), self.loop))
        except TimeoutError:
            raise ServerError(f"The model timed out after {self.timeout:g} s. Raise specloom.llm.timeout") from None
        except JsonRpcException as error:
            raise FatalError(one_line(error.message)) from None
        text = dig(answer, "text") if isinstance(answer, dict) else getattr(answer, "text", None)
        if not isinstance(text, str) or len(text) > LARGEST_REPLY:
            raise FatalError(f'The editor\'s answer to {ASK_MODEL} has no "text" of a usable size')
        return text

    async def _send(self, prompt: Prompt) -> object:
        request = str(uuid4())
        try:
            # Shielded, as pygls fails on a response to a request that it holds as cancelled.
            sent = self.connection.send_request_async(ASK_MODEL, {"prompt": prompt.whole}, request)
            sent.add_done_callback(lambda done: done.cancelled() or done.exception())
            return await asyncio.shield(sent)
        except asyncio.CancelledError:
            self.connection.notify(types.CANCEL_REQUEST, types.CancelParams(request))
            raise
