"""A line for each finding, for programs and models that read text."""

from collections.abc import Sequence

from specloom.model import Basis, Finding, Result
from specloom.reports import summary
from specloom.reports.check_text import not_checked_lines
from specloom.text import one_line, place_label


def concise_line(finding: Finding, base: str) -> str:
    """Starts as a compiler's message does, so that editors and terminals link it."""
    where = f"{place_label(finding.span, base)}:{finding.span.column + 1}"
    basis = "" if finding.basis is Basis.EXACT else f" ({finding.basis})"
    others = [*dict.fromkeys(place_label(each.span, base) for each in finding.related)]
    see = f" See {summary.some(others, False)}." if others else ""
    said = f"{_sentence(finding.message)}{see} Fix: {_sentence(finding.suggestion)}"
    return one_line(f"{where}: {finding.severity.name} {finding.rule}{basis}: {said}")


def check_concise(results: Sequence[Result], base: str, show_all: bool = False) -> str:
    """Every finding, the gravest first."""
    findings = sorted((each for result in results for each in result.findings), key=lambda each: -each.severity)
    unchecked = not_checked_lines(summary.reported(results), base, show_all)
    return "\n".join(
        [*(concise_line(each, base) for each in findings), *map(one_line, unchecked), *summary.totals(results)]
    )


def _sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."
