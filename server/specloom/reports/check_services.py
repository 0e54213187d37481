"""The report for a CI service: SARIF 2.1.0 for code scanning, and annotations for GitHub Actions."""

from collections.abc import Mapping, Sequence
from typing import Any
from urllib.parse import quote

from specloom import __version__
from specloom.history.identity import by_message
from specloom.model import Basis, Finding, Result, Severity
from specloom.reports import summary
from specloom.rules.registry import Rule
from specloom.text import Read, Span, paths, printable

_LEVELS = {Severity.CRITICAL: "error", Severity.HIGH: "error", Severity.MEDIUM: "warning", Severity.LOW: "note"}
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def level(severity: Severity, basis: Basis) -> str:
    """What is not exact is at most a warning."""
    return _LEVELS[severity if basis is Basis.EXACT else min(severity, Severity.MEDIUM)]


def check_sarif(results: Sequence[Result], base: str, read: Read, rules: Mapping[str, Rule]) -> dict[str, Any]:
    findings = [finding for result in results for finding in result.findings]
    used = sorted({finding.rule for finding in findings})
    skipped = [
        {
            "level": "note",
            "message": _text(f"{paths.relative(each.bundle, base)}: {each.rule} not checked: {each.reason}"),
        }
        for result in results
        for each in result.not_checked
    ]
    run = {
        "tool": {
            "driver": {"name": "specloom", "version": __version__, "rules": [_rule(rules[name]) for name in used]}
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": skipped}],
        "results": [
            _result(finding, used.index(finding.rule), fingerprint, base)
            for finding, fingerprint in zip(findings, by_message(findings, base, read), strict=True)
        ],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {"level": level(rule.severity, rule.basis)},
        "properties": {"tags": [rule.pass_.value]},
    }


def _result(finding: Finding, rule_index: int, fingerprint: str, base: str) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": level(finding.severity, finding.basis),
        "message": _text(f"{finding.message}. {finding.suggestion}"),
        "locations": [_location(finding.span, base)],
        "relatedLocations": [
            {"id": index, **_location(each.span, base), "message": _text(each.message)}
            for index, each in enumerate(finding.related)
        ],
        "partialFingerprints": {"specloom/v1": fingerprint},
        "properties": {"severity": finding.severity.name, "basis": finding.basis.value},
    }


def _text(message: str) -> dict[str, str]:
    # In a SARIF message `[a](b)` is a link.
    return {
        "text": message.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]") if "](" in message else message
    }


def _location(span: Span, base: str) -> dict[str, Any]:
    region = {
        "startLine": span.line + 1,
        "startColumn": span.column + 1,
        "endLine": span.end_line + 1,
        "endColumn": span.end_column + 1,
    }
    uri = quote(paths.relative(span.path, base), errors="surrogateescape")
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}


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
