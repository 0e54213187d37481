import difflib
from collections.abc import Sequence
from dataclasses import replace

import click

from specloom.cli.output import EXIT_FAILED, emit, format_option, json_text, output_option, strict_option
from specloom.cli.targets import Selection, current_folder, options_from_environment, select
from specloom.model.findings import Severity
from specloom.reports.check_json import check_json
from specloom.reports.check_markdown import check_markdown
from specloom.reports.check_text import check_text
from specloom.reports.escape import printable
from specloom.text import paths
from specloom.text.limits import UnreadableError
from specloom.text.source import Source
from specloom.text.words import count
from specloom.workspace.analysis import Result
from specloom.workspace.fixes import fix_in_buffers
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@format_option("text", "markdown", "json")
@click.option(
    "--fail-on",
    type=click.Choice([severity.name for severity in reversed(Severity)], case_sensitive=False),
    help="Exit 1 when an exact finding is this severe or worse.",
)
@strict_option
@click.option("--all", "show_all", is_flag=True, help="Show every finding, not 30 a bundle.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, then report what is left.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
@click.option("--since", metavar="REF", default="HEAD", help="The git revision that stale links are judged against.")
@output_option
def command(
    targets: tuple[str, ...],
    output_format: str,
    fail_on: str | None,
    strict: bool,
    show_all: bool,
    fix: bool,
    diff: bool,
    since: str,
    output: str | None,
) -> None:
    """Run every applicable rule on the specs in a folder."""
    selection = select(targets, replace(options_from_environment(), since=since))
    workspace = selection.workspace
    changes = _safe_changes(selection) if fix or diff else []
    if diff:
        emit("".join(_diff(before, after) for before, after in changes).removesuffix("\n"), output)
        return
    for _, after in changes:
        save(workspace, after)
    if fix:
        click.echo(f"Fixed {count(len(changes), 'file')}", err=True)
    results = [*(workspace.analysis(location).result() for location in selection.locations), *selection.empty]
    emit(_render(results, workspace, output_format, show_all), output)
    counted = [finding for result in results for finding in result.findings if finding.counts(strict)]
    if fail_on and any(finding.severity >= Severity[fail_on] for finding in counted):
        raise click.exceptions.Exit(EXIT_FAILED)


def _safe_changes(selection: Selection) -> list[tuple[Source, Source]]:
    return [pair for each in selection.locations for pair in fix_in_buffers(selection.workspace, each).values()]


def _diff(before: Source, after: Source) -> str:
    name = paths.relative(before.path, current_folder())
    old, new = (source.lines[:-1] if source.lines[-1] == "" else source.lines for source in (before, after))
    return "".join(
        f"{printable(line)}\n" for line in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm="")
    )


def _render(results: Sequence[Result], workspace: Workspace, output_format: str, show_all: bool) -> str:
    def read(path: str) -> Source | None:
        try:
            return workspace.view(path).source(path)
        except UnreadableError:
            return None

    base = current_folder()
    if output_format == "json":
        return json_text(check_json(results, base))
    if output_format == "markdown":
        return check_markdown(results, base, show_all)
    return check_text(results, base, read, show_all)
