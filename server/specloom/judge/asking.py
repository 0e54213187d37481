"""Asks many questions, a few at a time, and hands over each answer as it comes."""

import asyncio
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import Event

from specloom.judge.cache import Answer
from specloom.judge.client import AskError, Client, FatalError, ServerError
from specloom.judge.endpoint import Endpoint, Limits
from specloom.judge.question import Question

_FAILURES_IN_A_ROW = 3
_CANCEL_POLL = 0.05  # Seconds.


@dataclass
class Asking:
    questions: Sequence[Question]
    keep: Callable[[Question, Answer], object]  # It may raise FatalError.
    progress: Callable[[int, int], object]
    failures: dict[str, str] = field(default_factory=dict)  # By the question's key.
    sent: int = 0
    stopped: str = ""  # Why the rest were not asked.
    is_cancelled: bool = False
    _done: int = 0
    _server_failures: int = 0

    def run(self, endpoint: Endpoint, model: str, limits: Limits, cancel: Event) -> None:
        """Blocks until all are asked, `cancel` is set or the user interrupts."""
        self.progress(0, len(self.questions))
        try:
            asyncio.run(self._run(Client(endpoint, model, limits), limits.jobs, cancel))
        except FatalError as error:
            self.stopped = str(error)
        except KeyboardInterrupt:
            self.is_cancelled = True

    async def _run(self, client: Client, jobs: int, cancel: Event) -> None:
        work = asyncio.create_task(self._ask_all(client, jobs))
        try:
            while not work.done() and not cancel.is_set():
                await asyncio.wait([work], timeout=_CANCEL_POLL)
            self.is_cancelled = not work.done()
            if work.done():
                work.result()
        finally:
            work.cancel()
            await asyncio.gather(work, return_exceptions=True)
            await client.close()

    async def _ask_all(self, client: Client, jobs: int) -> None:
        waiting = deque(self.questions)

        async def work() -> None:
            while waiting and not self.stopped:
                await self._ask(client, waiting.popleft())

        # The first goes alone, so that a wrong key or a refused format costs one request.
        await self._ask(client, waiting.popleft())
        await asyncio.gather(*(work() for _ in range(min(jobs, len(waiting)))))

    async def _ask(self, client: Client, question: Question) -> None:
        self.sent += 1
        try:
            self.keep(question, await client.ask(question))
            self._server_failures = 0
        except AskError as error:
            self.failures[question.key] = str(error)
            self._server_failures = self._server_failures + 1 if isinstance(error, ServerError) else 0
            if isinstance(error, FatalError) or self._server_failures >= _FAILURES_IN_A_ROW:
                self.stopped = self.stopped or str(error)
        self._done += 1
        self.progress(self._done, len(self.questions))
