"""The fifteen lines of the report, and what each says of a plan."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from specloom.formats.loop.facts import LoopPlan, Rigor
from specloom.model.analysis import Analysis
from specloom.model.findings import Basis, Cause, Finding


class Category(NamedTuple):
    number: str
    label: str
    noun: str  # Empty where the format gives no count.
    rules: tuple[str, ...]
    tier: Rigor = Rigor.MINIMAL


CATEGORIES = (
    Category("0", "Goal coverage", "uncovered must-haves", ("missing-goal", "uncovered-must-have")),
    Category(
        "0b",
        "Cross-vendor validation per task",
        "tasks missing Cross-vendor validation line",
        ("missing-cross-validation",),
    ),
    Category("1", "Requirement coverage", "orphans", ("uncovered-clarification",)),
    Category("2", "Research coverage", "orphans", ("unused-research",)),
    Category("3", "Scope drift", "violations", ("scope-drift",)),
    Category("4", "File-path consistency", "dangling", ("dangling-path",)),
    Category("5", "Placeholder code", "occurrences", ("placeholder-code",)),
    Category("6", "Unjustified decisions", "violations", ("unjustified-decision",)),
    Category("7", "ADR justification", "tasks without ADR", ("task-without-adr",)),
    Category("8", "ADR coverage", "orphan ADRs", ("unlisted-adr",)),
    Category(
        "9", "Assignability", "violations", ("unassigned-task", "unknown-agent", "parallel-writers", "stack-mismatch")
    ),
    Category("10", "Per-task test specification", "violations", ("missing-test-spec",), Rigor.TDD_ONLY),
    Category("11", "Test plan coverage", "orphans", ("unlisted-test-file", "unused-test-file"), Rigor.TDD_ONLY),
    Category("12", "TDD opt-out justification", "", ("unjustified-opt-out",), Rigor.TDD_ONLY),
    Category(
        "13",
        "Refactoring decision coverage",
        "",
        ("undecided-refactoring", "missing-characterization", "missing-refactoring-pair", "missing-debt-adr"),
        Rigor.FULL,
    ),
)

# The format has no line for these, so they get one only when a model has found something.
_JUDGED = (
    Category("J1", "Contradictions", "violations", ("contradiction",)),
    Category("J2", "Constitution", "violations", ("constitution-violation",)),
)
RULES = frozenset(rule for category in (*CATEGORIES, *_JUDGED) for rule in category.rules)


@dataclass(frozen=True)
class Line:
    category: Category
    status: str
    findings: Sequence[Finding] = ()
    reasons: Sequence[str] = ()  # Why it, or a part of it, did not run.


def assess(analysis: Analysis, plan: LoopPlan) -> list[Line]:
    judged = [line for category in _JUDGED if (line := _line(category, analysis, plan)).findings]
    return [*(_line(category, analysis, plan) for category in CATEGORIES), *judged]


def _line(category: Category, analysis: Analysis, plan: LoopPlan) -> Line:
    if not plan.reaches(category.tier):
        if not plan.state and plan.candidates:
            return Line(category, "NOT CHECKED", reasons=[f"the rigor is unknown, as {plan.why_no_state}"])
        return Line(category, "SKIPPED", reasons=[f"rigor={plan.rigor}"])
    findings = [each for each in analysis.findings if each.rule in category.rules and not each.details.get("advisory")]
    missed = (each for each in analysis.not_checked if each.rule in category.rules)
    reasons = [f"{each.rule} is {each.reason}" if each.cause is Cause.TURNED_OFF else each.reason for each in missed]
    if findings:
        status = "DRIFT" if any(each.basis is Basis.EXACT for each in findings) else "UNSURE"
    else:
        status = "NOT CHECKED" if reasons else "CLEAN"
    return Line(category, status, findings, list(dict.fromkeys(reasons)))
