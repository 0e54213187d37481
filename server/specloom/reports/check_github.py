"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Sequence

from specloom.model import Finding, Result
from specloom.reports import summary
from specloom.reports.check_sarif import level
from specloom.text import paths, printable

_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def check_github(results: Sequence[Result], base: str) -> str:
    annotations = [_annotation(finding, base) for result in results for finding in result.findings]
    return "\n".join([*annotations, *summary.closing_lines(results)])


def _annotation(finding: Finding, base: str) -> str:
    span = finding.span
    properties = {"file": paths.relative(span.path, base), "line": span.line + 1, "endLine": span.end_line + 1}
    if span.line == span.end_line:  # GitHub refuses columns on a range of several lines.
        properties |= {"col": span.column + 1, "endColumn": span.end_column + 1}
    properties["title"] = f"specloom {finding.rule} ({finding.severity.name})"
    listed = ",".join(f"{name}={str(value).translate(_PROPERTY)}" for name, value in properties.items())
    command = level(finding.severity, finding.basis).replace("note", "notice")
    return printable(f"::{command} {listed}::" + f"{finding.message}. {finding.suggestion}".translate(_DATA))
