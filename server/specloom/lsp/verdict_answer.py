"""A gate's result as an editor gets it: the report, the places that it names and the files that were saved."""

from typing import Any

from specloom.gates.base import GateResult
from specloom.lsp.session import Session
from specloom.markdown import inert_html
from specloom.reports.places import Place, Placed


def verdict_answer(session: Session, result: GateResult) -> dict[str, Any]:
    report, uri = result.report, session.documents.uri
    places = [each for each in report.places if _can_open(session, each.path)] if isinstance(report, Placed) else []
    saved = sorted((each.path for each in result.writes), key=lambda path: not path.lower().endswith(".md"))
    return {
        "verdict": result.verdict or None,
        "blocked": result.blocked,
        "report": report,
        "places": [
            {"path": each.path, "uri": uri(each.path), "line": each.line + 1, **_in_report(each, report)}
            for each in places
        ],
        "html": inert_html(report, [(each.start, each.end) for each in places]),
        "saved": [{"path": path, "uri": uri(path)} for path in saved],
    }


def _can_open(session: Session, path: str) -> bool:
    """A finding may stand on a file that is missing, or on a link that leaves the workspace."""
    view = session.workspace.view(path)
    return view.exists(path) and not view.is_dir(path) and view.contains(path)


def _in_report(place: Place, report: str) -> dict[str, int]:
    line_end = report.rfind("\n", 0, place.start)
    return {
        "report_line": report.count("\n", 0, place.start) + 1,
        "report_column": place.start - line_end,
        "report_end_column": place.end - line_end,
    }
