"""One run of the judge over some bundles: what to ask, asking it, and what came of it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from threading import Event

from specloom.judge.cache import Answer, answer_key, read_answer, write_answer
from specloom.judge.endpoint import Endpoint, Limits
from specloom.judge.findings import evidence_for
from specloom.judge.folder import cache_folder, write_stamp
from specloom.judge.question import Question
from specloom.model import Basis, Location, Result, Unchecked

Progress = Callable[[int, int], object]
Agenda = Mapping[str, Sequence[Question | Unchecked]]


@dataclass
class Tally:
    model: str
    questions: int
    cached: int = 0  # Answered before this run.
    sent: int = 0
    unanswered: int = 0
    dropped: int = 0  # Findings whose quotes are not in the files.
    failures: Counter[str] = field(default_factory=Counter)
    stopped: str = ""
    is_cancelled: bool = False

    @property
    def error(self) -> str:
        """Why the run did not do its job, if it did not."""
        has_nothing = self.failures and self.questions in (self.unanswered, self.failures.total())
        return self.stopped or (self.failures.most_common(1)[0][0] if has_nothing else "")


class Review:
    def __init__(
        self,
        locations: Sequence[Location],
        model: str,
        rules: Collection[str],
        agenda: Callable[[Location], Agenda],
        result: Callable[[Location], Result],
    ) -> None:
        self.model = model
        self._locations, self._rules, self._result = locations, rules, result
        self.questions: dict[str, Question] = {}  # By key, so that the same one is asked once.
        self._bundles: dict[str, set[str]] = defaultdict(set)
        self._stamped: set[str] = set()
        for location in locations:
            for question in self._questions(agenda(location)):
                self.questions.setdefault(question.key, question)
                self._bundles[question.key].add(location.path)

    def due(self, refresh: bool = False) -> list[Question]:
        return [question for question in self.questions.values() if refresh or self.answer(question) is None]

    def answer(self, question: Question) -> Answer | None:
        return read_answer(answer_key(self.model, question))

    def ask(
        self, endpoint: Endpoint, limits: Limits, progress: Progress, cancel: Event, *, refresh: bool = False
    ) -> Tally:
        due = self.due(refresh)
        tally = Tally(self.model, len(self.questions), cached=len(self.questions) - len(due))
        if due:
            from specloom.judge.asking import Asking

            asking = Asking(due, self._keep, progress)
            asking.run(endpoint, self.model, limits, cancel)
            tally.sent, tally.failures = asking.sent, Counter(asking.failures.values())
            tally.stopped, tally.is_cancelled = asking.stopped, asking.is_cancelled
        self._conclude(tally)
        return tally

    def results(self) -> list[Result]:
        """Of the rules of judgement alone."""
        results = map(self._result, self._locations)
        return [
            replace(
                each,
                findings=tuple(one for one in each.findings if one.basis is Basis.MODEL and one.rule in self._rules),
                not_checked=tuple(one for one in each.not_checked if one.rule in (*self._rules, "all")),
            )
            for each in results
        ]

    def _questions(self, agenda: Agenda) -> Iterator[Question]:
        for rule, entries in agenda.items():
            yield from (each for each in entries if isinstance(each, Question) and rule in self._rules)

    def _keep(self, question: Question, answer: Answer) -> None:
        from specloom.judge.client import FatalError

        try:
            write_answer(answer_key(self.model, question), self.model, question.rule, answer)
            # Now, and not only at the end, so that the answers show even if the run is killed.
            for bundle in self._bundles[question.key] - self._stamped:
                write_stamp(bundle, self.model)
                self._stamped.add(bundle)
        except OSError as error:
            advice = "Make it writable, or set XDG_CACHE_HOME"
            raise FatalError(f"Could not save an answer in {cache_folder()}: {error.strerror}. {advice}") from None

    def _conclude(self, tally: Tally) -> None:
        answered, waiting = set(), set()
        for key, question in self.questions.items():
            if (answer := self.answer(question)) is None:
                tally.unanswered += 1
                waiting |= self._bundles[key]
            else:
                tally.dropped += sum(evidence_for(claim, question) is None for claim in answer)
                answered |= self._bundles[key]
        # A model that answered nothing, such as a mistyped one, must not displace the last that did.
        for bundle in {location.path for location in self._locations} - (waiting - answered):
            with suppress(OSError):  # The bundle then stays not checked.
                write_stamp(bundle, self.model)
