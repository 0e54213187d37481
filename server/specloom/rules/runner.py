"""Runs every applicable rule on a bundle."""

import logging
from collections import defaultdict
from dataclasses import dataclass, field

from specloom.model.bundle import Bundle
from specloom.model.findings import FAILED, Finding, NotChecked, Pass, Unchecked
from specloom.rules.input.suppressions import UNUSED_SUPPRESSION, by_place, read_suppressions, unused
from specloom.rules.registry import Rule, rules_for

_log = logging.getLogger(__name__)
_BLANK_TEMPLATE_RULE = "unfilled-template"


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    not_checked: list[NotChecked] = field(default_factory=list)
    passes: set[Pass] = field(default_factory=set)  # Those with a rule that applies.


def run_rules(bundle: Bundle) -> Outcome:
    outcome = Outcome()
    ran = set()
    rules = rules_for(bundle.fact_modules())
    for rule in rules.values():
        if rule.check and _applies(rule, bundle):
            ran.add(rule.name)
            outcome.passes.add(rule.pass_)
            _run(rule, bundle, outcome)
    completed = ran - {each.rule for each in outcome.not_checked}
    findings = _apply_suppressions(_one_per_cause(outcome.findings, bundle, rules), bundle, completed)
    outcome.findings = sorted(dict.fromkeys(findings), key=lambda finding: finding.order)
    return outcome


def _applies(rule: Rule, bundle: Bundle) -> bool:
    return (
        bundle.config.enabled.get(rule.name, rule.default)
        and rule.name not in bundle.waived
        and (rule.on_archives or not bundle.is_archived)
        and (rule.needs is None or bundle.fact(rule.needs) is not None)
    )


def _run(rule: Rule, bundle: Bundle, outcome: Outcome) -> None:
    assert rule.check
    try:
        results = list(rule.check(bundle))
    except Exception as error:
        _log.exception("rule %s failed on %s", rule.name, bundle.path)
        results = [Unchecked(failure_reason(error))]
    for result in results:
        if not isinstance(result, Unchecked):
            outcome.findings.append(rule.finding(result, bundle.path, bundle.config.severities.get(rule.name)))
        elif (entry := NotChecked(bundle.path, rule.name, result.reason)) not in outcome.not_checked:
            outcome.not_checked.append(entry)


def failure_reason(error: Exception) -> str:
    return f"{FAILED} with {type(error).__name__}: {error}"


def _one_per_cause(findings: list[Finding], bundle: Bundle, rules: dict[str, Rule]) -> list[Finding]:
    blank = {document.path for document in bundle.documents if document.is_blank_template}
    superseding = defaultdict(list)
    for finding in findings:
        for name in rules[finding.rule].supersedes:
            superseding[name].append(finding.span)
    return [
        finding
        for finding in findings
        if (finding.span.path not in blank or finding.rule == _BLANK_TEMPLATE_RULE)
        and not any(span.overlaps(finding.span) for span in superseding.get(finding.rule, ()))
    ]


def _apply_suppressions(findings: list[Finding], bundle: Bundle, completed: set[str]) -> list[Finding]:
    kept = findings
    for document in bundle.documents:
        if not (suppressions := document.outline.derive(read_suppressions)):
            continue
        here = by_place(finding for finding in findings if finding.span.path == document.path)
        silenced = {finding for each in suppressions for finding in each.silenced(here)}
        kept = [finding for finding in kept if finding not in silenced]
        if _applies(UNUSED_SUPPRESSION, bundle):
            severity = bundle.config.severities.get(UNUSED_SUPPRESSION.name)
            reports = [report for each in suppressions for report in unused(each, document.outline, here, completed)]
            kept += [UNUSED_SUPPRESSION.finding(report, bundle.path, severity) for report in reports]
    return kept
