"""The trace as a tree. What serves an item "calls" it: a requirement is called by decisions, tasks and then files."""

from typing import NamedTuple

from specloom.ide.cursor import Mention, home_of
from specloom.ide.relations import Relation, served_by, served_from_elsewhere, serves
from specloom.model.items import Item
from specloom.text.span import Span
from specloom.workspace.workspace import Workspace


class Branch(NamedTuple):
    end: Item | str  # An item, or the path of a file.
    is_inferred: bool
    places: list[Span]  # Where the link is written.


def below(workspace: Workspace, mention: Mention) -> list[Branch]:
    home, item = home_of(workspace, mention.items[0], mention.analysis)
    relations = [*served_by(home, item), *served_from_elsewhere(workspace, home, item)]
    files = dict.fromkeys(each.resolved for each in home.bundle.path_mentions if each.item is item and each.resolved)
    view = workspace.view(item.span.path)
    return [
        *(Branch(each.item, each.is_inferred, _written(each, each.item, item)) for each in relations),
        *(Branch(path, False, [Span.point(path)]) for path in files if not view.is_dir(path)),
    ]


def above(workspace: Workspace, mention: Mention) -> list[Branch]:
    home, item = home_of(workspace, mention.items[0], mention.analysis)
    return [Branch(each.item, each.is_inferred, _written(each, item, each.item)) for each in serves(home, item)]


def _written(relation: Relation, source: Item, target: Item) -> list[Span]:
    own = [each for each in relation.analysis.bundle.citations if each.source is source and each.target]
    places = [each.span for each in own if each.target and each.target.span == target.span]
    return [span for span in places if span.path == source.span.path] or [source.span]
