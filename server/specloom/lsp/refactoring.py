"""Hands a refactoring to the editor, which asks about each doubtful place if it can."""

from collections.abc import Sequence
from itertools import groupby

from lsprotocol import types

from specloom.ide.refactoring import Doubt, Refactoring, doubts_in_brief
from specloom.lsp.session import Session
from specloom.model import UserError
from specloom.text import one_line, paths, place_label, shorten

_MOST_QUESTIONS = 20  # Neovim asks them one by one.
_MOST_NAMED = 8


def refactoring_edit(session: Session, refactoring: Refactoring) -> types.WorkspaceEdit:
    """Neovim takes or drops each change to a document whole, so a doubtful edit gets a change of its own.

    It applies them in turn, where VS Code takes all positions from the first text. From the bottom up, both agree.
    """
    documents, asked = session.documents, _asked(session, refactoring)
    if refactoring.moves and not session.abilities.renames_files:
        raise UserError("Nothing was changed, as this editor cannot rename a file. Run `specloom rename` instead.")
    if not asked and not refactoring.moves:
        return documents.workspace_edit(refactoring.edits)
    annotations = {str(number): _annotation(session, doubt) for number, doubt in enumerate(asked)}
    edits = [(edit, "") for edit in refactoring.edits]
    edits += [(edit, str(number)) for number, doubt in enumerate(asked) for edit in doubt.edits]
    changes: list[types.TextDocumentEdit | types.CreateFile | types.RenameFile | types.DeleteFile] = []
    for (path, id_), group in groupby(sorted(edits, reverse=True), key=lambda each: (each[0].span.path, each[1])):
        ranged = sorted((edit for edit, _ in group), key=lambda edit: edit.span)
        texts = [
            types.AnnotatedTextEdit(id_, documents.range(span), text)
            if id_
            else types.TextEdit(documents.range(span), text)
            for span, text in ranged
        ]
        changes.append(types.TextDocumentEdit(documents.versioned(path), texts))
    changes += [types.RenameFile(documents.uri(old), documents.uri(new)) for old, new in refactoring.moves]
    return types.WorkspaceEdit(document_changes=changes, change_annotations=annotations or None)


def what_is_left(session: Session, refactoring: Refactoring) -> str:
    """The doubtful places that the editor will not ask about."""
    left = _left(session, refactoring)
    return one_line(doubts_in_brief(left, _base(session, left[0]), _MOST_NAMED)) if left else ""


def tell_what_is_left(session: Session, refactoring: Refactoring) -> None:
    if left := _left(session, refactoring):
        lines = (
            one_line(f"{place_label(each.span, _base(session, each))}: {each.written} {each.reason}") for each in left
        )
        session.connection.notify(
            types.WINDOW_LOG_MESSAGE, types.LogMessageParams(types.MessageType.Warning, "\n".join(lines))
        )
        session.connection.show(
            f"Look at {what_is_left(session, refactoring)}. The server's log has each with its reason."
        )


def _asked(session: Session, refactoring: Refactoring) -> Sequence[Doubt]:
    found = [each for each in refactoring.doubts if each.edits]
    return found if session.abilities.confirms_edits and len(found) <= _MOST_QUESTIONS else []


def _left(session: Session, refactoring: Refactoring) -> Sequence[Doubt]:
    asked = _asked(session, refactoring)
    return [each for each in refactoring.doubts if each not in asked]


def _annotation(session: Session, doubt: Doubt) -> types.ChangeAnnotation:
    """Neovim shows nothing else, so it holds the place and the line."""
    source = session.workspace.read(doubt.span.path)
    line = source.lines[doubt.span.line][max(0, doubt.span.column - 50) :] if source else ""
    label = f"{place_label(doubt.span, _base(session, doubt))}: {doubt.written} {doubt.reason}"
    return types.ChangeAnnotation(one_line(label), needs_confirmation=True, description=one_line(shorten(line, 100)))


def _base(session: Session, doubt: Doubt) -> str:
    return session.workspace.disk.boundary(paths.parent(doubt.span.path))
