"""Many gaps that have one reason: the feature is finished, a document is barely started, or details go uncited."""

from collections import Counter, defaultdict
from dataclasses import replace

from specloom.model import Basis, Bundle, Family, Finding, Kind, Pass, Related, Severity, Stage
from specloom.model.tracing import LiteralTrace
from specloom.rules.gaps import newly_added
from specloom.rules.stubs import is_at_stub
from specloom.text import abridged, count, paths
from specloom.text.words import indefinite

_FEWEST_OF_A_START = 4
_FEWEST_OF_A_HABIT = 4
_LONG_LIST = 8
_LACKS = (Family.NO_TASK, Family.NO_DESIGN)


def summarised(findings: list[Finding], bundle: Bundle, *, is_left_behind: bool) -> list[Finding]:
    """Only the shared coverage rules take part, as a gate's own gaps decide its verdict."""
    gaps = [each for each in findings if each.pass_ is Pass.COVERAGE and each.family in _LACKS]
    gaps = [each for each in gaps if each.basis is not Basis.MODEL]
    if not gaps:
        return findings
    is_history = is_left_behind or bundle.stage is Stage.DONE
    summaries = _history(gaps, bundle) if is_history else _starts(gaps, bundle)
    summaries += [] if is_history else _details(_outside(summaries, gaps), bundle)
    return sorted([*_outside(summaries, findings), *summaries], key=lambda each: each.order)


def _outside(summaries: list[Finding], findings: list[Finding]) -> list[Finding]:
    taken = {(gap.rule, gap.span) for each in summaries for gap in (each, *each.folded)}
    return [each for each in findings if (each.rule, each.span) not in taken]


def _quiet(finding: Finding, bundle: Bundle) -> Finding:
    return replace(finding, severity=bundle.config.severities.get(finding.rule, Severity.LOW))


def _history(gaps: list[Finding], bundle: Bundle) -> list[Finding]:
    quiet = [_quiet(each, bundle) for each in gaps]
    if len(quiet) == 1:
        return quiet
    state = "is finished" if bundle.stage is Stage.DONE else "has been left behind"
    message = f"This feature {state}, and its trace has {count(len(quiet), 'gap')}: {_names(quiet)}"
    return _summary(quiet, message, "Check that they were built. Nothing else needs doing")


def _starts(gaps: list[Finding], bundle: Bundle) -> list[Finding]:
    by_rule: dict[str, list[Finding]] = defaultdict(list)
    for each in gaps:
        by_rule[each.rule] += [each] if each.basis is Basis.EXACT else []
    requirements = bundle.live(Kind.REQUIREMENT)
    weights = Counter(each.span for item in requirements for each in (item, item.parent) if each)
    summaries = []
    for found in by_rule.values():
        lacking = sum(weights[each.subject.place or each.span] for each in found)
        if len(found) >= _FEWEST_OF_A_START and 2 * lacking > len(requirements):
            part = "decision" if found[0].family is Family.NO_DESIGN else bundle.task_noun
            message = (
                f"{lacking} of the {len(requirements)} requirements in {paths.name(found[0].item_line[0])} "
                f"are cited by no {part}: {_names(found)}"
            )
            # A long task list that cites little is not a start: it cites in some other way, or for another document.
            is_long = found[0].family is Family.NO_TASK and len(bundle.tasks) >= max(_LONG_LIST, lacking / 2)
            found = [_quiet(each, bundle) for each in found] if is_long and not bundle.fact(LiteralTrace) else found
            summaries += _summary(
                found, message, f"Add {indefinite(part)} for each, or cite each from the {part} that covers it"
            )
    return summaries


def _details(gaps: list[Finding], bundle: Bundle) -> list[Finding]:
    """Tasks that cite only the main criteria have one habit. A criterion that is new stays in sight."""
    hints = [each for each in gaps if each.severity is Severity.LOW and each.basis is Basis.EXACT]
    if len(hints) < _FEWEST_OF_A_HABIT:
        return []
    criteria = {each.span for each in bundle.live(Kind.REQUIREMENT) if each.parent and each.parent.kind is Kind.GROUP}
    criteria -= {each.span for each in newly_added(bundle)}
    found = [each for each in hints if each.family is Family.NO_TASK and each.span in criteria]
    if len(found) < _FEWEST_OF_A_HABIT:
        return []
    message = f"{len(found)} criteria are cited by no {bundle.task_noun}: {_names(found)}"
    return _summary(found, message, f"Cite each from the {bundle.task_noun} that covers it, or add one")


def _summary(gaps: list[Finding], message: str, suggestion: str) -> list[Finding]:
    """It stands on the gravest gap, and keeps that one's fixes. A stub was just asked for, and stays in sight."""
    stubs = list(filter(is_at_stub, gaps))
    if not (gaps := [each for each in gaps if not is_at_stub(each)]):
        return stubs
    lead = max(gaps, key=lambda each: (each.severity, each.counts(strict=False)))
    related = tuple(Related(each.span, each.message) for each in gaps if each.span != lead.span)
    return [replace(lead, message=message, suggestion=suggestion, related=related, folded=tuple(gaps)), *stubs]


def _names(gaps: list[Finding]) -> str:
    return abridged(each.subject.headline for each in gaps)
