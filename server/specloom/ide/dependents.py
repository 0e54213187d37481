"""All that rests on an item, however far down the trace."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from specloom.ide.cursor import Mention, home_of
from specloom.ide.relations import Relation, served_by, served_from_elsewhere
from specloom.model import Analysis, Item, Kind, LinkBasis
from specloom.workspace.workspace import Workspace


class Dependent(NamedTuple):
    item: Item
    analysis: Analysis
    through: Item | None  # What it links to or is part of. None for the item that was asked about.
    basis: LinkBasis  # Of the least sure link on the surest way to it.


def with_dependents(workspace: Workspace, mention: Mention) -> list[Dependent]:
    """The item itself, then the surest and nearest first."""
    home, start = home_of(workspace, mention.items[0], mention.analysis)
    order, found = count(), {}
    waiting = [(0, next(order), Dependent(start, home, None, LinkBasis.CITED))]
    while waiting:
        each = heappop(waiting)[2]
        # By its place, as a bundle that is loaded again has new objects.
        if (key := (each.item.span, each.item.id)) not in found:
            found[key] = each
            for item, basis, analysis in _next_down(workspace, each, follows_tasks=start.kind is Kind.TASK):
                weakest = max(basis, each.basis, key=lambda one: one.doubt)
                heappush(waiting, (weakest.doubt, next(order), Dependent(item, analysis, each.item, weakest)))
    return list(found.values())


def _next_down(workspace: Workspace, above: Dependent, *, follows_tasks: bool) -> Iterator[Relation]:
    """A task that only waits for a requirement's task does not build that requirement."""
    item, home = above.item, above.analysis
    yield from (Relation(each, LinkBasis.CITED, home) for each in home.bundle.items if each.parent is item)
    if follows_tasks or item.kind is not Kind.TASK:
        yield from served_by(home, item)
        yield from served_from_elsewhere(workspace, home, item)
