"""Which findings stop a plan, and the review as a person reads it: Markdown that also reads well in a terminal."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from specloom.formats.openspec.review.facts import Freshness, PlanReview, SavedReview, Switches
from specloom.formats.openspec.review.gate.validity import WHY_ERRORS_BLOCK, WHY_WARNINGS_BLOCK, is_meant
from specloom.gates.overrides import Blocking, Ruling
from specloom.model import Analysis, Basis, Bundle, Finding, NotChecked, Pass, Severity
from specloom.reports.places import at, placed
from specloom.reports.summary import unchecked_by_reason
from specloom.text import Advice, Span, Surface, count, listing, markdown_text, paths, place_label, worded

OKAY, REJECT = "OKAY", "REJECT"
_CONTRADICTS = "the plan goes against what was agreed"
_BREACH = "the design has to keep to the constitution"
_CANNOT_START = "the task cannot start"
# Each rule that can block, with why it does. The first are shown first.
WHY_IT_BLOCKS = {
    "unreadable-file": "the file could not be reviewed",
    "missing-task-plan": "there is nothing to execute",
    **WHY_ERRORS_BLOCK,
    "failed-principle": _BREACH,
    "constitution-violation": _BREACH,
    "absent-path": _CANNOT_START,
    "late-prerequisite": _CANNOT_START,
    "hidden-prerequisite": _CANNOT_START,
    "unplanned-requirement": "the spec would promise what nobody builds",
    "uncovered-behaviour": "the spec would promise what nobody builds",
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
    "missing-detail": "the implementer has to guess",
    "weak-consistency": "the documents can be read in more than one way",
    **WHY_WARNINGS_BLOCK,
}
_CONSISTENCY = (
    "unplanned-requirement",
    "uncovered-behaviour",
    "baseless-task",
    "scope-conflict",
    "out-of-scope",
    "scope-drift",
    "contradiction",
    "design-gap",
    "missing-detail",
    "weak-consistency",
)
_CONSTITUTION = ("failed-principle", "constitution-violation", "unaddressed-principle")
_BLOCKERS_SHOWN = 3
_CAUTIONS_SHOWN = 10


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


def can_block(rule: str, strict: bool) -> bool:
    return rule in WHY_IT_BLOCKS and (strict or rule not in WHY_WARNINGS_BLOCK)


def blocking(analysis: Analysis, review: PlanReview, strict: bool) -> Blocking:
    disabled = _disabled_gates(review.switches)
    order = [rule for rule in WHY_IT_BLOCKS if not any(rule in rules for rules in disabled.values())]
    findings = [
        each
        for each in analysis.findings
        if each.rule in order and each.counts(strict) and can_block(each.rule, strict)
        if strict or not is_meant(each, analysis.bundle, review)
    ]
    findings.sort(key=lambda each: (not each.counts(False), order.index(each.rule)))
    saved = analysis.bundle.fact(SavedReview)
    return Blocking(findings, saved.overrides if saved else ())


def decide(analysis: Analysis, review: PlanReview, ruling: Ruling) -> Verdict:
    ruled = {*ruling.open, *ruling.accepted}
    cautions = [
        each for each in analysis.findings if each not in ruled and _is_worth_telling(each, analysis.bundle, review)
    ]
    cautions.sort(key=lambda each: -each.severity)
    not_checked = [each for each in analysis.not_checked if each.rule in WHY_IT_BLOCKS]
    return Verdict(*ruling, cautions, list(_disabled_gates(review.switches)), not_checked)


def _is_worth_telling(finding: Finding, bundle: Bundle, review: PlanReview) -> bool:
    if finding.rule == "stale-review" or is_meant(finding, bundle, review):  # This run replaces a stale review.
        return False
    return finding.pass_ is Pass.REVIEW or finding.severity >= Severity.MEDIUM


def review_report(bundle: Bundle, review: PlanReview, verdict: Verdict, base: str, surface: Surface = "cli") -> str:
    """An editor has room, and no other format to turn to, so it gets every line."""
    blockers, others = (sys.maxsize, sys.maxsize) if surface == "editor" else (_BLOCKERS_SHOWN, _CAUTIONS_SHOWN)
    parts = [
        f"[{verdict.token}]",
        _summary(markdown_text(bundle.name), review, verdict, blockers),
        *_blockers(verdict.blockers, base, blockers),
        "\n".join(_facts(review, verdict)),
        *_section(
            "Overridden",
            [f"{_line(each, base)}. Reason: {markdown_text(why)}" for each, why in verdict.accepted.items()],
            others,
        ),
        *_section("Cautions", [_caution(each, base) for each in verdict.cautions], others),
        *_section("Not checked", _not_checked(verdict.not_checked), others),
    ]
    return placed("\n\n".join(parts))


def _summary(name: str, review: PlanReview, verdict: Verdict, most: int) -> str:
    if found := len(verdict.blockers):
        first = f" These are the first {most}; --format json lists all." if found > most else ""
        return f"The plan of {name} has {count(found, 'blocker')}.{first}"
    if verdict.accepted:
        state = f"passes by override, with {count(len(verdict.accepted), 'blocker')} accepted"
    else:
        state = "has no blocker" if any(task.is_remaining for task in review.tasks) else "has no task left to do"
    return f"The plan of {name} {state}. Approval is not permission to implement."


def _line(finding: Finding, base: str) -> str:
    return f"{markdown_text(finding.message)} ({at(finding.span, markdown_text(place_label(finding.span, base)))})"


def _caution(finding: Finding, base: str) -> str:
    basis = "" if finding.basis is Basis.EXACT else f", {finding.basis}"
    return f"{finding.severity.name} {finding.rule}{basis}: {_line(finding, base)}"


def _blockers(blockers: Sequence[Finding], base: str, most: int) -> Iterator[str]:
    """One of each rule first, so that three copies of one fault do not hide the others."""
    firsts = list({each.rule: each for each in reversed(blockers)}.values())
    chosen = sorted(blockers, key=lambda each: each not in firsts)[:most]
    for number, each in enumerate(sorted(chosen, key=blockers.index), 1):
        yield (
            f"{number}. {_line(each, base)}\n"
            f"   - Why it blocks: {WHY_IT_BLOCKS[each.rule]} ({each.rule}).\n"
            f"   - Smallest fix: {markdown_text(each.suggestion)}."
        )


def _facts(review: PlanReview, verdict: Verdict) -> Iterator[str]:
    left = sum(task.is_remaining for task in review.tasks)
    yield f"- Pipeline: {review.pipeline}"
    yield f"- Tasks: {left} of {len(review.tasks)} remaining"
    if review.switches.report_coverage:
        covered, total = review.coverage()
        share = f"{review.percent_covered()}% ({covered} of {count(total, 'requirement')})"
        untagged = "" if review.has_tags else "; the tasks have no Spec: tags"
        yield f"- Coverage: {share}{untagged}" if total else "- Coverage: N/A (no requirement in a delta)"
    for key in verdict.switched_off:
        yield f"- Disabled: {key} is false, so that gate reports and does not block"


def _not_checked(entries: Sequence[NotChecked]) -> list[str]:
    return [markdown_text(f"{listing(rules)}: {reason}") for reason, rules in unchecked_by_reason(entries).items()]


def _section(title: str, lines: Sequence[str], most: int) -> list[str]:
    hidden = len(lines) - most
    shown = [*lines[:most], *([f"{hidden} more; --format json lists all"] if hidden > 0 else [])]
    return [f"{title}:", "\n".join(f"- {line}" for line in shown)] if lines else []


def verification_report(token: str, state: str, saved: SavedReview | None, change: str, surface: Surface) -> str:
    name = markdown_text(paths.name(change))
    again = worded(Advice(f"Run specloom review {name} --save.", in_editor="Review it and save the review."), surface)
    sentence = {
        "missing": f"The saved review of {name} is missing. {again}",
        "unreadable": f"The saved review of {name} is unreadable: it {markdown_text((saved and saved.problem) or '')}.",
        "rejected": f"The saved review of {name} rejected the plan. Fix its blockers, then save it again.",
        "stale": f"The saved review of {name} is stale. {again}",
        "fresh": f"The saved review of {name} approves the plan as it stands.",
    }[state]
    changed = [file for file in saved.files if file.freshness is not Freshness.SAME] if saved else []
    lines = [
        f"- {at(Span.point(file.path), markdown_text(paths.relative(file.path, change)))} {file.freshness}"
        for file in changed
    ]
    return placed("\n\n".join([f"[{token}]", sentence, *(["\n".join(lines)] if lines else [])]))
