"""Which findings stop a plan."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from specloom.formats.openspec.review.facts import Pipeline, PlanReview, SavedReview, Switches
from specloom.gates.overrides import Blocking, Ruling
from specloom.model.analysis import Analysis
from specloom.model.findings import Finding, NotChecked, Pass, Severity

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
    blockers: Sequence[Finding]
    accepted: Mapping[Finding, str]  # Blockers that an override covers, with its reason.
    newly_accepted: Sequence[Finding]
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


def blocking(analysis: Analysis, review: PlanReview, strict: bool) -> Blocking:
    disabled = _disabled_gates(review.switches)
    order = [rule for rule in WHY_IT_BLOCKS if not any(rule in rules for rules in disabled.values())]
    findings = [each for each in analysis.findings if each.rule in order and each.counts(strict)]
    findings.sort(key=lambda each: (not each.counts(False), order.index(each.rule)))
    saved = analysis.bundle.fact(SavedReview)
    return Blocking(findings, saved.overrides if saved else ())


def decide(analysis: Analysis, review: PlanReview, ruling: Ruling) -> Verdict:
    ruled = {*ruling.open, *ruling.accepted}
    cautions = [each for each in analysis.findings if each not in ruled and _is_worth_telling(each, review)]
    cautions.sort(key=lambda each: -each.severity)
    not_checked = [each for each in analysis.not_checked if each.rule in WHY_IT_BLOCKS]
    return Verdict(*ruling, cautions, list(_disabled_gates(review.switches)), not_checked)


def _is_worth_telling(finding: Finding, review: PlanReview) -> bool:
    if finding.rule == "stale-review" or (finding.rule == "no-deltas" and review.pipeline is Pipeline.ACCELERATED):
        return False  # This run replaces the first, and the second is what accelerated means.
    return finding.pass_ is Pass.REVIEW or finding.severity >= Severity.MEDIUM
