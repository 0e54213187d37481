"""A kept review, held against today's text: its findings, its links and how far it still holds."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache

from specloom.judge.anchors import Spot, follow
from specloom.judge.changes import Changes, changes_since
from specloom.judge.dossier import Dossier, dossier_of
from specloom.judge.findings import Holders, answered, details_of, related_to
from specloom.judge.folder import Own
from specloom.judge.keeping import record_of, unusable_saved
from specloom.judge.model_rule import CONSTITUTION_RULE, ReadingRule, agenda_of, due
from specloom.judge.record import Record, id_of
from specloom.judge.replies import Claim
from specloom.model import (
    CONVINCED,
    Bundle,
    Fix,
    Item,
    Kind,
    Link,
    LinkBasis,
    Project,
    Report,
    Severity,
    Subject,
    Unchecked,
)
from specloom.model.judgement import NEEDS_JUDGE, Judgement, Standing
from specloom.rules.registry import Rule
from specloom.text import Edit, paths, printable, shorten

SERVED = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME)
_MESSAGE_WIDTH = 500
_FIX_WIDTH = 80


def judgement_of(bundle: Bundle, project: Project, rules: Mapping[str, Rule], own: Own | None) -> Judgement:
    asked = due(ReadingRule, bundle, rules)
    dossier, unread = dossier_of(bundle, project, with_constitution=CONSTITUTION_RULE in asked)
    record, holders = record_of(bundle.path, project, own, dossier, asked), Holders(bundle)
    results, settled = answered(agenda_of(bundle, project, rules), record, holders)
    changes = changes_by_rule(record, dossier, asked)
    for name in asked:
        results[name] += [NEEDS_JUDGE] if name not in changes or changes[name].count else []
    for claim in record.findings:
        is_open = claim.rule in changes and id_of(claim) not in record.dismissed
        if is_open and (spots := follow(claim, dossier, changes[claim.rule])):
            results[claim.rule].append(_report(claim, spots, asked[claim.rule], holders.at(spots[0].span)))
    if record.is_empty:
        return Judgement(_with_cause(results, bundle, project))
    if unread and asked:
        results[next(iter(asked))].append(Unchecked(f"{unread[0]} could not be read, so the model did not see it"))
    most = max(changes.values(), key=lambda each: each.count, default=Changes())
    is_whole = not unread and not any(each is NEEDS_JUDGE for entries in results.values() for each in entries)
    changed = [dossier[name].span(each) for name, written in most.written.items() for each in written]
    links = _links(record, bundle, dossier)
    standing = Standing(record.model, most.count, is_whole)
    return Judgement(_with_cause(results, bundle, project), standing, changed, links, settled)


def changes_by_rule(record: Record, dossier: Dossier, rules: Iterable[str]) -> dict[str, Changes]:
    """Only for the rules that have been answered."""
    found: dict[str, Changes] = {}
    for read in record.read:
        if own := [name for name in rules if name in read.rules and name not in found]:
            found |= dict.fromkeys(own, changes_since(read.layout, dossier))
    return found


def _with_cause(
    results: Mapping[str, Sequence[Report | Unchecked]], bundle: Bundle, project: Project
) -> Mapping[str, Sequence[Report | Unchecked]]:
    """Someone who expects a colleague's findings should learn why there are none."""
    if not (trouble := unusable_saved(bundle.path, project)):
        return results
    cause = Unchecked(trouble)
    return {rule: [cause if each is NEEDS_JUDGE else each for each in entries] for rule, entries in results.items()}


@lru_cache(maxsize=1024)  # A keystroke moves few of them.
def _report(claim: Claim, spots: tuple[Spot, ...], rule: ReadingRule, holder: str | None) -> Report:
    first, *others = spots
    subject, fault = holder or shorten(first.text), shorten(claim.message, _MESSAGE_WIDTH).rstrip(".")
    return Report(
        first.span,
        f"{fault} (according to {claim.model})",
        rule.query.suggestion,
        tuple(_replacements(claim, spots)),
        [related_to(each.span, each.text) for each in others],
        Severity.LOW if claim.conviction < CONVINCED else None,
        details=details_of(claim, subject, [each.text for each in spots]),
        subject=Subject(subject, headline=fault),
    )


def _replacements(claim: Claim, spots: Sequence[Spot]) -> Iterator[Fix]:
    """Never safe: they are a model's guess, or whatever a saved file says."""
    for place, spot in zip(claim.places, spots, strict=True):
        text = place.replacement
        if text and spot.can_replace and text != spot.text and printable(text) == text:
            where = "" if spot.span.path == spots[0].span.path else f" in {paths.name(spot.span.path)}"
            title = f'Replace "{shorten(spot.text, _FIX_WIDTH // 2)}"{where} with "{shorten(text, _FIX_WIDTH)}"'
            yield Fix.of(title, Edit(spot.span, text))


def ends_of(bundle: Bundle, dossier: Dossier, *kinds: Kind) -> dict[tuple[str, str], Item]:
    """By ID and the key of its paragraph."""
    sheets = {each.path: each for each in dossier.values()}
    return {
        (item.id, sheet.at(item.span.line).key): item
        for item in bundle.live(*kinds)
        if (sheet := sheets.get(item.span.path))
    }


def _links(record: Record, bundle: Bundle, dossier: Dossier) -> list[Link]:
    if not record.links:
        return []
    served, tasks = ends_of(bundle, dossier, *SERVED), ends_of(bundle, dossier, Kind.TASK)
    pairs = ((tasks.get(task), served.get(requirement)) for requirement, task in record.links)
    return [Link(task, requirement, LinkBasis.MODEL) for task, requirement in pairs if task and requirement]
