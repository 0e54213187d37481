"""Which findings mark a hole in the trace. The page, the sidebar and the lens all ask here."""

from collections.abc import Iterable, Iterator

from specloom.model.findings import Family, Finding, Severity


def gap_findings(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Also those that another finding stands for."""
    return (part for finding in findings for part in finding.unfolded() if part.is_gap)


def leaves_gap(finding: Finding, *, has_task: bool) -> bool:
    """A hint to cite what a task already does is no hole."""
    is_hint = finding.family is Family.NO_TASK and finding.severity is Severity.LOW
    return finding.is_gap and not (is_hint and has_task)
