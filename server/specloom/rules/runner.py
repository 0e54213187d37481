"""Runs every applicable rule on a bundle."""

import logging
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial

from specloom.model import Bundle, Finding, Fix, NotChecked, Pass, Severity, Stage, Unchecked, failure
from specloom.model.history import History
from specloom.rules.causes import one_per_cause, without_echoes
from specloom.rules.fading import faded, without_history
from specloom.rules.registry import Rule
from specloom.rules.stubs import moved_to_stubs
from specloom.rules.summaries import summarised
from specloom.rules.suppressions import (
    UNUSED_SUPPRESSION,
    FindingsAt,
    RuleNames,
    Suppression,
    read_suppressions,
    unused,
)
from specloom.text import Span

_log = logging.getLogger(__name__)


@dataclass
class Outcome:
    findings: list[Finding] = field(default_factory=list)
    silenced: dict[Finding, Span] = field(default_factory=dict)  # Each with its ignore comment.
    not_checked: list[NotChecked] = field(default_factory=list)
    passes: set[Pass] = field(default_factory=set)  # Those with a rule that applies.
    left_behind: str = ""  # Why its findings were quietened, if they were.


def run_rules(
    bundle: Bundle, rules: Mapping[str, Rule], all_rules: RuleNames, why_left_behind: Callable[[], str | None]
) -> Outcome:
    outcome = Outcome()
    applying = [rule for rule in rules.values() if rule.check and rule.applies(bundle)]
    for rule in applying:
        outcome.passes.add(rule.pass_)
        _run(rule, bundle, outcome)
    findings = moved_to_stubs(without_echoes(outcome.findings, bundle, rules), bundle)
    outcome.findings = _without_hidden_fixes(findings, bundle)
    # What a rule on history finds depends on the revision that it is held against.
    completed = {rule.name for rule in applying if History not in rule.needs} - {
        each.rule for each in outcome.not_checked
    }
    _apply_suppressions(outcome, bundle, completed, rules, all_rules)
    # An ignore comment speaks for its own place only, so the others of that cause still show.
    kept = (finding for finding in dict.fromkeys(outcome.findings) if finding not in outcome.silenced)
    findings = without_history(sorted(kept, key=lambda finding: finding.order), bundle)
    findings = one_per_cause(findings, bundle)
    findings, outcome.left_behind = faded(findings, bundle, why_left_behind)
    outcome.findings = summarised(findings, bundle, is_left_behind=bool(outcome.left_behind))
    return outcome


def _run(rule: Rule, bundle: Bundle, outcome: Outcome) -> None:
    try:
        condition = rule.condition(bundle)
        results = [condition] if isinstance(condition, Unchecked) else list(rule.run(bundle) if condition else ())
    except Exception as error:
        _log.exception("rule %s failed on %s", rule.name, bundle.path)
        results = [failure(error)]
    severity = bundle.config.severities.get(rule.name, Severity.LOW if rule.name in bundle.hints else None)
    spared = {each.path for each in bundle.documents if rule.name in each.waived} if results else set()
    for result in results:
        if not isinstance(result, Unchecked):
            outcome.findings += [] if result.span.path in spared else [rule.finding(result, bundle.path, severity)]
        elif (entry := NotChecked(bundle.path, rule.name, *result)) not in outcome.not_checked:
            outcome.not_checked.append(entry)


def _without_hidden_fixes(findings: list[Finding], bundle: Bundle) -> list[Finding]:
    """Text that is added below a code block that is never closed would be code, and clear nothing."""
    last_lines = {each.path: line for each in bundle.documents if (line := each.outline.open_fence()) is not None}

    def visible(finding: Finding) -> Iterator[Fix]:
        for fix in finding.fixes():
            if all(edit.span.line <= last_lines.get(edit.span.path, edit.span.line) for edit in fix.edits):
                yield fix

    return [replace(each, fix_source=partial(visible, each)) for each in findings] if last_lines else findings


def _apply_suppressions(
    outcome: Outcome, bundle: Bundle, completed: set[str], rules: Mapping[str, Rule], all_rules: RuleNames
) -> None:
    severity = bundle.config.severities.get(UNUSED_SUPPRESSION.name)
    found, when_reopened = FindingsAt(outcome.findings), cache(lambda name: _when_reopened(rules[name], bundle))

    def is_needless(suppression: Suppression) -> bool:
        if bundle.stage is not Stage.DONE or not bundle.tasks:
            return True
        # A rule for work that is still ahead may lack its facts here.
        return not any(
            rules[name].lapses or when_reopened(name).reached(suppression, name) for name in suppression.rules
        )

    for outline in (document.outline for document in bundle.documents):
        if not (suppressions := outline.derive(read_suppressions)):
            continue
        outcome.silenced |= found.silenced(suppressions)
        for each in suppressions if UNUSED_SUPPRESSION.applies(bundle) else ():
            reports = unused(each, outline, found, completed, all_rules, partial(is_needless, each))
            outcome.findings += [UNUSED_SUPPRESSION.finding(report, bundle.path, severity) for report in reports]


def _when_reopened(rule: Rule, bundle: Bundle) -> FindingsAt:
    """`--since` reopens a finished feature whose requirements changed, and some rules then say more."""
    trial = Outcome()
    bundle.stage = Stage.BUILDING
    try:
        _run(rule, bundle, trial)
    finally:
        bundle.stage = Stage.DONE
    return FindingsAt(trial.findings)
