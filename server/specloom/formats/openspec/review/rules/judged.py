"""What only a model can say of a task plan."""

from specloom.formats.openspec.review.facts import PlanReview
from specloom.judge.model_rule import Query, read_for
from specloom.model import Pass, Severity, State

_SKIP_HIDES_BLOCKER = Query(
    "Take each skipped task, marked [-]. Does its reason show that the work is still needed and is blocked or failing, "
    "rather than no longer needed? Quote the reason, then what needs the work if anything does.",
    "Reopen the task, or take what needs it out of the change",
)


@read_for("skip-hides-blocker", Pass.REVIEW, Severity.MEDIUM, _SKIP_HIDES_BLOCKER)
def skip_hides_blocker(review: PlanReview) -> bool:
    """The reason for skipping a task shows that it is blocked and still needed, in a language model's opinion.

    ## Why it matters
    The change looks finished while a part of it cannot be done.

    ## Fix
    Reopen the task, or take what needs it out of the change.
    """
    return any(task.item.state is State.SKIPPED and task.skip_reason for task in review.tasks)


_WEAK_CONSISTENCY = Query(
    "Could two implementers build different things because a requirement has two plausible readings, or because the "
    "design or a task uses another name for one of its concepts or quietly weakens it? Leave out what you report "
    "under another rule. Quote the requirement, then the other place if there is one.",
    "Use one wording that has one reading",
)


@read_for("weak-consistency", Pass.REVIEW, Severity.LOW, _WEAK_CONSISTENCY)
def weak_consistency(review: PlanReview) -> bool:
    """A requirement has two readings, or the plan renames or weakens it, in a language model's opinion.

    ## Why it matters
    Two people who follow the documents can build different things.

    ## Fix
    Use one wording that has one reading.
    """
    return bool(review.requirements.keys() - review.removed)
