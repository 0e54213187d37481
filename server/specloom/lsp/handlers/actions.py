"""Code actions. Editors ask on every cursor move, so dear edits wait until one is chosen."""

from collections.abc import Iterator
from contextlib import suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcContentModified

from specloom.features.actions import Rewrite, citation_rewrites, fix_all, quick_fixes
from specloom.lsp.client import dig
from specloom.lsp.diagnostics import diagnostic
from specloom.lsp.session import Session
from specloom.model.findings import UserError
from specloom.reports.escape import one_line
from specloom.text.span import Span

QUICK_FIX = "quickfix"
REWRITE = "refactor.rewrite"
FIX_ALL = "source.fixAll.specloom"


def code_actions(session: Session, params: types.CodeActionParams) -> list[types.CodeAction]:
    if not (selection := session.documents.span(params.text_document.uri, params.range.start, params.range.end)):
        return []
    only = params.context.only
    wanted = [
        kind
        for kind in (QUICK_FIX, REWRITE, FIX_ALL)
        if not only or any(f"{kind}.".startswith(f"{getattr(each, 'value', each)}.") for each in only)
    ]
    actions = list(_quick_fixes(session, selection)) if QUICK_FIX in wanted else []
    for kind in wanted:
        for rewrite in _rewrites(session, kind, selection):
            action = types.CodeAction(one_line(rewrite.title), kind=kind, data={"selection": list(selection)})
            with suppress(UserError):
                # An action that was asked for by its kind, as on saving, is about to be used.
                if not session.abilities.resolves_actions or (only and kind == FIX_ALL):
                    action.edit = session.documents.workspace_edit(rewrite.edits())
                actions.append(action)
    return actions


async def resolve_action(session: Session, action: types.CodeAction) -> types.CodeAction:
    if action.edit or not (selection := dig(action.data, "selection")):
        return action
    kind = str(getattr(action.kind, "value", action.kind))
    for rewrite in _rewrites(session, kind, Span(*selection)):
        if one_line(rewrite.title) == action.title:
            action.edit = session.documents.workspace_edit(rewrite.edits())
            return action
    raise JsonRpcContentModified("The text has changed since this action was offered")


def _quick_fixes(session: Session, selection: Span) -> Iterator[types.CodeAction]:
    for fix, finding, is_preferred in quick_fixes(session.workspace, selection):
        if session.abilities.creates_files or not fix.creates:
            yield types.CodeAction(
                title=one_line(fix.title),
                kind=QUICK_FIX,
                diagnostics=[diagnostic(finding, session.documents)],
                is_preferred=is_preferred or None,
                edit=session.documents.workspace_edit(fix.edits, fix.creates),
            )


def _rewrites(session: Session, kind: str, selection: Span) -> Iterator[Rewrite]:
    if kind == REWRITE:
        yield from citation_rewrites(session.workspace, selection)
    elif kind == FIX_ALL and (rewrite := fix_all(session.workspace, selection.path)):
        yield rewrite
