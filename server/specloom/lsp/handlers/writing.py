"""Completion and rename."""

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from specloom.ide import completion
from specloom.ide.free_ids import FreeId
from specloom.ide.relations import noun
from specloom.ide.rename import renamable, rename
from specloom.lsp.refactoring import refactoring_edit, tell_what_is_left
from specloom.lsp.session import Session
from specloom.model import Suggestion
from specloom.text import one_line, shorten

_DETAIL_WIDTH = 80
_DOCUMENTATION_WIDTH = 600


def complete(session: Session, params: types.CompletionParams) -> dict[str, object]:
    """Plain JSON: this runs on keystrokes, and typed objects take longer to send than the list takes to make."""
    session.scheduler.give_way()
    cursor = session.documents.span(params.text_document.uri, params.position)
    asked = not params.context or params.context.trigger_kind == types.CompletionTriggerKind.Invoked
    found = completion.suggestions(session.workspace, cursor, asked=asked) if cursor else []
    ranges = {span: _plain(session.documents.range(span)) for span in {each.replaces for each in found}}
    items = [
        {
            "label": each.text.strip(),
            "sortText": f"{rank:05}",
            "textEdit": {"range": ranges[each.replaces], "newText": each.text},
            **_description(each),
        }
        for rank, each in enumerate(found)
    ]
    # A list that opened by itself is asked for again at each key, so that it closes where the line may end.
    return {"isIncomplete": bool(items) and not asked, "items": items}


def prepare_rename(session: Session, params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder | None:
    cursor = session.documents.span(params.text_document.uri, params.position)
    target = renamable(session.workspace, cursor) if cursor else None
    return target and types.PrepareRenamePlaceholder(session.documents.range(target.span), target.item.id)


async def rename_item(session: Session, params: types.RenameParams) -> types.WorkspaceEdit | None:
    cursor = session.documents.span(params.text_document.uri, params.position)
    if not cursor or not (seen := renamable(session.workspace, cursor)):
        return None
    await session.scheduler.settled()  # Any other feature may cite it.
    target = renamable(session.workspace, cursor)
    if not target or (target.span, target.item.id) != (seen.span, seen.item.id):
        raise JsonRpcContentModified("The text changed while the workspace was being indexed. Rename again.")
    refactoring = rename(session.workspace, target, params.new_name)
    tell_what_is_left(session, refactoring)
    return refactoring_edit(session, refactoring)


def _plain(where: types.Range) -> dict[str, dict[str, int]]:
    ends = {"start": where.start, "end": where.end}
    return {name: {"line": position.line, "character": position.character} for name, position in ends.items()}


def _description(suggestion: Suggestion) -> dict[str, object]:
    if isinstance(suggestion, FreeId):
        kind = types.CompletionItemKind.Value
        return {"kind": kind.value, "detail": "Next free ID", "labelDetails": {"description": "next free ID"}}
    if not (item := suggestion.item):
        kind = types.CompletionItemKind.Folder if suggestion.text.endswith("/") else types.CompletionItemKind.File
        return {"kind": kind.value}
    title = one_line(shorten(item.title, _DETAIL_WIDTH))
    return {
        "kind": types.CompletionItemKind.Reference.value,
        "detail": title,
        "labelDetails": {
            "detail": f" {title}" * (title != item.id),
            "description": "uncovered" if suggestion.is_uncovered else noun(item.kind),
        },
        "documentation": {"kind": "plaintext", "value": one_line(shorten(item.text, _DOCUMENTATION_WIDTH))},
    }
