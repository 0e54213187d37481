"""Which findings stop a plan."""

from dataclasses import dataclass

from specloom.gates import overrides
from specloom.model.findings import Finding, NotChecked, Pass, Severity, UserError
from specloom.model.plan_review import Pipeline, PlanReview, SavedReview, Switches
from specloom.workspace.analysis import Analysis

OKAY, REJECT = "OKAY", "REJECT"
_CONTRADICTS = "the plan goes against what was agreed"
_BREACH = "the design has to keep to the constitution"
_CANNOT_START = "the task cannot start"
# Each rule that can block, with why it does. The first are shown first.
WHY_IT_BLOCKS = {
    "unreadable-file": "the file could not be reviewed",
    "missing-task-plan": "there is nothing to execute",
    "failed-principle": _BREACH,
    "constitution-violation": _BREACH,
    "absent-path": _CANNOT_START,
    "late-prerequisite": _CANNOT_START,
    "hidden-prerequisite": _CANNOT_START,
    "unplanned-requirement": "the spec would promise what nobody builds",
    "baseless-task": "it is work that nobody agreed to",
    "scope-conflict": _CONTRADICTS,
    "out-of-scope": _CONTRADICTS,
    "scope-drift": _CONTRADICTS,
    "contradiction": _CONTRADICTS,
    "missing-verification": "nobody can show that the work is done",
    "unaddressed-principle": _BREACH,
    "open-checklist": "the requirements have not passed their own check",
    "too-many-clarifications": "the tasks rest on too many open questions",
    "unplanned-outcome": "the tasks can all be done and still miss the proposal",
    "vague-target": "the implementer has to guess where the work goes",
    "skip-hides-blocker": "work that is still needed has been skipped",
    "test-after-code": "the project asks for each test to be written first",
    "design-gap": "how the requirement is met is left to the implementer",
    "weak-consistency": "the documents can be read in more than one way",
}
_CONSISTENCY = (
    "unplanned-requirement",
    "baseless-task",
    "scope-conflict",
    "out-of-scope",
    "scope-drift",
    "contradiction",
    "design-gap",
    "weak-consistency",
)
_CONSTITUTION = ("failed-principle", "constitution-violation", "unaddressed-principle")


@dataclass(frozen=True)
class Verdict:
    blockers: list[Finding]
    accepted: dict[Finding, str]  # Blockers that an override covers, with its reason.
    newly_accepted: list[Finding]
    cautions: list[Finding]
    switched_off: list[str]  # The keys in config.yaml that turn a block into a report.
    not_checked: list[NotChecked]

    @property
    def token(self) -> str:
        return REJECT if self.blockers else OKAY


def _disabled_gates(switches: Switches) -> dict[str, tuple[str, ...]]:
    gates = {
        "consistency.enforce_block": (switches.block_inconsistency, _CONSISTENCY),
        "constitution.enforce_check": (switches.enforce_constitution, _CONSTITUTION),
        "requirements_quality.enforce_block": (switches.block_checklist, ("open-checklist",)),
    }
    return {key: rules for key, (is_on, rules) in gates.items() if not is_on}


def decide(analysis: Analysis, review: PlanReview, strict: bool, reason: str | None) -> Verdict:
    if crash := next((each for each in analysis.not_checked if each.is_failure), None):
        raise UserError(f"Could not review {analysis.bundle.name}: in {crash.rule}, {crash.reason}. Please report it.")
    disabled = _disabled_gates(review.switches)
    order = [rule for rule in WHY_IT_BLOCKS if not any(rule in rules for rules in disabled.values())]
    blocking = [each for each in analysis.findings if each.rule in order and each.counts(strict)]
    blocking.sort(key=lambda each: (not each.counts(False), order.index(each.rule)))
    saved = analysis.bundle.fact(SavedReview)
    still_open, accepted = overrides.split(blocking, saved.overrides if saved else ())
    cautions = [each for each in analysis.findings if each not in blocking and _is_worth_telling(each, review)]
    cautions.sort(key=lambda each: -each.severity)
    if reason:
        accepted |= dict.fromkeys(still_open, reason)
    blockers, new = ([], still_open) if reason else (still_open, [])
    not_checked = [each for each in analysis.not_checked if each.rule in WHY_IT_BLOCKS]
    return Verdict(blockers, accepted, new, cautions, list(disabled), not_checked)


def _is_worth_telling(finding: Finding, review: PlanReview) -> bool:
    if finding.rule == "stale-review" or (finding.rule == "no-deltas" and review.pipeline is Pipeline.ACCELERATED):
        return False  # This run replaces the first, and the second is what accelerated means.
    return finding.pass_ is Pass.REVIEW or finding.severity >= Severity.MEDIUM
