from dataclasses import replace

import click

from specloom import service
from specloom.cli.output import emit, format_option, json_text, output_option
from specloom.reports.trace import TRACE_FORMATS, render_trace
from specloom.reports.trace_comment import trace_comment
from specloom.reports.trace_json import trace_json
from specloom.text import one_line
from specloom.workspace.selecting import select_specs
from specloom.workspace.targets import current_folder, options_from_environment, require_known_revision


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
    selection = select_specs(targets, replace(options_from_environment(), since="HEAD" if since is None else since))
    require_known_revision(selection)
    is_comment = since is not None and output_format == "markdown"
    comparison = service.compared(selection, in_full=True) if is_comment else None
    analyses = service.traced(
        selection.workspace, selection.locations, suggest, changes=since is not None, partly=is_comment
    )
    base = current_folder()
    if output_format == "json":
        emit(json_text(trace_json(analyses, base)), output)
    elif comparison:
        emit(trace_comment(analyses, comparison, str(since), base), output)
    elif since and not analyses and output_format == "text":
        emit(one_line(f"No item has changed since {since}."), output)
    else:
        emit(render_trace(analyses, output_format, base), output)
