"""Items as an outline of a file, and as a search of the workspace."""

import heapq
from dataclasses import dataclass, field

from specloom.ide.cursor import own_bundle
from specloom.model import Item, Symbol
from specloom.text import Span
from specloom.workspace.workspace import Workspace

_MOST_RESULTS = 200


@dataclass
class Node:
    item: Item
    extent: Span
    children: list["Node"] = field(default_factory=list)


def full_name(identifier: str, title: str) -> str:
    is_title = not title or title.startswith(identifier.rstrip("…"))
    return (title or identifier) if is_title else f"{identifier} {title}"


def whole_extent(item: Item) -> Span:
    """Editors refuse a symbol whose name lies outside it."""
    return Span(item.span.path, *min(item.span.start, item.extent.start), *max(item.span.end, item.extent.end))


def file_outline(workspace: Workspace, path: str) -> list[Node]:
    bundle = own_bundle(workspace, path)
    nodes = [Node(item, whole_extent(item)) for item in (bundle.items if bundle else ()) if item.span.path == path]
    top: list[Node] = []
    open_nodes: list[Node] = []
    for node in sorted(nodes, key=lambda each: (each.extent.start, -each.extent.end_line)):
        while open_nodes and (open_nodes[-1].extent.end < node.extent.end or open_nodes[-1].extent == node.extent):
            open_nodes.pop()
        (open_nodes[-1].children if open_nodes else top).append(node)
        open_nodes.append(node)
    return top


def search(workspace: Workspace, query: str) -> list[tuple[Symbol, str]]:
    """Items whose ID and title hold every word, with their bundles. IDs come first, and bundles with an open file."""
    wanted, words = query.casefold().strip(), query.casefold().split()
    in_use = {workspace.location_of(path) for path in workspace.disk.store.buffers}
    ranked = []
    for location, result in workspace.results.items():
        for symbol in result.symbols if result.is_listed or location in in_use else ():
            identifier = symbol.id.casefold()
            text = f"{identifier} {symbol.title.casefold()}"
            if all(word in text for word in words):
                rank = (identifier != wanted, not identifier.startswith(wanted), location not in in_use, symbol.span)
                ranked.append((rank, symbol, result.path))
    return [(symbol, bundle) for _, symbol, bundle in heapq.nsmallest(_MOST_RESULTS, ranked, key=lambda each: each[0])]
