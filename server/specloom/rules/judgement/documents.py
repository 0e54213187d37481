"""Judgement of documents in any format."""

from specloom.model.architecture import Architecture
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Pass, Severity, Unchecked
from specloom.model.judgement import Constitution
from specloom.model.loop_plan import LoopPlan
from specloom.model.plan_review import PlanReview
from specloom.rules.judgement.shared import judged, written


def _is_draft(bundle: Bundle) -> bool:
    plan = bundle.fact(LoopPlan)
    return plan is not None and plan.is_draft


def _plans_something(bundle: Bundle) -> bool:
    return not _is_draft(bundle) and any(each.role in (Role.DESIGN, Role.TASKS) for each in written(bundle))


@judged("contradiction", Pass.INCONSISTENCY, Severity.HIGH)
def contradiction(bundle: Bundle) -> bool:
    """Two statements cannot both hold, in a language model's opinion.

    ## Why it matters
    Whoever builds the feature follows one of them, and breaks the other.

    ## Fix
    Decide which is right, and change the other.
    """
    return bool(written(bundle)) and not _is_draft(bundle)


@judged("scope-drift", Pass.DRIFT, Severity.MEDIUM)
def scope_drift(bundle: Bundle) -> bool | Unchecked:
    """A task or the design adds behaviour that is excluded or that nothing asks for, in a language model's opinion.

    ## Why it matters
    Work in other words than the exclusion's gets past a comparison of text, and is built with nobody's agreement.

    ## Fix
    Remove the work, or widen the scope on purpose.
    """
    if not _plans_something(bundle):
        return False
    states_own_scope = bundle.fact(LoopPlan) or bundle.fact(Architecture) or bundle.scope_in or bundle.scope_out
    reason = None if states_own_scope else bundle.why_missing(Role.REQUIREMENTS)
    return Unchecked(reason) if reason else True


@judged("constitution-violation", Pass.INCONSISTENCY, Severity.HIGH, needs=Constitution)
def constitution_violation(bundle: Bundle) -> bool | Unchecked:
    """A spec, design or task breaks a principle of the project's constitution, in a language model's opinion.

    ## Why it matters
    The principles are what the project has agreed never to trade away in a single feature.

    ## Fix
    Change the plan, record a justified exception, or amend the constitution.
    """
    review = bundle.fact(PlanReview)
    if review and not review.switches.enforce_constitution:
        return Unchecked("constitution.enforce_check is false")
    return bool(written(bundle)) and not _is_draft(bundle)
