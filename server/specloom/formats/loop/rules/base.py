"""What a loop plan's rules share."""

from collections import defaultdict
from collections.abc import Sequence

from specloom.formats.loop.facts import LoopPlan, PlanTask, Rigor
from specloom.matching.index import index_of
from specloom.matching.terms import terms
from specloom.model import Unchecked
from specloom.rules.registry import Condition
from specloom.text import shorten


def ready(tier: Rigor = Rigor.MINIMAL, *, needs_tasks: bool = True) -> Condition:
    """The condition of a rule that runs from a tier upwards, once the plan has its tasks."""

    def condition(plan: LoopPlan) -> bool | Unchecked:
        is_early = plan.is_draft or (needs_tasks and not plan.tasks)
        return plan.reaches(tier) and (Unchecked("the plan has no tasks yet") if is_early else True)

    return condition


def not_asked(what: str) -> Unchecked:
    """For an edition that has no such convention, in a plan that does not follow it either."""
    return Unchecked(f"this edition of the format asks for no {what}")


def titled(task: PlanTask) -> str:
    item = task.item
    return item.label if item.id == item.title or not item.title else f"{item.label} ({shorten(item.title, 50)})"


def offender(text: str) -> dict[str, str]:
    """What the drift report quotes, and what an override knows the finding by."""
    return {"subject": " ".join(text.split())}


def short_forms(path: str) -> list[str]:
    """A path and each of its tails: once it is given in full, people shorten it."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]


class Mentions:
    """Looks for any of some phrases in many texts, without comparing each with each."""

    def __init__(self, phrases: Sequence[str], texts: Sequence[str]) -> None:
        self._index = index_of(phrases)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            for term in set(terms(text, self._index.language)):
                self._holders[term].append(position)

    def shares(self, phrase: str) -> dict[int, float]:
        """By position, how much of the phrase each text holds. Words that the other phrases lack weigh more."""
        weights = {term: self._index.rarity(term) for term in terms(phrase, self._index.language)}
        total, found = sum(weights.values()), defaultdict[int, float](float)
        for term, weight in weights.items():
            for position in self._holders.get(term, ()):
                found[position] += weight / total
        return found

    def best(self, phrase: str) -> float:
        return max(self.shares(phrase).values(), default=0.0)
