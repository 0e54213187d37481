"""The commands that report: check, trace and the tree of bundles."""

import asyncio
import os
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from specloom import service
from specloom.ide.relations import counted
from specloom.lsp.handlers.reading import PATIENCE
from specloom.lsp.handlers.request import Request, chosen_bundles
from specloom.lsp.session import Session
from specloom.model import Bundle, Finding, Kind, Location, Result, Symbol, UserError
from specloom.model.gaps import gap_findings, leaves_gap
from specloom.reports.bundle_labels import bundle_labels
from specloom.reports.check_json import check_json, finding_json
from specloom.reports.coverage import coverage_text
from specloom.text import listing, paths, worded
from specloom.workspace.workspace import Workspace


async def check(session: Session, request: Request) -> Any:
    workspace, path = session.workspace, request.path
    locations = await chosen_bundles(session, path)
    results = [workspace.analysis(each).result() if path else workspace.results[each] for each in locations]
    report = check_json(results, None)
    report["findings"] += [finding_json(each, None) for each in workspace.disk.configs.problems.values()]
    return _with_uris(session, report)


async def trace(session: Session, request: Request) -> Any:
    from specloom.reports.trace import TRACE_FORMATS

    output_format = request.arguments.get("format") or "json"
    if output_format not in (formats := ("json", *TRACE_FORMATS)):
        raise UserError(f"The trace has no format {output_format}. Use {listing(formats, 'or')}.")
    locations, base = await chosen_bundles(session, request.path), report_base(session, request.path)
    copy = session.workspace.snapshot()
    copy.results.update(session.workspace.results)  # They tell which bundle an ID in code belongs to.
    return _with_uris(session, await asyncio.to_thread(_trace, copy, locations, output_format, base, request))


def _trace(
    workspace: Workspace, locations: Sequence[Location], output_format: str, base: str, request: Request
) -> dict[str, Any]:
    from specloom.reports.trace import render_trace
    from specloom.reports.trace_json import trace_json

    analyses = service.traced(workspace, locations)
    if request.arguments.get("onDisk"):
        analyses = [each for each in analyses if _is_on_disk(each.bundle)]
        if request.path and not analyses:
            raise UserError(f"{paths.name(request.path)} is no longer on disk. Save it, or open another spec.")
    if output_format == "json":
        return trace_json(analyses, None)
    return {"content": render_trace(analyses, output_format, base, absolute_links=True)}


def _is_on_disk(bundle: Bundle) -> bool:
    """A file that stays open in the editor keeps its bundle alive after a switch of branch has removed it."""
    own = [each.path for each in bundle.documents if paths.is_within(each.path, bundle.path)]
    return any(map(os.path.exists, own or [bundle.path]))


async def tree(session: Session, _request: Request) -> Any:
    await session.scheduler.settled(PATIENCE)
    results = [result for _, result in sorted(session.workspace.results.items()) if result.is_listed]
    labelled = zip(results, bundle_labels(results), strict=True)
    return {"bundles": [_bundle_node(session, result, label) for result, label in labelled]}


def report_base(session: Session, path: str | None) -> str:
    """The folder that a report's paths are relative to."""
    disk = session.workspace.disk
    around = [root for root in disk.roots if not path or paths.is_within(path, root)]
    return around[0] if around else session.workspace.view(path).root if path else "/"


def _bundle_node(session: Session, result: Result, label: str) -> dict[str, Any]:
    gaps: dict[tuple[str, int], list[Finding]] = defaultdict(list)
    for finding in gap_findings(result.findings):
        gaps[finding.item_line].append(finding)
    # One finding on a heading stands for all of its criteria.
    bare_headings = {each.id for each in result.symbols if each.kind is Kind.GROUP and each.span[:2] in gaps}
    served_headings = {_heading_of(each) for each in result.symbols if each.tasks}

    def is_gap(symbol: Symbol) -> bool:
        has_task = bool(symbol.tasks) or (symbol.kind is Kind.GROUP and symbol.id in served_headings)
        own = any(leaves_gap(each, has_task=has_task) for each in gaps.get(symbol.span[:2], ()))
        return own or (not has_task and _heading_of(symbol) in bare_headings)

    items = [
        {
            "id": symbol.id,
            "kind": symbol.kind.value,
            "title": symbol.title,
            "uri": session.documents.uri(symbol.span.path),
            "line": symbol.span.line + 1,
            "state": symbol.state.value if symbol.state else None,
            "summary": _summary(symbol),
            "gap": is_gap(symbol),
        }
        for symbol in result.symbols
    ]
    return {
        "name": paths.name(result.path),
        "label": label,
        "path": result.path,
        "uri": session.documents.uri(result.path),
        "dialect": result.dialect,
        "coverage": result.coverage,
        "coverage_of": result.coverage_of and result.coverage_of.value,
        "coverage_text": coverage_text(result.tallies),
        "stage": result.stage.value if result.has_stage else None,
        "findings": len(result.findings),
        "review": str(result.review) if result.review else None,
        "items": items,
    }


def _heading_of(symbol: Symbol) -> str | None:
    return symbol.id.rpartition(".")[0] if symbol.kind is Kind.REQUIREMENT else None


def _summary(symbol: Symbol) -> str:
    decisions = [counted(symbol.decisions, Kind.DECISION)] if symbol.decisions else []
    done = f", {symbol.tasks_done} done" if symbol.tasks_done else ""
    return " · ".join(decisions + ([counted(symbol.tasks, Kind.TASK) + done] if symbol.tasks else []))


def _with_uris(session: Session, data: Any) -> Any:
    if isinstance(data, list):
        return [_with_uris(session, each) for each in data]
    if not isinstance(data, dict):
        return worded(data, "editor") if isinstance(data, str) else data
    uri = {"uri": session.documents.uri(data["path"])} if "path" in data else {}
    return {key: value if key == "details" else _with_uris(session, value) for key, value in data.items()} | uri
