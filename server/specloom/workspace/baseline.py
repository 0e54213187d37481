"""Findings that a project has accepted for now, so that only new ones show."""

import json
from collections.abc import Sequence

from specloom.history.identity import fingerprints
from specloom.model.bundle import Bundle
from specloom.model.findings import Finding, Report
from specloom.rules.input.engine_findings import INVALID_CONFIG
from specloom.text import paths
from specloom.text.limits import UnreadableError
from specloom.text.source import Read, Source
from specloom.text.span import Span
from specloom.workspace.view import View

BASELINE_NAME = ".specloom-baseline.json"
BASELINE_VERSION = 1


def baseline_text(findings: Sequence[Finding], path: str, read: Read) -> str:
    """Grouped by file and rule, so that a review of the file shows what was accepted."""
    files: dict[str, dict[str, list[str]]] = {}
    for finding, fingerprint in zip(findings, fingerprints(findings, paths.parent(path), read), strict=True):
        name = paths.relative(finding.span.path, paths.parent(path))
        files.setdefault(name, {}).setdefault(finding.rule, []).append(fingerprint)
    rows = [
        f"    {json.dumps(name)}: {json.dumps({rule: sorted(prints) for rule, prints in sorted(rules.items())})}"
        for name, rules in sorted(files.items())
    ]
    body = ",\n".join(rows)
    return f'{{\n  "version": {BASELINE_VERSION},\n  "findings": {{\n{body}\n  }}\n}}\n'


def baseline_path(view: View) -> str:
    return view.options.baseline or view.config.baseline or paths.join(view.boundary, BASELINE_NAME)


def without_accepted(findings: list[Finding], bundle: Bundle, view: View) -> tuple[list[Finding], int]:
    """The new findings, and how many the baseline hid. A gate sees them all."""
    if view.options.gate or not view.options.use_baseline:
        return findings, 0
    path = baseline_path(view)
    if view.options.baseline:
        view.allow(path)
    if not view.exists(path):
        is_named = view.options.baseline or view.config.baseline
        return findings + ([_complaint(path, UnreadableError("does not exist"))] if is_named else []), 0
    accepted = view.derived(path, _accepted)
    if not isinstance(accepted, frozenset):
        return [*findings, _complaint(path, accepted or UnreadableError("is not UTF-8 text of at most 1 MB"))], 0
    prints = fingerprints(findings, paths.parent(path), view.readable)
    new = [finding for finding, fingerprint in zip(findings, prints, strict=True) if fingerprint not in accepted]
    return new, len(findings) - len(new)


def _accepted(source: Source) -> frozenset[str] | UnreadableError:
    try:
        data = json.loads(source.text)
        if data["version"] != BASELINE_VERSION:
            return UnreadableError(f"has version {data['version']!r}, which this specloom does not know")
        return frozenset(each for rules in data["findings"].values() for prints in rules.values() for each in prints)
    except json.JSONDecodeError as error:
        return UnreadableError(f"is not valid JSON: {error.msg}", error.lineno - 1)
    except (KeyError, TypeError, AttributeError, RecursionError, ValueError):
        return UnreadableError("is not a specloom baseline")


def _complaint(path: str, error: UnreadableError) -> Finding:
    message = f"The baseline {paths.name(path)} {error.cause}"
    report = Report(Span.point(path, error.line), message, "Write it again with specloom check --write-baseline")
    return INVALID_CONFIG.finding(report, paths.parent(path))
