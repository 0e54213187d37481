"""What a feature or a document that the project has left behind no longer needs to hear."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace

from specloom.model import Basis, Bundle, Finding, Pass, Role, Severity
from specloom.rules.causes import folded

# All that these passes say is about work that is still to be done.
_OF_WORK_AHEAD = (Pass.COVERAGE, Pass.DRIFT, Pass.AMBIGUITY, Pass.UNDERSPEC)


def faded(findings: list[Finding], bundle: Bundle, why_left: Callable[[], str | None]) -> tuple[list[Finding], str]:
    """Exact findings become one LOW for each rule, and guesses and what lapses go. Also gives the reason."""
    fading = {each for each in findings if all(_fades(part, bundle) for part in each.unfolded())}
    if not fading or not (reason := why_left()):  # The reason is dear to find.
        return findings, ""
    kept: list[Finding] = []
    by_rule: dict[str, list[Finding]] = defaultdict(list)
    for each in findings:
        if each not in fading:
            kept.append(each)
        elif each.basis is Basis.EXACT and not all(part.lapses for part in each.unfolded()):
            # Gaps have a summary of their own.
            (kept if each.is_gap else by_rule[each.rule]).append(replace(each, severity=Severity.LOW))
    kept += [folded(first, others) for first, *others in by_rule.values()]
    return sorted(kept, key=lambda each: each.order), reason


def without_history(findings: list[Finding], bundle: Bundle) -> list[Finding]:
    """In a document that records finished work, what is about work ahead goes, and what would fade is LOW."""
    if not (past := {each.path for each in bundle.documents if each.is_history}):
        return findings
    kept = []
    for each in findings:
        if each.span.path not in past or _never_fades(each, bundle):
            kept.append(each)
        elif not (each.lapses or each.pass_ in _OF_WORK_AHEAD):
            kept.append(replace(each, severity=Severity.LOW) if each.fades else each)
    return kept


def _never_fades(finding: Finding, bundle: Bundle) -> bool:
    return finding.rule in bundle.config.severities or finding.basis is Basis.MODEL or finding.is_news


def _fades(finding: Finding, bundle: Bundle) -> bool:
    if _never_fades(finding, bundle):
        return False
    if finding.pass_ is Pass.STRUCTURE and not bundle.is_form_enforced():
        return True
    is_feature = bool(bundle.tasks) or Role.TASKS in bundle.expected
    is_guess = finding.pass_ is Pass.INCONSISTENCY and finding.basis is Basis.APPROXIMATE
    return finding.fades or finding.lapses or (is_feature and (is_guess or finding.pass_ in _OF_WORK_AHEAD))
