"""The report's fifteen lines, what each says of a plan, and the format's own layout for them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from specloom.formats.loop.facts import LoopPlan, Rigor
from specloom.markdown.writing import code_span
from specloom.model import Analysis, Basis, Cause, Finding
from specloom.reports.places import at, placed
from specloom.text import Span, Surface, markdown_text, paths, worded

TITLE = "Drift check report"
_MAX_REASONS = 3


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


@dataclass(frozen=True)
class DriftReport:
    path: str
    lines: Sequence[Line]
    notes: Sequence[Finding]  # Outside the categories, so they decide nothing.
    accepted: Mapping[Finding, str]
    verdict: str
    is_overridden: bool

    def text(self, heading: str, moved: tuple[int, int] = (0, 0), surface: Surface = "cli") -> str:
        """`moved` is a line of the plan, and how far saving the report moves those from it on."""
        rows = [f"{heading} {TITLE}", ""]
        for line in self.lines:
            rows.append(f"- {line.category.label}: {_status(line, surface)}")
            rows += [f"  {self._offender(each, line, moved)}" for each in line.findings]
            rows += [f"  Not checked in part: {_reasons(line, surface)}"] if line.findings and line.reasons else []
        if self.notes:
            rows += ["", "Notes, which do not decide the verdict:"]
            rows += [f"  {self._place(each, moved)}: {markdown_text(each.message)}" for each in self.notes]
        rows += ["", f"Verdict: {self.verdict}" + (" (overridden)" if self.is_overridden else "")]
        return placed("\n".join(rows))

    def _start(self, finding: Finding, moved: tuple[int, int]) -> Span:
        path, line = finding.span[:2]
        return Span.point(path, line + (moved[1] if path == self.path and line >= moved[0] else 0))

    def _place(self, finding: Finding, moved: tuple[int, int]) -> str:
        start = self._start(finding, moved)
        file = "line " if start.path == self.path else f"{markdown_text(paths.name(start.path))}:"
        return at(start, f"{file}{start.line + 1}")

    def _offender(self, finding: Finding, line: Line, moved: tuple[int, int]) -> str:
        subject = str(finding.details.get("subject", ""))
        if finding.rule == "placeholder-code":
            text = f"{self._place(finding, moved)}: {code_span(subject)}"
        else:
            quoted = subject if subject and finding.basis is not Basis.MODEL else finding.message
            text = re.sub(r"^(\d*)([#+=-]|(?<=\d)[.)](?= ))", r"\1\\\2", markdown_text(quoted))
            text = at(self._start(finding, moved), text)
        if line.status == "DRIFT" and finding.basis is not Basis.EXACT:
            text += " (unsure)"
        return f"{text} (overridden: {markdown_text(self.accepted[finding])})" if finding in self.accepted else text


def _status(line: Line, surface: Surface) -> str:
    if line.status == "UNSURE":
        return f"UNSURE ({len(line.findings)})"
    if line.status == "DRIFT":
        return f"DRIFT ({len(line.findings)} {line.category.noun})" if line.category.noun else "DRIFT"
    return f"{line.status} ({_reasons(line, surface)})" if line.reasons else line.status


def _reasons(line: Line, surface: Surface) -> str:
    shown = [worded(each, surface) for each in line.reasons[:_MAX_REASONS]]
    more = len(line.reasons) - _MAX_REASONS
    return markdown_text("; ".join([*shown, *([f"and {more} more"] if more > 0 else [])]))
