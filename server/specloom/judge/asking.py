"""Puts many requests to a model, a few at a time, and hands over each reply as it comes."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Event

from specloom.judge.docket import Request
from specloom.judge.errors import AskError, BadReplyError, FatalError, ServerError, TooLongError
from specloom.judge.prompt import Model

_FAILURES_IN_A_ROW = 3
_CANCEL_POLL = 0.05  # Seconds.


@dataclass
class Asking:
    requests: Sequence[Request]
    take: Callable[[Request, str], object]  # It may raise BadReplyError or FatalError.
    progress: Callable[[int, int], object]
    failures: dict[str, str] = field(default_factory=dict)  # By the request's ID.
    sent: int = 0
    stopped: str = ""  # Why the rest were not asked.
    is_cancelled: bool = False
    context: int | None = None  # The tokens that the model reads, if a request was too long and its server told.
    _done: int = 0
    _server_failures: int = 0

    def run(self, open_model: Callable[[], Model], jobs: int, cancel: Event) -> None:
        """Blocks until all are asked, `cancel` is set or the user interrupts."""
        self.progress(0, len(self.requests))
        try:
            asyncio.run(self._run(open_model(), jobs, cancel))
        except FatalError as error:
            self.stopped = str(error)
        except KeyboardInterrupt:
            self.is_cancelled = True

    async def _run(self, model: Model, jobs: int, cancel: Event) -> None:
        work = asyncio.create_task(self._ask_all(model, jobs))
        try:
            while not work.done() and not cancel.is_set():
                await asyncio.wait([work], timeout=_CANCEL_POLL)
            self.is_cancelled = not work.done()
            if work.done():
                work.result()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            await model.close()

    async def _ask_all(self, model: Model, jobs: int) -> None:
        waiting = deque(self.requests)

        async def work() -> None:
            while waiting and not self.stopped:
                await self._ask(model, waiting.popleft())

        # The first goes alone, so that a wrong key or a refused format costs one request.
        await self._ask(model, waiting.popleft())
        await asyncio.gather(*(work() for _ in range(min(jobs, len(waiting)))))

    async def _ask(self, model: Model, request: Request) -> None:
        self.sent += 1
        try:
            await self._answer(model, request)
            self._server_failures = 0
        except AskError as error:
            self.failures[request.id] = str(error)
            self.context = error.context or self.context if isinstance(error, TooLongError) else self.context
            self._server_failures = self._server_failures + 1 if isinstance(error, ServerError) else 0
            if isinstance(error, FatalError) or self._server_failures >= _FAILURES_IN_A_ROW:
                self.stopped = self.stopped or str(error)
        self._done += 1
        self.progress(self._done, len(self.requests))

    async def _answer(self, model: Model, request: Request) -> None:
        """A model whose reply is bad is told what to correct, once."""
        try:
            self.take(request, await model.ask(request.prompt))
            return
        except BadReplyError as error:
            correction = f"Your earlier reply to this request was refused. {error}.\n\nRequest: {request.id}"
        try:
            self.take(request, await model.ask(request.content.prompt.followed_by(correction)))
        except BadReplyError as error:
            raise ServerError(f"The model gave two bad replies, so try another. What it was told: {error}") from None
