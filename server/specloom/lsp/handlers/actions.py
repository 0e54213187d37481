"""Code actions. Editors ask on every cursor move, so dear edits wait until one is chosen."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from specloom.ide.actions import citation_rewrites, dismissible, fix_all, quick_fixes
from specloom.ide.earlier import saved_and_committed
from specloom.ide.refactoring import Rewrite
from specloom.ide.renumber import renumbering
from specloom.ide.starting import starting_fixes
from specloom.lsp.buffer import BOM
from specloom.lsp.client import dig
from specloom.lsp.diagnostics import diagnostic
from specloom.lsp.handlers.accept import review_actions
from specloom.lsp.handlers.blanks import selecting_blank
from specloom.lsp.handlers.judge import DISMISS
from specloom.lsp.handlers.reading import PATIENCE
from specloom.lsp.refactoring import refactoring_edit, tell_what_is_left, what_is_left
from specloom.lsp.session import Session
from specloom.model import UserError
from specloom.text import Source, Span, one_line, shorten

QUICK_FIX = "quickfix"
REWRITE = "refactor.rewrite"
FIX_ALL = "source.fixAll.specloom"
KINDS = (QUICK_FIX, REWRITE, FIX_ALL)


async def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    only = [str(getattr(kind, "value", kind)) for kind in params.context.only or ()]
    wanted = [kind for kind in KINDS if not only or any(f"{kind}.".startswith(f"{each}.") for each in only)]
    # An action that was asked for by its kind, as on saving, is about to be used.
    is_eager = bool(only) or not session.abilities.resolves_actions
    if is_eager and REWRITE in wanted:
        await session.scheduler.settled(PATIENCE)
    if not (selection := session.documents.span(params.text_document.uri, params.range.start, params.range.end)):
        return []
    actions = list(_quick_fixes(session, selection)) if QUICK_FIX in wanted else []
    for kind in wanted:
        for rewrite in _rewrites(session, kind, selection):
            action = types.CodeAction(one_line(rewrite.title), kind=kind, data={"selection": list(selection)})
            with suppress(UserError):  # Resolving it will say why.
                if is_eager and not (rewrite.needs_index and session.workspace.pending):
                    _fill(session, action, rewrite)
            if action.edit or session.abilities.resolves_actions:
                actions.append(action)
    return actions


async def resolve_action(session: Session, action: types.CodeAction) -> types.CodeAction:
    if action.edit or not (selection := dig(action.data, "selection")):
        return action
    kind = str(getattr(action.kind, "value", action.kind))

    def offered() -> Rewrite:
        for rewrite in _rewrites(session, kind, Span(*selection)):
            if one_line(rewrite.title) == action.title:
                return rewrite
        raise JsonRpcContentModified("The text has changed since this action was offered")

    if offered().needs_index:
        await session.scheduler.settled()
    refactoring = offered().make()
    tell_what_is_left(session, refactoring)
    action.edit = refactoring_edit(session, refactoring)
    return action


def _fill(session: Session, action: types.CodeAction, rewrite: Rewrite) -> None:
    """No message can be shown for an action that is only on offer, so it waits to be resolved, or its title tells."""
    refactoring = rewrite.make()
    left = what_is_left(session, refactoring)
    if not (left and session.abilities.resolves_actions):
        action.edit = refactoring_edit(session, refactoring)
        action.title += f", leaving {left}" if left else ""


def _quick_fixes(session: Session, selection: Span) -> Iterator[types.CodeAction]:
    for fix in starting_fixes(session.workspace, selection.path):
        if session.abilities.creates_files or not fix.creates:
            edit = session.documents.workspace_edit(fix.edits, fix.creates)
            yield types.CodeAction(one_line(fix.title), kind=QUICK_FIX, edit=edit)
    for fix, finding, is_preferred in quick_fixes(session.workspace, selection, partial(_history, session)):
        if session.abilities.creates_files or not fix.creates:
            yield types.CodeAction(
                title=one_line(fix.title),
                kind=QUICK_FIX,
                diagnostics=[diagnostic(finding, session.documents)],
                is_preferred=is_preferred or None,
                edit=session.documents.workspace_edit(fix.edits, fix.creates),
                command=selecting_blank(session, fix),
            )
    yield from review_actions(session, selection, QUICK_FIX)
    opinions = dismissible(session.workspace, selection)
    for finding in opinions:
        title, arguments = (
            "Dismiss this finding",
            {"uri": session.documents.uri(selection.path), "id": finding.details["id"]},
        )
        if len(opinions) > 1:
            title = one_line(f'Dismiss "{shorten(finding.subject.headline)}"')
        yield types.CodeAction(
            title=title,
            kind=QUICK_FIX,
            diagnostics=[diagnostic(finding, session.documents)],
            command=types.Command(title, DISMISS, arguments=[arguments]),
        )


def _rewrites(session: Session, kind: str, selection: Span) -> Iterator[Rewrite]:
    if kind == REWRITE:
        yield from citation_rewrites(session.workspace, selection)
        if rewrite := renumbering(session.workspace, selection, partial(_history, session)):
            yield rewrite
    elif kind == FIX_ALL and (rewrite := fix_all(session.workspace, selection.path)):
        yield rewrite


def _history(session: Session, path: str) -> Iterator[Source]:
    versions = saved_and_committed(session.workspace, path)
    yield from islice(versions, 1)
    if buffer := session.documents.open.get(path):
        yield Source(path, buffer.text_at_open.removeprefix(BOM))
    yield from versions
