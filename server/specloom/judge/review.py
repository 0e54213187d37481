"""One run of the judge over some bundles: what to ask, asking it, and what came of it."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Event

from specloom.judge.cache import read_reply, write_reply
from specloom.judge.docket import Docket, Request, cache_error
from specloom.judge.endpoint import Limits
from specloom.judge.errors import BadReplyError
from specloom.judge.models import Choice
from specloom.judge.prompt import Sifted
from specloom.judge.reading import Reading
from specloom.judge.replies import parse_reply
from specloom.model import Basis, Location, Result

Progress = Callable[[int, int], object]
UNNAMED = "a language model"
_SMALLEST_CONTEXT = 4000  # Tokens. Below it the instructions leave no room for a bundle.


def _next_context(told: int | None, assumed: int) -> int:
    """What to split to after a server refused a request as too long, or 0 if it told of no context."""
    if not told:
        return 0
    # What should have fitted has more tokens to the byte than we reckon, as Chinese has for many models.
    return told if told < assumed else assumed * 3 // 4


@dataclass
class Tally:
    model: str
    questions: int = 0
    cached: int = 0  # Answered before this run.
    sent: int = 0
    unanswered: int = 0
    dropped: int = 0  # Findings whose quotes are not in the files.
    failures: Counter[str] = field(default_factory=Counter)
    stopped: str = ""
    is_cancelled: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def error(self) -> str:
        """Why the run did not do its job, if it did not."""
        has_nothing = self.failures and self.questions == self.unanswered
        return self.stopped or (self.failures.most_common(1)[0][0] if has_nothing else "")

    def add(self, sifted: Sifted) -> None:
        self.dropped += len(sifted.faults)
        self.notes = list(dict.fromkeys([*self.notes, *sifted.faults, *sifted.notes]))


class Review:
    def __init__(
        self,
        locations: Sequence[Location],
        rules: Collection[str],
        docket: Callable[[Location], Docket],
        result: Callable[[Location], Result],
    ) -> None:
        self.locations, self.docket = locations, docket
        self._rules, self._result = rules, result

    @cached_property
    def dockets(self) -> list[Docket]:
        return list(map(self.docket, self.locations))

    def of(self, bundle: str) -> "Review":
        return Review([each for each in self.locations if each.path == bundle], self._rules, self.docket, self._result)

    def plan(self, limits: Limits, chosen: str = "", *, refresh: bool = False) -> tuple[list[Request], Tally]:
        """The requests that are due, and the tally before any is answered."""
        requests: list[Request] = []
        tally = Tally(chosen or next((each.record.model for each in self.dockets if each.record.model), ""))
        for docket in self.dockets:
            own, answered = docket.requests(limits.room, afresh=refresh or docket.was_judged_by_other_than(chosen))
            requests += own
            tally.cached += answered
            if (parts := sum(isinstance(each.content, Reading) for each in own)) > 1:
                tally.notes.append(
                    f"{docket.name} does not fit {limits.context:,} tokens, and is read in {parts} parts"
                )
            tally.notes += [f"{rule} is not asked of {docket.name}: its tasks do not fit" for rule in docket.left_out]
        tally.questions, tally.unanswered = tally.cached + len(requests), len(requests)
        return requests, tally

    def ask(self, choice: Choice, limits: Limits, progress: Progress, cancel: Event, *, refresh: bool = False) -> Tally:
        from specloom.judge.asking import Asking

        requests, tally = self.plan(limits, choice.setting, refresh=refresh)
        due = [each for each in requests if refresh or not self._recall(each, choice, tally)]
        if not due:
            return tally
        asking = Asking(due, lambda request, text: self._take(request, text, choice, tally), progress)
        asking.run(lambda: choice.open(limits), limits.jobs, cancel)
        tally.sent, tally.failures = asking.sent, Counter(asking.failures.values())
        tally.stopped, tally.is_cancelled = asking.stopped, asking.is_cancelled
        context = _next_context(asking.context, limits.context)
        if context >= _SMALLEST_CONTEXT and not (tally.stopped or tally.is_cancelled):
            again = self.ask(choice, replace(limits, context=context), progress, cancel, refresh=refresh)
            return replace(again, sent=again.sent + tally.sent, dropped=again.dropped + tally.dropped)
        return tally

    def results(self) -> list[Result]:
        """Of the rules of judgement alone."""
        results = map(self._result, self.locations)
        return [
            replace(
                each,
                findings=tuple(one for one in each.findings if one.basis is Basis.MODEL and one.rule in self._rules),
                not_checked=tuple(one for one in each.not_checked if one.rule in (*self._rules, "all")),
            )
            for each in results
        ]

    def _recall(self, request: Request, choice: Choice, tally: Tally) -> bool:
        """The same model may have answered the same text in another checkout."""
        if not choice.setting or not (reply := read_reply(choice.setting, request.content.key)):
            return False
        try:
            tally.add(request.docket.take(request.content, reply, choice.setting))
        except BadReplyError:
            return False
        tally.cached, tally.unanswered = tally.cached + 1, tally.unanswered - 1
        return True

    def _take(self, request: Request, text: str, choice: Choice, tally: Tally) -> None:
        reply = parse_reply(text)
        reply = reply._replace(model=choice.name or reply.model or UNNAMED)
        tally.add(request.docket.take(request.content, reply, choice.setting))
        tally.model, tally.unanswered = reply.model, tally.unanswered - 1
        try:
            if choice.setting:
                write_reply(choice.setting, request.content.key, reply)
        except OSError as error:
            raise cache_error(error) from None
