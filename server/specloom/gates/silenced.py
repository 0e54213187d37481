"""An ignore comment quiets the editor and `check`. A gate that honoured it would be overridden with no record."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from specloom.model.findings import Finding, Report
from specloom.rules.input.suppressions import by_place, read_suppressions
from specloom.rules.registry import all_rules
from specloom.workspace.analysis import Analysis


def with_silenced(analysis: Analysis, rules: Collection[str]) -> Analysis:
    """The analysis with the findings of these rules that ignore comments took out."""
    findings = dict.fromkeys([*analysis.findings, *_silenced(analysis, rules)])
    return replace(analysis, findings=sorted(findings, key=lambda finding: finding.order))


def _silenced(analysis: Analysis, rules: Collection[str]) -> Iterator[Finding]:
    bundle, config = analysis.bundle, analysis.bundle.config
    for document in bundle.documents:
        comments = document.outline.derive(read_suppressions)
        for name in {name for comment in comments for name in comment.rules if name in rules} - bundle.waived:
            rule = all_rules()[name]
            if rule.check and config.enabled.get(name, rule.default) and (not rule.needs or bundle.fact(rule.needs)):
                reports = (each for each in rule.check(bundle) if isinstance(each, Report))
                found = (rule.finding(each, bundle.path, config.severities.get(name)) for each in reports)
                here = by_place(each for each in found if each.span.path == document.path)
                yield from (finding for comment in comments for finding in comment.silenced(here))
