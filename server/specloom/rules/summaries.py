"""Many gaps that have one reason: the feature is finished, or a document has only just been started."""

from collections import Counter, defaultdict
from dataclasses import replace

from specloom.model import Basis, Bundle, Family, Finding, Kind, Pass, Related, Severity, Stage
from specloom.text import abridged, count, paths

_FEWEST_OF_A_START = 4
_LACKS = {Family.NO_TASK: ("task", "tasks"), Family.NO_DESIGN: ("design", "design")}


def summarised(findings: list[Finding], bundle: Bundle, *, is_left_behind: bool) -> list[Finding]:
    """Only the shared coverage rules take part, as a gate's own gaps decide its verdict."""
    gaps = [each for each in findings if each.pass_ is Pass.COVERAGE and each.family in _LACKS]
    gaps = [each for each in gaps if each.basis is not Basis.MODEL]
    if not gaps:
        return findings
    is_history = is_left_behind or bundle.stage is Stage.DONE
    summaries = [_history(gaps, bundle)] if is_history else _starts(gaps, bundle)
    taken = set(gaps) if is_history else {gap for each in summaries for gap in each.folded}
    return sorted([*(each for each in findings if each not in taken), *summaries], key=lambda each: each.order)


def _history(gaps: list[Finding], bundle: Bundle) -> Finding:
    quiet = [replace(each, severity=bundle.config.severities.get(each.rule, Severity.LOW)) for each in gaps]
    if len(quiet) == 1:
        return quiet[0]
    state = "is finished" if bundle.stage is Stage.DONE else "has been left behind"
    message = f"This feature {state}, and its trace has {count(len(quiet), 'gap')}: {_names(quiet)}"
    return _summary(quiet, message, "Check that they were built. Nothing else needs doing")


def _starts(gaps: list[Finding], bundle: Bundle) -> list[Finding]:
    by_rule = defaultdict(list)
    for each in gaps:
        by_rule[each.rule].append(each)
    requirements = bundle.live(Kind.REQUIREMENT)
    weights = Counter(each.span for item in requirements for each in (item, item.parent) if each)
    summaries = []
    for found in by_rule.values():
        lacking = sum(weights[each.span] for each in found)
        if len(found) >= _FEWEST_OF_A_START and 2 * lacking > len(requirements):
            part, document = _LACKS[found[0].family or Family.NO_TASK]
            message = (
                f"{lacking} of the {len(requirements)} requirements in {paths.name(found[0].span.path)} "
                f"have no {part} yet: {_names(found)}"
            )
            summaries.append(
                _summary(found, message, f"Finish the {document}, or cite the requirements that are served")
            )
    return summaries


def _summary(gaps: list[Finding], message: str, suggestion: str) -> Finding:
    """It stands on the gravest gap, and keeps that one's fixes."""
    lead = max(gaps, key=lambda each: (each.severity, each.counts(strict=False)))
    related = tuple(Related(each.span, each.message) for each in gaps if each.span != lead.span)
    return replace(lead, message=message, suggestion=suggestion, related=related, folded=tuple(gaps))


def _names(gaps: list[Finding]) -> str:
    return abridged(each.subject.headline for each in gaps)
