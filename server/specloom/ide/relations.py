"""An item's neighbours in the trace, and their summary."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specloom.ide.cursor import citing_bundles, same_item
from specloom.model.analysis import Analysis
from specloom.model.bundle import Bundle
from specloom.model.items import Item, Kind, Link, LinkBasis, State
from specloom.workspace.workspace import Workspace

# What work is done for, as opposed to the work itself.
GOALS = (Kind.REQUIREMENT, Kind.GROUP, Kind.STORY)
_NOUNS = {Kind.GROUP: "requirement", Kind.CODE: "code reference", Kind.ADR: "ADR", Kind.RESEARCH: "finding"}
_PLURALS = {Kind.STORY: "stories", Kind.PROPERTY: "properties"}


class Relation(NamedTuple):
    item: Item
    is_inferred: bool
    analysis: Analysis  # The bundle that knows of the link.


def noun(kind: Kind) -> str:
    return _NOUNS.get(kind, kind.value)


def plural(kind: Kind) -> str:
    return _PLURALS.get(kind, f"{noun(kind)}s")


def counted(number: int, kind: Kind) -> str:
    return f"{number} {noun(kind) if number == 1 else plural(kind)}"


def members(bundle: Bundle, item: Item) -> list[Item]:
    """An item, and for a heading over criteria, those too: links run to them."""
    return [item, *(each for each in bundle.items if each.parent is item)] if item.kind is Kind.GROUP else [item]


def served_by(analysis: Analysis, item: Item) -> list[Relation]:
    """The items of its own bundle that link to an item."""
    links = [link for each in members(analysis.bundle, item) for link in analysis.bundle.links_to(each)]
    return _relations(((link.source, link) for link in links), analysis)


def served_from_elsewhere(workspace: Workspace, home: Analysis, item: Item, limit: int | None = None) -> list[Relation]:
    wanted, found = members(home.bundle, item), []
    for other in citing_bundles(workspace, home, limit):
        borrowed = [each for each in other.bundle.borrowed if any(same_item(each, own) for own in wanted)]
        found += _relations(((link.source, link) for each in borrowed for link in other.bundle.links_to(each)), other)
    return found


def serves(analysis: Analysis, item: Item) -> list[Relation]:
    return _relations(((link.target, link) for link in analysis.bundle.links_from(item)), analysis)


def summary(relations: Sequence[Relation]) -> str:
    """As in "2 decisions · 3 tasks, 1 done"."""
    parts = []
    kinds = Counter(each.item.kind for each in relations)
    for kind in (kind for kind in Kind if kinds[kind]):
        of_kind = [each for each in relations if each.item.kind is kind]
        part = counted(len(of_kind), kind)
        if done := sum(each.item.state is State.DONE for each in of_kind):
            part += f", {done} done"
        if inferred := sum(each.is_inferred for each in of_kind):
            part += " (inferred)" if inferred == len(of_kind) else f" ({inferred} inferred)"
        parts.append(part)
    return " · ".join(parts)


def _relations(ends: Iterable[tuple[Item, Link]], analysis: Analysis) -> list[Relation]:
    inferred: dict[Item, bool] = {}
    for item, link in ends:
        inferred[item] = inferred.get(item, True) and link.basis is LinkBasis.INFERRED
    return [Relation(item, inferred[item], analysis) for item in sorted(inferred, key=lambda each: each.span)]
