"""Requests that change nothing: hover, navigation, links, lenses and hints."""

from lsprotocol import types

from specloom.ide import annotations, navigation
from specloom.ide.cursor import Mention, mention_at, own_bundle
from specloom.ide.hover import card_of
from specloom.ide.hover_text import HoverText
from specloom.ide.named import Named, named_at
from specloom.lsp.session import Session
from specloom.text import one_line
from specloom.text.uris import uri_of

SHOW_LOCATIONS = "specloom.showLocations"
PATIENCE = 2.0  # Seconds that a search waits for indexing, before it answers from what is known.


def hover(session: Session, params: types.HoverParams) -> types.Hover | None:
    session.scheduler.give_way()
    mention = _mention(session, params.text_document.uri, params.position)
    plain = session.abilities.plain_hover
    text = HoverText(plain=plain)
    if mention and mention.items:
        span = mention.span
        items = mention.items
        value = text.of_items(items) if items[1:] else text.of_card(card_of(session.workspace, mention))
    elif named := _named(session, params.text_document.uri, params.position):
        span, value = named.span, text.of_named(named)
    else:
        return None
    contents = types.MarkupContent(types.MarkupKind.PlainText if plain else types.MarkupKind.Markdown, value)
    return types.Hover(contents, session.documents.range(span))


def definition(session: Session, params: types.DefinitionParams) -> list[types.Location] | None:
    cursor = session.documents.span(params.text_document.uri, params.position)
    spans = navigation.definitions(session.workspace, cursor) if cursor else []
    return [session.documents.location(span) for span in spans] or None


async def references(session: Session, params: types.ReferenceParams) -> list[types.Location] | None:
    await session.scheduler.settled(PATIENCE)
    with_definition = params.context.include_declaration
    if mention := _mention(session, params.text_document.uri, params.position):
        spans = navigation.references(session.workspace, mention, with_definition=with_definition)
    elif named := _named(session, params.text_document.uri, params.position):
        spans = named.references(with_definition=with_definition)
    else:
        return None
    return [session.documents.location(span) for span in spans]


def highlights(session: Session, params: types.DocumentHighlightParams) -> list[types.DocumentHighlight] | None:
    path = session.documents.path(params.text_document.uri)
    is_spec = path and own_bundle(session.workspace, path)
    cursor = session.documents.span(params.text_document.uri, params.position) if is_spec else None
    # Editors ask after each keystroke.
    if not cursor or not (mention := mention_at(session.workspace, cursor, may_search=False)):
        return None
    kinds = {True: types.DocumentHighlightKind.Write, False: types.DocumentHighlightKind.Read}
    return [
        types.DocumentHighlight(session.documents.range(span), kinds[is_definition])
        for span, is_definition in navigation.highlights(mention).items()
    ]


def document_links(session: Session, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    path = session.documents.path(params.text_document.uri)
    return [
        types.DocumentLink(
            session.documents.range(link.span), uri_of(link.path) + f"#L{link.line + 1}" * bool(link.line)
        )
        for link in (navigation.path_links(session.workspace, path) if path else ())
    ]


def code_lenses(session: Session, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri, documents, found = params.text_document.uri, session.documents, []
    path = session.documents.path(uri)
    for lens in annotations.lenses(session.workspace, path) if path and session.settings.code_lens else ():
        where = documents.range(lens.span)
        arguments = [uri, where.start, [documents.location(span) for span in lens.places]]
        found.append(
            types.CodeLens(where, types.Command(title=lens.title, command=SHOW_LOCATIONS, arguments=arguments))
        )
    return found


def inlay_hints(session: Session, params: types.InlayHintParams) -> list[types.InlayHint]:
    within = session.documents.span(params.text_document.uri, params.range.start, params.range.end)
    return [
        types.InlayHint(
            session.documents.position(hint.after.path, *hint.after.end),
            one_line(hint.text),
            tooltip=one_line(hint.item.title),
            padding_left=True,
        )
        for hint in (annotations.hints(session.workspace, within) if within and session.settings.inlay_hints else ())
    ]


def _named(session: Session, uri: str, position: types.Position) -> Named | None:
    cursor = session.documents.span(uri, position)
    return named_at(session.workspace, cursor) if cursor else None


def _mention(session: Session, uri: str, position: types.Position) -> Mention | None:
    cursor = session.documents.span(uri, position)
    return mention_at(session.workspace, cursor) if cursor else None
