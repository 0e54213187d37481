import click

from specloom.cli.output import emit, format_option, json_text, output_option
from specloom.cli.targets import current_folder, options_from_environment, select
from specloom.model.findings import UserError
from specloom.reports.trace import TRACE_FORMATS, render_trace
from specloom.reports.trace_json import trace_json
from specloom.workspace.code_citations import with_code


@click.command("trace")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@format_option(*TRACE_FORMATS, "json")
@output_option
def command(targets: tuple[str, ...], output_format: str, output: str | None) -> None:
    """Show items, the links between them and coverage."""
    selection = select(targets, options_from_environment())
    for problem in (finding for result in selection.empty for finding in result.findings):
        raise UserError(f"{problem.message}. {problem.suggestion}")
    analyses = with_code(selection.workspace, selection.locations)
    base = current_folder()
    is_json = output_format == "json"
    emit(json_text(trace_json(analyses, base)) if is_json else render_trace(analyses, output_format, base), output)
