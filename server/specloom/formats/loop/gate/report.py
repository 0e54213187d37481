"""The drift report, in the format's own layout."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from specloom.formats.loop.gate.categories import Line
from specloom.markdown.writing import code_span
from specloom.model.findings import Basis, Finding
from specloom.text import paths
from specloom.text.escape import markdown_text

TITLE = "Drift check report"
_MAX_REASONS = 3


@dataclass(frozen=True)
class DriftReport:
    path: str
    lines: Sequence[Line]
    notes: Sequence[Finding]  # Outside the categories, so they decide nothing.
    accepted: Mapping[Finding, str]
    verdict: str
    is_overridden: bool

    def body(self, moved: tuple[int, int] = (0, 0)) -> str:
        """`moved` is a line of the plan, and how far saving the report moves those from it on."""
        rows = []
        for line in self.lines:
            rows.append(f"- {line.category.label}: {_status(line)}")
            rows += [f"  {self._offender(each, line, moved)}" for each in line.findings]
            rows += [f"  Not checked in part: {_reasons(line)}"] if line.findings and line.reasons else []
        if self.notes:
            rows += ["", "Notes, which do not decide the verdict:"]
            rows += [f"  {self._place(each, moved)}: {markdown_text(each.message)}" for each in self.notes]
        return "\n".join([*rows, "", f"Verdict: {self.verdict}" + (" (overridden)" if self.is_overridden else "")])

    def _place(self, finding: Finding, moved: tuple[int, int]) -> str:
        line = finding.span.line
        if finding.span.path != self.path:
            return f"{markdown_text(paths.name(finding.span.path))}:{line + 1}"
        return f"line {line + 1 + (moved[1] if line >= moved[0] else 0)}"

    def _offender(self, finding: Finding, line: Line, moved: tuple[int, int]) -> str:
        subject = str(finding.details.get("subject", ""))
        if finding.rule == "placeholder-code":
            text = f"{self._place(finding, moved)}: {code_span(subject)}"
        else:
            quoted = subject if subject and finding.basis is not Basis.MODEL else finding.message
            text = re.sub(r"^(\d*)([#+=-]|(?<=\d)[.)](?= ))", r"\1\\\2", markdown_text(quoted))
        if line.status == "DRIFT" and finding.basis is not Basis.EXACT:
            text += " (unsure)"
        return f"{text} (overridden: {markdown_text(self.accepted[finding])})" if finding in self.accepted else text


def _status(line: Line) -> str:
    if line.status == "UNSURE":
        return f"UNSURE ({len(line.findings)})"
    if line.status == "DRIFT":
        return f"DRIFT ({len(line.findings)} {line.category.noun})" if line.category.noun else "DRIFT"
    return f"{line.status} ({_reasons(line)})" if line.reasons else line.status


def _reasons(line: Line) -> str:
    more = len(line.reasons) - _MAX_REASONS
    return markdown_text("; ".join([*line.reasons[:_MAX_REASONS], *([f"and {more} more"] if more > 0 else [])]))
