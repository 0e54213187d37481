"""Takes the author to the words that a quick fix has left for them to write, which may be in another file."""

from lsprotocol import types

from specloom.lsp.handlers.request import Request
from specloom.lsp.session import Session
from specloom.model import Fix, UserError
from specloom.text import Source, regex

SELECT = "specloom.select"
_BLANK = regex(r"TODO(?: [a-z]+)+")
_PLACE = ("line", "start", "end")


def selecting_blank(session: Session, fix: Fix) -> types.Command | None:
    """Its place is worked out now, as the editor may run it before it has told of the edit."""
    for edit in fix.edits if session.abilities.selects_blanks else ():
        if blank := _BLANK.search(edit.text):
            path = edit.span.path
            source = session.workspace.read(path) or Source(path, "")
            above = [each for each in fix.edits if each.span.path == path and each.span < edit.span]
            head = Source(path, source.text[: source.offset(*edit.span.start)]).edited(above)
            lines = Source(path, head.text + edit.text[: blank.end()]).lines
            end = session.abilities.encoding.units(lines[-1], len(lines[-1]))
            place = dict(zip(_PLACE, (len(lines) - 1, end - len(blank[0]), end), strict=True))
            return types.Command(
                "Select what is left to write", SELECT, arguments=[{"uri": session.documents.uri(path), **place}]
            )
    return None


async def select(session: Session, request: Request) -> None:
    line, start, end = place = [request.arguments.get(name, -1) for name in _PLACE]
    if not request.path or not all(type(each) is int and each >= 0 for each in place):
        raise UserError(f"{SELECT} takes the argument that a quick fix gives it")
    selection = types.Range(types.Position(line, start), types.Position(line, end))
    shown = types.ShowDocumentParams(session.documents.uri(request.path), take_focus=True, selection=selection)
    await session.connection.send_request_async(types.WINDOW_SHOW_DOCUMENT, shown)
