"""An item's neighbours in the trace: their summary, and the tree in which what serves an item calls it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specloom.ide.cursor import Mention, citing_bundles, home_of, same_item
from specloom.model import Analysis, Bundle, Item, Kind, Link, LinkBasis, State
from specloom.text import Span, count
from specloom.workspace.workspace import Workspace

# What work is done for, as opposed to the work itself.
GOALS = (Kind.REQUIREMENT, Kind.GROUP, Kind.STORY)
_NOUNS = {Kind.GROUP: "requirement", Kind.CODE: "code reference", Kind.ADR: "ADR", Kind.RESEARCH: "finding"}


class Relation(NamedTuple):
    item: Item
    basis: LinkBasis
    analysis: Analysis  # The bundle that knows of the link.


def noun(kind: Kind) -> str:
    return _NOUNS.get(kind, kind.value)


def counted(number: int, kind: Kind) -> str:
    return count(number, noun(kind))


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
        bases = Counter(each.basis for each in of_kind)
        for basis in (each for each in LinkBasis if each.remark and bases[each]):
            part += f" ({basis.remark})" if len(bases) == 1 else f" ({bases[basis]} {basis.remark})"
        parts.append(part)
    return " · ".join(parts)


def _relations(ends: Iterable[tuple[Item, Link]], analysis: Analysis) -> list[Relation]:
    surest = {item: link.basis for item, link in sorted(ends, key=lambda each: -each[1].basis.doubt)}
    return [Relation(item, surest[item], analysis) for item in sorted(surest, key=lambda each: each.span)]


class Branch(NamedTuple):
    end: Item | str  # An item, or the path of a file.
    basis: LinkBasis
    places: list[Span]  # Where the link is written.


def below(workspace: Workspace, mention: Mention) -> list[Branch]:
    home, item = home_of(workspace, mention.items[0], mention.analysis)
    relations = [*served_by(home, item), *served_from_elsewhere(workspace, home, item)]
    files = dict.fromkeys(each.resolved for each in home.bundle.path_mentions if each.item is item and each.resolved)
    view = workspace.view(item.span.path)
    return [
        *(Branch(each.item, each.basis, _written(each, each.item, item)) for each in relations),
        *(Branch(path, LinkBasis.CITED, [Span.point(path)]) for path in files if not view.is_dir(path)),
    ]


def above(workspace: Workspace, mention: Mention) -> list[Branch]:
    home, item = home_of(workspace, mention.items[0], mention.analysis)
    return [Branch(each.item, each.basis, _written(each, item, each.item)) for each in serves(home, item)]


def _written(relation: Relation, source: Item, target: Item) -> list[Span]:
    own = [each for each in relation.analysis.bundle.citations if each.source is source and each.target]
    places = [each.span for each in own if each.target and each.target.span == target.span]
    return [span for span in places if span.path == source.span.path] or [source.span]
