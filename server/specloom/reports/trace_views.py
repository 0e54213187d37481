"""The traces that `--suggest` and `--since` ask for, as analyses that any format can show."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from specloom.matching.candidates import Candidates
from specloom.model import Analysis, Bundle, Item, Kind, Link, LinkBasis
from specloom.model.history import History, ShownChanges


def with_suggestions(analysis: Analysis, limit: int) -> Analysis:
    """Each task's inferred links become its best candidates, whatever their score."""
    bundle = analysis.bundle
    if not (bundle.of_kind(Kind.TASK) and bundle.of_kind(Kind.REQUIREMENT)):
        return analysis
    candidates = Candidates(bundle, Kind.TASK)
    kept = [link for link in bundle.links if link.basis is not LinkBasis.INFERRED or link.source.kind is not Kind.TASK]
    suggested = [link for task in bundle.of_kind(Kind.TASK) for link in candidates.best(task, limit)]
    return _view(analysis, bundle.items, [*kept, *suggested])


def touched_by(history: History, analysis: Analysis) -> Analysis:
    """Only the items that changed, all that depends on them, and what a changed task serves."""
    bundle = analysis.bundle
    changed = {*history.reworded, *history.added}
    touched = changed | {item for citing in history.removed.values() for item in citing}
    touched |= {end for shift in history.shifts for end in (shift.citation.source, shift.now) if end}
    touched |= {*with_dependents(changed, bundle), *history.renumbered}
    touched |= {link.target for item in changed if item.kind is Kind.TASK for link in bundle.links_from(item)}
    links = [link for link in bundle.links if link.source in touched and link.target in touched]
    view = _view(analysis, [item for item in bundle.items if item in touched], links)
    view.bundle.add_fact(ShownChanges(history))
    return view


def with_dependents(items: Collection[Item], bundle: Bundle) -> list[Item]:
    """The items, and then what rests on them, nearest first. Nothing rests on a task."""
    found, seen = list(items), set(items)
    for item in (each for each in found if each.kind is not Kind.TASK):
        found += (sources := [link.source for link in bundle.links_to(item) if link.source not in seen])
        seen.update(sources)
    return found


def _view(analysis: Analysis, items: list[Item], links: Iterable[Link]) -> Analysis:
    bundle = replace(analysis.bundle, items=items)
    for link in links:
        bundle.add_link(link)
    return replace(analysis, bundle=bundle, whole=analysis.whole or analysis.bundle)
