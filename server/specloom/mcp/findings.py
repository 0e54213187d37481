"""The `findings` tool, and the findings that other tools end with."""

from collections.abc import Sequence
from dataclasses import replace

from specloom import service
from specloom.mcp.fence import Fence
from specloom.mcp.wording import for_tools
from specloom.model import Cause, Finding, Result, Severity, UserError
from specloom.reports import summary
from specloom.reports.check_concise import concise_line
from specloom.reports.check_text import not_checked_lines
from specloom.text import count, one_line
from specloom.workspace.workspace import Workspace


def findings(fence: Fence, target: str, least: Severity, new_since: str) -> list[str]:
    selection = fence.select(target, new_since or "HEAD")
    checked = service.compared(selection).results if new_since else list(service.check(selection))
    results, left_out = service.without_repeats(checked, fence.root), []
    if files := {each for each in selection.workspace.options.named if not selection.workspace.view(each).is_dir(each)}:
        results, others = _only(results, {each for each in _all(results) if _touches(each, files)})
        left_out += [f"Not shown: {count(others, 'finding')} in the bundle's other files"] if others else []
    results, milder = _only(results, {each for each in _all(results) if each.severity >= least})
    left_out += [f"Not shown: {count(milder, 'finding')} below {least.name}"] if milder else []
    return [*incomplete(selection.workspace, results), *report(fence, results, left_out)]


def incomplete(workspace: Workspace, results: Sequence[Result] = ()) -> list[str]:
    """Says so if anything crashed in these results, or in the workspace's own."""
    try:
        service.require_complete(workspace, [*results, *workspace.results.values()], "check everything")
    except UserError as error:
        return [one_line(f"INCOMPLETE. {error}")]
    return []


def report(fence: Fence, results: Sequence[Result], left_out: Sequence[str] = ()) -> list[str]:
    """What was counted and what was not checked come first, so that the first page has them."""
    shown = fence.shown(_all(results), lambda each: each.span.path, "finding")
    results = _only(results, set(shown))[0]
    failed = [each for each in results if any(entry.cause is Cause.FAILURE for entry in each.not_checked)]
    reported = list({each.path: each for each in (*summary.reported(results), *failed)}.values())
    head = [*summary.totals(results), *left_out, *not_checked_lines(reported, fence.root, len(reported) == 1)]
    ranked = sorted(shown, key=lambda each: -each.severity)
    return [*(for_tools(one_line(line)) for line in head), *(concise_line(each, fence.root) for each in ranked)]


def _all(results: Sequence[Result]) -> list[Finding]:
    return [finding for result in results for finding in result.findings]


def _only(results: Sequence[Result], wanted: set[Finding]) -> tuple[list[Result], int]:
    """With the number of the others."""
    kept = [replace(result, findings=tuple(each for each in result.findings if each in wanted)) for result in results]
    return kept, len(_all(results)) - len(_all(kept))


def _touches(finding: Finding, files: set[str]) -> bool:
    """One cause gives one finding, which may stand in another file than its effects."""
    return not files.isdisjoint([finding.span.path, *(each.span.path for each in finding.related)])
