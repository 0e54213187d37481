"""The report for a CI service: SARIF 2.1.0 for code scanning, and annotations for GitHub Actions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from pathlib import PureWindowsPath
from typing import Any
from urllib.parse import quote

from specloom import __version__
from specloom.history.identity import by_message
from specloom.model import Basis, Finding, Result, Severity
from specloom.reports import summary
from specloom.reports.line_hashes import line_hashes
from specloom.rules.registry import Rule
from specloom.text import Read, Source, Span, count, printable, shorten
from specloom.text.uris import uri_of

_LEVELS = {Severity.CRITICAL: "error", Severity.HIGH: "error", Severity.MEDIUM: "warning", Severity.LOW: "note"}
Name = Callable[[str], str]  # Of a file, from the top of its repository.
_LONGEST_DESCRIPTION = 1000  # GitHub takes 1,024 characters.
_ANNOTATIONS_SHOWN = 10  # By GitHub, of each level in one step.
_DATA = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_PROPERTY = _DATA | str.maketrans({":": "%3A", ",": "%2C"})


def level(severity: Severity, basis: Basis) -> str:
    """What is not exact is at most a warning."""
    return _LEVELS[severity if basis is Basis.EXACT else min(severity, Severity.MEDIUM)]


def check_sarif(
    results: Sequence[Result], base: str, name: Name, read: Read, rules: Mapping[str, Rule]
) -> dict[str, Any]:
    findings = [finding for result in results for finding in result.findings]
    used = sorted({finding.rule for finding in findings})
    skipped = [
        {
            "level": "note",
            "message": _text(f"{name(each.bundle)}: {each.rule} not checked: {each.reason}"),
        }
        for result in results
        for each in result.not_checked
    ]
    skipped += [{"level": "note", "message": _text(age)}] if (age := summary.left_out(results)) else []
    run = {
        "tool": {
            "driver": {"name": "specloom", "version": __version__, "rules": [_rule(rules[each]) for each in used]}
        },
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": skipped}],
        "results": [
            _result(finding, used.index(finding.rule), fingerprints, name)
            for finding, fingerprints in zip(findings, _fingerprints(findings, base, read), strict=True)
        ],
    }
    return {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}


def _fingerprints(findings: Sequence[Finding], base: str, read: Read) -> list[dict[str, str]]:
    """GitHub reads only the second."""
    lines = defaultdict(set)
    for each in findings:
        lines[each.span.path].add(each.span.line)
    hashes = {path: line_hashes(read(path) or Source(path, ""), wanted) for path, wanted in lines.items()}
    return [
        {"specloom/v1": own, "primaryLocationLineHash": hashes[each.span.path].get(each.span.line, own)}
        for each, own in zip(findings, by_message(findings, base, read), strict=True)
    ]


def _rule(rule: Rule) -> dict[str, Any]:
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": shorten(" ".join(rule.doc.partition("\n## ")[0].split()), _LONGEST_DESCRIPTION)},
        "help": {"text": rule.doc, "markdown": rule.doc},
        "defaultConfiguration": {"level": level(rule.severity, rule.basis)},
        "properties": {"tags": [rule.pass_.value]},
    }


def _result(finding: Finding, rule_index: int, fingerprints: Mapping[str, str], name: Name) -> dict[str, Any]:
    return {
        "ruleId": finding.rule,
        "ruleIndex": rule_index,
        "level": level(finding.severity, finding.basis),
        "message": _text(f"{finding.message}. {finding.suggestion}"),
        "locations": [_location(finding.span, name)],
        "relatedLocations": [
            {"id": index, **_location(each.span, name), "message": _text(each.message)}
            for index, each in enumerate(finding.related)
        ],
        "partialFingerprints": fingerprints,
        "properties": {"severity": finding.severity.name, "basis": finding.basis.value},
    }


def _text(message: str) -> dict[str, str]:
    # In a SARIF message `[a](b)` is a link.
    return {
        "text": message.replace("\\", "\\\\").replace("[", "\\[").replace("]", "\\]") if "](" in message else message
    }


def _location(span: Span, name: Name) -> dict[str, Any]:
    region = {
        "startLine": span.line + 1,
        "startColumn": span.column + 1,
        "endLine": span.end_line + 1,
        "endColumn": span.end_column + 1,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": _uri(name(span.path))}, "region": region}}


def _uri(path: str) -> str:
    """A file on another drive or a share has no relative path."""
    return uri_of(path) if PureWindowsPath(path).is_absolute() else quote(path, errors="surrogateescape")


def check_github(results: Sequence[Result], name: Name) -> str:
    """The gravest come first, as GitHub drops the later ones."""
    findings = sorted((finding for result in results for finding in result.findings), key=lambda each: -each.severity)
    levels = Counter(level(each.severity, each.basis) for each in findings)
    lines = [_annotation(finding, name) for finding in findings]
    if dropped := sum(max(0, number - _ANNOTATIONS_SHOWN) for number in levels.values()):
        limit = f"GitHub shows {_ANNOTATIONS_SHOWN} annotations of each level"
        lines.append(f"{limit}, which leaves {count(dropped, 'finding')} only in this log")
    return "\n".join([*lines, *summary.closing_lines(results)])


def _annotation(finding: Finding, name: Name) -> str:
    span = finding.span
    properties = {"file": name(span.path), "line": span.line + 1, "endLine": span.end_line + 1}
    if span.line == span.end_line:  # GitHub refuses columns on a range of several lines.
        properties |= {"col": span.column + 1, "endColumn": span.end_column + 1}
    properties["title"] = f"specloom {finding.rule} ({finding.severity.name})"
    listed = ",".join(f"{key}={str(value).translate(_PROPERTY)}" for key, value in properties.items())
    command = level(finding.severity, finding.basis).replace("note", "notice")
    return printable(f"::{command} {listed}::" + f"{finding.message}. {finding.suggestion}".translate(_DATA))
