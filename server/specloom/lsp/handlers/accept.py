"""The code action "Mark as reviewed", and the command that it runs."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from specloom.ide.cursor import analyses_of
from specloom.lsp.diagnostics import diagnostic
from specloom.lsp.handlers.request import Request, chosen_bundles
from specloom.lsp.session import Session
from specloom.model import Finding, UserError
from specloom.text import Span, abridged, one_line

ACCEPT = "specloom.accept"
_RULES = ("stale-link", "stale-comment")


def review_actions(session: Session, selection: Span, kind: str) -> Iterator[types.CodeAction]:
    """On the finding, on each place that it stands for, and on the requirement that changed."""
    here = [
        (analysis.bundle.path, finding)
        for analysis in analyses_of(session.workspace, selection.path)
        for finding in analysis.findings
        if finding.rule in _RULES and _is_on(finding, selection)
    ]
    for bundle, finding in here:
        ids = list(dict.fromkeys(each.subject.name for each in finding.unfolded()))
        title = "Mark as reviewed" if len(here) == 1 else one_line(f"Mark as reviewed: {abridged(ids, 3)}")
        arguments = {"uri": session.documents.uri(bundle), "ids": ids}
        yield types.CodeAction(
            title=title,
            kind=kind,
            diagnostics=[diagnostic(finding, session.documents)] if finding.span.path == selection.path else None,
            command=types.Command(title, ACCEPT, arguments=[arguments]),
        )


def _is_on(finding: Finding, selection: Span) -> bool:
    spans = (span for each in finding.unfolded() for span in (each.span, *(note.span for note in each.related)))
    return any(each.path == selection.path and selection.line <= each.line <= selection.end_line for each in spans)


async def accept(session: Session, request: Request) -> dict[str, Any]:
    from specloom.workspace import accepting

    ids, workspace = request.arguments.get("ids") or [], session.workspace
    if not request.path or not isinstance(ids, list) or not all(isinstance(each, str) for each in ids):
        raise UserError(f'{ACCEPT} takes the "uri" of a spec, and may take a list of "ids"')
    accepted = []
    try:
        for location in await chosen_bundles(session, request.path):
            analysis = workspace.analysis(location)
            accepted += accepting.accept(workspace, analysis, accepting.chosen(analysis.bundle, ids))
    finally:
        session.scheduler.wake()
    return {"accepted": [each._asdict() | {"uri": session.documents.uri(each.file)} for each in accepted]}
