"""Keeps the answer to one question for each member of a collection, and asks again only of those that change."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, Generic, NoReturn, TypeVar

K = TypeVar("K", bound=Hashable)
_SPARE_SIEVES = 16


class Sieve(Generic[K]):
    def __init__(self, members: Iterable[K], ask: Callable[[K], Any], covers: Callable[[K], bool] | None) -> None:
        self.ask = ask
        self.found: dict[K, Any] = {}  # The answers that are true.
        self.by_answer: dict[Any, set[K]] = {}
        self.due: dict[K, None] = dict.fromkeys(members)
        self.asked_in = 0
        self._covers = covers
        self._answers: frozenset[Any] | None = None

    def changed(self, member: K) -> bool:
        if is_covered := self._covers is None or self._covers(member):
            self.due.pop(member, None)
            self.due[member] = None
        return is_covered

    def removed(self, member: K) -> None:
        self.due.pop(member, None)
        self._record(member, None)

    def sift(self, most: int) -> None:
        """The last to change goes first, as that is where the user is typing."""
        while self.due and most > 0:
            member, _ = self.due.popitem()
            try:
                self._record(member, self.ask(member))
            except BaseException:
                self.due[member] = None
                raise
            most -= 1

    def union(self) -> frozenset[Any]:
        """Of answers that are collections. It is the same object for as long as they stay as they are."""
        if self._answers is None:
            self._answers = frozenset().union(*self.by_answer)
        return self._answers

    def _record(self, member: K, answer: Any) -> None:
        before = self.found.get(member)
        if before == (answer or None):
            return
        self._answers = None
        if before:
            del self.found[member]
            self.by_answer[before].discard(member)
            if not self.by_answer[before]:
                del self.by_answer[before]
        if answer:
            self.found[member] = answer
            self.by_answer.setdefault(answer, set()).add(member)


def _not_asked(member: Hashable) -> NoReturn:
    raise AssertionError("a sieve works only for a check that has asked for it")


class Sieves(Generic[K]):
    """Those of the last few checks, by their questions."""

    def __init__(self) -> None:
        self._sieves: dict[Hashable, Sieve[K]] = {}
        self._round = 0

    def start_round(self) -> None:
        """A few that the last check did not want stay, as a name that is being typed often comes back."""
        spare = [question for question, each in self._sieves.items() if each.asked_in < self._round]
        for question in sorted(spare, key=lambda each: self._sieves[each].asked_in)[:-_SPARE_SIEVES]:
            del self._sieves[question]
        for sieve in self._sieves.values():
            sieve.ask = _not_asked  # The function holds on to its whole check.
        self._round += 1

    def get(
        self,
        question: Hashable,
        ask: Callable[[K], Any],
        members: Callable[[], Iterable[K]],
        covers: Callable[[K], bool] | None = None,
    ) -> Sieve[K]:
        """For one question, every `ask` must give the same answers."""
        if not (sieve := self._sieves.get(question)):
            sieve = self._sieves[question] = Sieve(members(), ask, covers)
        sieve.ask, sieve.asked_in = ask, self._round
        return sieve

    def behind(self) -> Sieve[K] | None:
        """One that the last check wanted, and that has work left."""
        return next((each for each in self._sieves.values() if each.due and each.asked_in == self._round), None)

    def changed(self, member: K) -> bool:
        """Whether any of them covers it."""
        return sum(sieve.changed(member) for sieve in self._sieves.values()) > 0

    def removed(self, member: K) -> None:
        for sieve in self._sieves.values():
            sieve.removed(member)
