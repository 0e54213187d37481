"""Items as symbols: the outline, the workspace search and the call hierarchy."""

from collections.abc import Iterator, Sequence

from lsprotocol import types

from specloom.ide import relations, symbols
from specloom.ide.cursor import Mention, item_around, own_bundle
from specloom.ide.relations import noun
from specloom.lsp.handlers.reading import PATIENCE
from specloom.lsp.session import Session
from specloom.model import Item, Kind, LinkBasis
from specloom.reports.bundle_labels import bundle_labels
from specloom.text import Span, one_line, paths, shorten

_NAME_WIDTH = 100
_SYMBOL_KINDS = {
    Kind.REQUIREMENT: types.SymbolKind.Interface,
    Kind.GROUP: types.SymbolKind.Namespace,
    Kind.STORY: types.SymbolKind.Namespace,
    Kind.OUTCOME: types.SymbolKind.Number,
    Kind.SCENARIO: types.SymbolKind.Event,
    Kind.DECISION: types.SymbolKind.Class,
    Kind.ADR: types.SymbolKind.Class,
    Kind.PROPERTY: types.SymbolKind.Property,
    Kind.TASK: types.SymbolKind.Function,
    Kind.COMPONENT: types.SymbolKind.Module,
    Kind.PRINCIPLE: types.SymbolKind.Constant,
    Kind.CODE: types.SymbolKind.File,
}


def document_symbols(
    session: Session, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    path = session.documents.path(params.text_document.uri)
    nodes = symbols.file_outline(session.workspace, path) if path else []
    return _nested(session, nodes) if session.abilities.nested_symbols else list(_flat(session, nodes, None))


async def workspace_symbols(session: Session, params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
    await session.scheduler.settled(PATIENCE)
    results = [result for result in session.workspace.results.values() if result.is_listed]
    labels = {result.path: label for result, label in zip(results, bundle_labels(results), strict=True)}
    return [
        types.SymbolInformation(
            location=session.documents.location(symbol.span),
            name=_name(symbol.id, symbol.title),
            kind=_kind(symbol.kind),
            container_name=labels.get(bundle, paths.name(bundle)),
        )
        for symbol, bundle in symbols.search(session.workspace, params.query)
    ]


def prepare_hierarchy(
    session: Session, params: types.CallHierarchyPrepareParams
) -> list[types.CallHierarchyItem] | None:
    mention = _mention(session, params.text_document.uri, params.position)
    return [_node(session, item) for item in mention.items] if mention else None


def incoming(session: Session, params: types.CallHierarchyIncomingCallsParams) -> list[types.CallHierarchyIncomingCall]:
    mention = _mention_of(session, params.item)
    return [
        types.CallHierarchyIncomingCall(_node(session, end, basis), [session.documents.range(each) for each in places])
        for end, basis, places in (relations.below(session.workspace, mention) if mention else ())
    ]


def outgoing(session: Session, params: types.CallHierarchyOutgoingCallsParams) -> list[types.CallHierarchyOutgoingCall]:
    mention = _mention_of(session, params.item)
    return [
        types.CallHierarchyOutgoingCall(_node(session, end, basis), [session.documents.range(each) for each in places])
        for end, basis, places in (relations.above(session.workspace, mention) if mention else ())
    ]


def _mention(session: Session, uri: str, position: types.Position) -> Mention | None:
    cursor = session.documents.span(uri, position)
    mention = item_around(session.workspace, cursor) if cursor and own_bundle(session.workspace, cursor.path) else None
    return mention if mention and mention.items else None


def _mention_of(session: Session, node: types.CallHierarchyItem) -> Mention | None:
    """A node stands for the item defined there, even where that place also cites another."""
    cursor = session.documents.span(node.uri, node.selection_range.start)
    if not cursor or node.kind == types.SymbolKind.File or not (location := session.workspace.location_of(cursor.path)):
        return None
    analysis = session.workspace.analysis(location)
    here = (each for each in analysis.bundle.items if each.span[:3] == cursor[:3])
    return next((Mention(item.span, (item,), analysis) for item in here), None)


def _node(session: Session, end: Item | str, basis: LinkBasis = LinkBasis.CITED) -> types.CallHierarchyItem:
    documents = session.documents
    if isinstance(end, str):
        top = documents.range(Span.point(end))
        folder = paths.relative(paths.parent(end), session.workspace.view(end).root)
        return types.CallHierarchyItem(
            paths.name(end), types.SymbolKind.File, documents.uri(end), top, top, detail=folder
        )
    return types.CallHierarchyItem(
        name=_name(end.id, end.title),
        kind=_kind(end.kind),
        uri=documents.uri(end.span.path),
        range=documents.range(symbols.whole_extent(end)),
        selection_range=documents.range(end.span),
        detail=", ".join(filter(None, [_detail(end), basis.remark])),
    )


def _nested(session: Session, nodes: Sequence[symbols.Node]) -> list[types.DocumentSymbol]:
    return [
        types.DocumentSymbol(
            name=_name(node.item.id, node.item.title),
            kind=_kind(node.item.kind),
            range=session.documents.range(node.extent),
            selection_range=session.documents.range(node.item.span),
            detail=_detail(node.item),
            children=_nested(session, node.children),
        )
        for node in nodes
    ]


def _flat(session: Session, nodes: Sequence[symbols.Node], container: str | None) -> Iterator[types.SymbolInformation]:
    for node in nodes:
        name, location = _name(node.item.id, node.item.title), session.documents.location(node.extent)
        yield types.SymbolInformation(
            location=location, name=name, kind=_kind(node.item.kind), container_name=container
        )
        yield from _flat(session, node.children, name)


def _name(identifier: str, title: str) -> str:
    return one_line(shorten(symbols.full_name(identifier, title), _NAME_WIDTH)) or "(unnamed)"


def _kind(kind: Kind) -> types.SymbolKind:
    return _SYMBOL_KINDS.get(kind, types.SymbolKind.Key)


def _detail(item: Item) -> str:
    return f"{noun(item.kind)}, {item.state}" if item.state else noun(item.kind)
