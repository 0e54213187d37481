from dataclasses import replace

import click

from specloom.cli.output import emit, format_option, json_text, output_option
from specloom.cli.since import require_known_revision
from specloom.cli.targets import current_folder, options_from_environment, select
from specloom.enrich.history import history_of
from specloom.model.findings import UserError
from specloom.reports.escape import one_line
from specloom.reports.trace import TRACE_FORMATS, render_trace
from specloom.reports.trace_json import trace_json
from specloom.reports.trace_views import touched_by, with_suggestions
from specloom.workspace.analysis import Analysis
from specloom.workspace.code_citations import with_code
from specloom.workspace.workspace import Workspace


@click.command("trace")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@format_option(*TRACE_FORMATS, "json")
@click.option(
    "--suggest",
    type=click.IntRange(min=1),
    metavar="N",
    help="List each task's N best candidate requirements as inferred links, whatever their score.",
)
@click.option("--since", metavar="REF", help="Show only what changed since a git revision, and all that it touches.")
@output_option
def command(
    targets: tuple[str, ...], output_format: str, suggest: int | None, since: str | None, output: str | None
) -> None:
    """Show items, the links between them and coverage."""
    selection = select(targets, replace(options_from_environment(), since="HEAD" if since is None else since))
    for problem in (finding for result in selection.empty for finding in result.findings):
        raise UserError(f"{problem.message}. {problem.suggestion}")
    require_known_revision(selection)
    analyses = with_code(selection.workspace, selection.locations)
    if suggest:
        analyses = [with_suggestions(each, suggest) for each in analyses]
    if since is not None:
        analyses = [view for each in analyses if (view := _changes(each, selection.workspace))]
    base = current_folder()
    if output_format == "json":
        emit(json_text(trace_json(analyses, base)), output)
    elif since and not analyses and output_format == "text":
        emit(one_line(f"No item has changed since {since}."), output)
    else:
        emit(render_trace(analyses, output_format, base), output)


def _changes(analysis: Analysis, workspace: Workspace) -> Analysis | None:
    bundle = analysis.bundle
    history = history_of(bundle, workspace.view(bundle.path), [document.path for document in bundle.documents])
    if history.unavailable:
        raise UserError(f"Could not compare with {history.since}: {history.unavailable}. Run trace without --since")
    view = touched_by(history, analysis)
    return view if view.bundle.items or history.removed else None
