"""What the rules of this pass share."""

from specloom.formats.loop.facts import LoopPlan, PlanTask, Rigor
from specloom.model.findings import Unchecked
from specloom.rules.registry import Condition
from specloom.text.words import shorten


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
