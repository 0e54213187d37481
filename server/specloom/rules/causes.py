"""One cause, one finding. Rules say what a fault is due to and what it explains, and the folding is done here."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from itertools import product

from specloom.model import Bundle, Finding, Related, Role
from specloom.rules.ambiguity import unfilled_template
from specloom.rules.registry import Rule
from specloom.text import Span


def without_echoes(findings: list[Finding], bundle: Bundle, rules: Mapping[str, Rule]) -> list[Finding]:
    """Drops what another rule says better at the same place, and all else that a blank template gives."""
    blank = {document.path for document in bundle.documents if document.is_blank_template}
    superseding = defaultdict(list)
    for finding in findings:
        for superseded in rules[finding.rule].supersedes:
            for place in _lines_of(finding.span):
                superseding[superseded, place].append(finding)

    def is_superseded(finding: Finding) -> bool:
        keys = product((finding.rule, finding.family or ""), _lines_of(finding.span))
        others = (each for key in keys for each in superseding.get(key, ()))
        return any(each.rule != finding.rule and each.span.overlaps(finding.span) for each in others)

    shown = (each for each in findings if each.span.path not in blank or each.rule == unfilled_template.name)
    return [each for each in shown if not (superseding and is_superseded(each))]


def _lines_of(span: Span) -> list[tuple[str, int]]:
    return [(span.path, line) for line in span.lines]


def one_per_cause(findings: Sequence[Finding], bundle: Bundle) -> list[Finding]:
    """A finding that explains others stands for them. Of those with one cause it is the gravest, then the first."""
    # The task list comes first, since that is what people work from.
    tasks = {document.path for document in bundle.documents if document.role is Role.TASKS}
    ranked = sorted(
        findings,
        key=lambda each: (not each.counts(strict=False), -each.severity, each.span.path not in tasks, each.order),
    )
    leads: dict[Hashable, Finding] = {}
    for finding in reversed(ranked):
        leads |= dict.fromkeys(finding.explains, finding)
    regions = [key for key in leads if isinstance(key, Span)]
    region_at = {place: each for each in regions for place in _lines_of(each)}
    above: dict[Finding, Finding] = {}

    def top(finding: Finding) -> Finding:
        while finding in above:
            finding = above[finding]
        return finding

    for finding in ranked:
        region = region_at.get(finding.span[:2])
        holders = [leads[region]] if region and region.overlaps(finding.span) else []
        if finding.cause is not None:
            holders.append(leads.setdefault(finding.cause, finding))
        if lead := next((each for each in holders if top(each) is not finding), None):
            above[finding] = lead
    groups: dict[Finding, list[Finding]] = {each: [] for each in findings if each not in above}
    for finding in (each for each in findings if each in above):
        groups[top(finding)].append(finding)
    return [folded(lead, others) for lead, others in groups.items()]


def folded(lead: Finding, others: Sequence[Finding]) -> Finding:
    if not others:
        return lead
    known = {lead.span, *(each.span for each in lead.related)}
    related = [Related(each.span, each.message) for each in others if each.span not in known]
    return replace(lead, related=(*lead.related, *related), folded=(*lead.folded, *others))
