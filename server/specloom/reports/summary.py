"""What the text and Markdown reports both say."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from specloom.model import Basis, Finding, Result, Severity, Stage
from specloom.model.analysis import since_of
from specloom.model.findings import NotChecked
from specloom.reports.advice import advice
from specloom.reports.coverage import coverage_text
from specloom.text import abridged, count, listing, one_line

FINDINGS_SHOWN = 30
RELATED_SHOWN = 3


def shown_findings(result: Result, show_all: bool) -> tuple[list[Finding], str | None]:
    """A bundle's findings, worst first, and the line that stands for those left out."""
    ranked = sorted(result.findings, key=lambda finding: -finding.severity)
    if show_all or len(ranked) <= FINDINGS_SHOWN:
        return ranked, None
    return ranked[:FINDINGS_SHOWN], f"+{len(ranked) - FINDINGS_SHOWN} more (--all shows them)"


def reported(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.is_listed or result.findings]


def by_urgency(results: Iterable[Result]) -> list[Result]:
    """The gravest finding first, and of equals the unfinished work."""
    return sorted(results, key=lambda each: (-worst(each), each.stage is Stage.DONE))


def worst(result: Result) -> int:
    return max((finding.severity for finding in result.findings), default=0)


def some(names: Sequence[str], show_all: bool) -> str:
    """The first few names, and how many more there are."""
    return listing(names) if show_all else abridged(names, RELATED_SHOWN + 1)


def describe(result: Result) -> str:
    facts = [
        result.dialect,
        result.stage if result.has_stage else "",
        result.left_behind,
        coverage_text(result.tallies),
        str(result.review or ""),
    ]
    return f"({', '.join(filter(None, facts))})" if result.is_listed else ""


def linkage_warning(results: Sequence[Result]) -> str | None:
    listed = [result for result in results if result.is_listed]
    if not (absent := sum(not result.has_linkage for result in listed)):
        return None
    where = f" in {absent} of {len(listed)} bundles" if len(listed) > 1 else ""
    return f"ID linkage absent{where}: text similarity stands in for missing IDs, and its findings are approximate."


def unchecked_by_reason(entries: Iterable[NotChecked]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for each in entries:
        grouped[each.reason].append(each.rule)
    return grouped


def unchecked_lines(result: Result) -> list[str]:
    by_reason = unchecked_by_reason(result.not_checked)
    return [f"Not checked: {', '.join(rules)} ({reason})" for reason, rules in by_reason.items()]


def left_out(results: Sequence[Result]) -> str | None:
    if not (since := since_of(results)):
        return None
    base = f"the merge base with {one_line(since.ref)} ({since.commit[:7]})"
    return f"Only what is new since {base}: {count(since.old, 'old finding')} not shown"


def totals(results: Sequence[Result]) -> list[str]:
    """How many findings are shown, and how many are not."""
    findings = [finding for result in results for finding in result.findings]
    numbers = Counter(finding.severity for finding in findings)
    by_severity = ", ".join(f"{numbers[severity]} {severity.name}" for severity in reversed(Severity))
    cautions = sum(finding.basis is not Basis.EXACT for finding in findings)
    listed = [result for result in results if result.is_listed]
    lines = [f"{count(len(findings), 'finding')} in {count(len(listed), 'bundle')}: {by_severity}"]
    lines[0] += f" ({cautions} not exact)" if cautions else ""
    if hidden := sum(result.in_baseline for result in results):
        lines.append(f"Baseline: {count(hidden, 'accepted finding')} not shown (--no-baseline shows them)")
    if age := left_out(results):
        lines.append(age)
    return lines


def closing_lines(results: Sequence[Result]) -> list[str]:
    lines = totals(results)
    if linkage := Counter("present" if result.has_linkage else "absent" for result in results if result.is_listed):
        counted = ", ".join(f"{name} in {number}" for name, number in sorted(linkage.items(), reverse=True))
        lines.append(f"Linkage: {counted if len(linkage) > 1 else next(iter(linkage))}")
    return [*lines, f"Advice: {advice(results)}"]
