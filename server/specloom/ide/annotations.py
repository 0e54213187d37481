"""What the editor draws between the lines: lenses above items, and hints after citations."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from specloom.ide.cursor import own_bundle
from specloom.ide.named.rules import rules_in
from specloom.ide.relations import GOALS, served_by, summary
from specloom.markdown import strip_markup
from specloom.model import Analysis, Family, Form, Item, Kind, Naming, Role, Tag
from specloom.model.gaps import gap_findings
from specloom.model.items import NEED_NO_TASK
from specloom.model.judgement import Judgement
from specloom.text import Span, count, regex, shorten
from specloom.workspace.workspace import Workspace

_DUTY = regex(r"\b(?:SHALL|MUST|SHOULD|shall|must|DEVE|DEBE) (?=\S)")
_UP_TO_THE_OUTCOME = regex(r"(?i)(?:given|when)\b.*?\bthen:? (?:(?:the|an?) )?(?=\S)")
_HINT_WIDTH = 32
_RULE_WIDTH = 80
_NARROWEST_HINT = 18
_HINTS_WIDTH_A_LINE = 43  # VS Code cuts off the rest.


class Lens(NamedTuple):
    span: Span
    title: str
    places: list[Span]


class Hint(NamedTuple):
    after: Span
    text: str
    item: Item


def lenses(workspace: Workspace, path: str) -> list[Lens]:
    if not (location := workspace.location_of(path)):
        return []
    analysis = workspace.analysis(location)
    bundle, found = analysis.bundle, []
    if (judgement := bundle.fact(Judgement)) and judgement.standing and bundle.outline(path):
        found.append(Lens(Span.point(path), str(judgement.standing), list(judgement.changed)))
    # Where no task cites any requirement, a "no tasks" on each would say nothing.
    shows_gaps = {
        kind: bool(bundle.document(Role.TASKS)) and any(bundle.has_task(each) for each in bundle.of_kind(kind))
        for kind in (Kind.REQUIREMENT, Kind.STORY)
    }
    reported = {each.item_line for each in gap_findings(analysis.findings) if each.family is Family.NO_TASK}
    for item in bundle.of_kind(*GOALS, Kind.DECISION):
        if item.span.path != path or Tag.RETIRED in item.tags:
            continue
        relations = served_by(analysis, item)
        needs_task = (shows_gaps.get(item.kind) and item.tags.isdisjoint(NEED_NO_TASK)) or item.span[:2] in reported
        is_gap = needs_task and not any(each.item.kind is Kind.TASK for each in relations)
        if title := " · ".join(filter(None, [summary(relations), "no tasks" if is_gap else ""])):
            found.append(Lens(item.span, title, [each.item.span for each in relations]))
    return [*found, *_rule_lenses(analysis, path)]


def _rule_lenses(analysis: Analysis, path: str) -> Iterator[Lens]:
    """What a sentence was taken to mean, leading to the imports that break it. A diagram speaks for itself."""
    outline = analysis.bundle.outline(path)
    if not (outline and (rules := rules_in(analysis.bundle, path))):
        return
    breaches = defaultdict(list)
    for finding in (each for lead in analysis.findings for each in lead.unfolded() if each.span.path != path):
        breaches[finding.details.get("spec_line"), finding.details.get("spec_text")].append(finding.span)
    for rule in rules:
        span, text = rule.statement.span, rule.statement.text
        is_drawn = (fence := outline.fence_at(span.line)) and fence.info.startswith("mermaid")
        if rule.doubt.is_on_code if rule.doubt else not is_drawn:
            broken = breaches[span.line + 1, text]
            said = shorten("; ".join(rule.meanings), _RULE_WIDTH)
            parts = [
                said,
                rule.standing * (rule.standing != "exact"),
                f"broken {count(len(broken), 'time')}" * bool(broken),
            ]
            title = " · ".join(filter(None, parts))
            yield Lens(span, f"Read as: {title}" if said else title.capitalize(), broken or [span])


def hints(workspace: Workspace, within: Span) -> list[Hint]:
    if not (bundle := own_bundle(workspace, within.path)):
        return []
    by_line: dict[int, dict[Span, Item]] = {}
    for citation in bundle.citations:
        item, span = citation.target, citation.span
        # A hint inside a range would read as if it named the whole of it.
        if (
            item
            and span.overlaps(within)
            and citation.form is Form.FULL
            and not citation.run
            and _needs_hint(item, span)
        ):
            by_line.setdefault(span.line, {})[span] = item
    outline, found = bundle.outline(within.path), []
    for line, cited in by_line.items():
        width = max(_NARROWEST_HINT, min(_HINT_WIDTH, _HINTS_WIDTH_A_LINE // len(cited)))
        written = outline.visible[line].casefold() if outline else ""
        found += [
            Hint(span, _quoted(_gist(item), width), item)
            for span, item in cited.items()
            if item.title.casefold() not in written
        ]
    return sorted(found, key=lambda hint: hint.after)


def _quoted(text: str, width: int) -> str:
    """VS Code can wrap a line before “. It takes a bare hint for part of the ID, and wraps at the dot of 1.2."""
    return f"“{shorten(text, width - 2)}”"


def _gist(item: Item) -> str:
    """Items start alike, as in "WHEN ... the system SHALL" or "Given ... Then". What follows tells them apart."""
    opening = _DUTY.search(item.title) or _UP_TO_THE_OUTCOME.match(strip_markup(item.text))
    return opening.string[opening.end() :] if opening else item.title


def _needs_hint(item: Item, cited_at: Span) -> bool:
    """Not within its own text, as in "Decision-1 covers"."""
    return (
        item.naming in (Naming.WRITTEN, Naming.POSITION, Naming.FILE)
        and bool(item.title)
        and not item.extent.overlaps(cited_at)
    )
