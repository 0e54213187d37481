"""Judgement of task plans."""

from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Severity
from specloom.model.items import State
from specloom.model.loop_plan import LoopPlan
from specloom.model.plan_review import PlanReview
from specloom.rules.judgement.shared import judged


@judged("unjustified-decision", Pass.PLAN, Severity.MEDIUM, needs=LoopPlan)
def unjustified_decision(bundle: Bundle) -> bool:
    """A task picks a library, structure, pattern or method and cites no reason, in a language model's opinion.

    ## Why it matters
    Nobody can tell whether the choice was agreed, researched or made up.

    ## Fix
    Add `per clarification N`, `per research finding N` or `per user choice`, or ask the question first.
    """
    plan = bundle.fact(LoopPlan)
    return plan is not None and not plan.is_draft


@judged("hidden-prerequisite", Pass.REVIEW, Severity.HIGH, needs=PlanReview)
def hidden_prerequisite(bundle: Bundle) -> bool:
    """A task needs a later task, or something that no task provides, in a language model's opinion.

    ## Why it matters
    Whoever works down the list stops here, or builds on a guess.

    ## Fix
    Reorder the tasks, or add one for the prerequisite.
    """
    review = bundle.fact(PlanReview)
    return review is not None and any(task.is_remaining for task in review.tasks)


@judged("skip-hides-blocker", Pass.REVIEW, Severity.MEDIUM, needs=PlanReview)
def skip_hides_blocker(bundle: Bundle) -> bool:
    """The reason for skipping a task shows that it is blocked and still needed, in a language model's opinion.

    ## Why it matters
    The change looks finished while a part of it cannot be done.

    ## Fix
    Reopen the task, or take what needs it out of the change.
    """
    review = bundle.fact(PlanReview)
    return review is not None and any(task.item.state is State.SKIPPED and task.skip_reason for task in review.tasks)


@judged("weak-consistency", Pass.REVIEW, Severity.LOW, needs=PlanReview)
def weak_consistency(bundle: Bundle) -> bool:
    """A requirement has two readings, or the plan renames or weakens it, in a language model's opinion.

    ## Why it matters
    Two people who follow the documents can build different things.

    ## Fix
    Use one wording that has one reading.
    """
    review = bundle.fact(PlanReview)
    return review is not None and bool(review.requirements.keys() - review.removed)
