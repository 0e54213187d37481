"""A change's deltas against those of the other open changes."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from specloom.formats.openspec.facts import Change, Delta, Operation
from specloom.formats.openspec.rules.copies import lost_scenarios, wording
from specloom.formats.openspec.rules.habits import Fault, fading, habit, unless_synced
from specloom.model import Bundle, Pass, Related, Report, Severity
from specloom.rules.registry import rule
from specloom.text import Span, listing, paths


class _Copy(NamedTuple):
    """What one change does to a requirement."""

    change: str
    operation: Operation | None
    span: Span
    result: Hashable
    drops_scenarios: bool = False


@rule("overlapping-change", Pass.INCONSISTENCY, Severity.MEDIUM)
def overlapping_change(change: Change, bundle: Bundle) -> Iterator[Report]:
    """Open changes add, modify, remove or rename one requirement in different ways. One of them has the finding.

    ## Why it matters
    Each replaces the whole requirement, so the one that is archived second undoes the first, or fails.

    ## Fix
    Archive one, then rewrite the other's delta from the new main spec.
    """
    found = [report for delta in change.deltas for report in _overlaps(delta, paths.name(bundle.path))]
    own = sorted((each for each in found if each.cause is None), key=lambda each: each.span)
    if own:  # The other changes get no finding, so the one that is shown links to them all.
        own[0] = replace(own[0], related=[there for each in own for there in each.related])
    reports = [*habit(("overlap", bundle.path), own), *(each for each in found if each.cause is not None)]
    yield from fading(unless_synced(reports, change, bundle), bundle)


def _overlaps(delta: Delta, change: str) -> Iterator[Report]:
    rivals = [_copies(replace(delta, file=rival.file), rival.change) for rival in delta.rivals]
    for name, ours in _copies(delta, change).items() if rivals else ():
        # Any other operation builds on ADDED.
        is_added = ours.operation is Operation.ADDED
        others = [each[name] for each in rivals if name in each]
        others = [each for each in others if (each.operation is Operation.ADDED) == is_added]
        differing = [each.change for each in others if (each.operation, each.result) != (ours.operation, ours.result)]
        # A copy that drops scenarios has a finding on this line already.
        if differing and ours is min(ours, *others, key=lambda each: (each.drops_scenarios, each.change)):
            yield Report(
                ours.span,
                f'"{name}" of {delta.capability} is also changed by {listing(differing)}',
                "Archive one, then rewrite the other from the main spec",
                related=[Related(each.span, f"{each.operation} in {each.change}") for each in others],
                cause=Fault.DROPPED.of(delta.file) if ours.drops_scenarios else None,
            )


def _copies(delta: Delta, change: str) -> dict[str, _Copy]:
    file = delta.file
    copies = {old.name: _Copy(change, Operation.RENAMED, old.span, new.name) for old, new in file.renames}
    for each in reversed(file.entries()):
        text = () if each.operation is Operation.REMOVED else wording(file, each.item.extent)
        drops = each.operation is Operation.MODIFIED and bool(lost_scenarios(delta.original(each.name), each))
        copies[each.name] = _Copy(change, each.operation, each.span, text, drops)
    return copies
