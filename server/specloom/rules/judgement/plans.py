"""Judgement of task plans."""

from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Severity
from specloom.model.loop_plan import LoopPlan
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
