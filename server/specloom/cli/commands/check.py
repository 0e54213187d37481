import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

import click

from specloom import service
from specloom.cli.output import EXIT_FAILED, emit, emit_diff, format_option, json_text, output_option, strict_option
from specloom.model import Result, Severity, UserError
from specloom.reports.check_concise import check_concise
from specloom.reports.check_json import check_json
from specloom.reports.check_markdown import check_markdown
from specloom.reports.check_services import check_github, check_sarif
from specloom.reports.check_text import check_text
from specloom.text import count, one_line, paths, printable
from specloom.workspace.baseline import BASELINE_NAME
from specloom.workspace.targets import (
    Selection,
    current_folder,
    name_in_repository,
    names_a_spec,
    options_from_environment,
    require_known_revision,
    select,
)
from specloom.workspace.workspace import Workspace

_BUNDLES_FOR_A_BAR = 24
_USUAL_FILE = "*"  # Stands for the value when a baseline option is given without one.


@click.command("check")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@format_option("text", "concise", "markdown", "json", "sarif", "github")
@click.option(
    "--fail-on",
    type=click.Choice([severity.name for severity in reversed(Severity)], case_sensitive=False),
    help="Exit 1 when an exact finding is this severe or worse.",
)
@strict_option
@click.option("--allow-empty", is_flag=True, help="Do not fail when no place is named and there is no spec yet.")
@click.option("--all", "show_all", is_flag=True, help="Leave nothing out: every finding, related place and bundle.")
@click.option("--fix", is_flag=True, help="Apply the safe fixes, then report what is left.")
@click.option("--diff", is_flag=True, help="Print what --fix would change, and write nothing.")
@click.option(
    "--since",
    metavar="REF",
    default="HEAD",
    help="Limit stale links to the changes since the merge base with REF.",
)
@click.option("--new-since", metavar="REF", help="Report only the findings that the merge base with REF did not have.")
@click.option(
    "--baseline",
    metavar="[FILE]",
    is_flag=False,
    flag_value=_USUAL_FILE,
    help=f"Hide the findings that this file lists. {BASELINE_NAME} is used without asking.",
)
@click.option("--no-baseline", is_flag=True, help="Show the findings of the baseline too.")
@click.option(
    "--write-baseline",
    metavar="[FILE]",
    is_flag=False,
    flag_value=_USUAL_FILE,
    help="Accept today's findings, by writing them to the baseline.",
)
@click.option("--no-cache", is_flag=True, help="Check every bundle afresh, and keep no results for the next run.")
@output_option
def command(
    targets: tuple[str, ...],
    output_format: str,
    fail_on: str | None,
    strict: bool,
    allow_empty: bool,
    show_all: bool,
    fix: bool,
    diff: bool,
    since: str,
    new_since: str | None,
    baseline: str | None,
    no_baseline: bool,
    write_baseline: str | None,
    no_cache: bool,
    output: str | None,
) -> None:
    """Run every applicable rule on the specs in a folder."""
    if new_since is not None:
        _refuse_with_new_since(
            fix=fix, diff=diff, write_baseline=write_baseline, since=since not in ("HEAD", new_since)
        )
        since = new_since
    named = _baseline_file(write_baseline) or _baseline_file(baseline)
    options = replace(options_from_environment(), since=since, baseline=named)
    selection = select(targets, replace(options, use_baseline=not (no_baseline or write_baseline)))
    if new_since is None:
        require_known_revision(selection)
    workspace = selection.workspace
    if diff:
        emit_diff(service.safe_changes(selection), output)
        return
    if fix:
        _fix(selection)
    if new_since is None:
        checked = _with_progress(service.check(selection, cached=not no_cache), len(selection.locations))
    else:
        checked = service.compared(selection).results
    results = service.without_repeats([*checked, *selection.empty], current_folder())
    if write_baseline:
        _write_baseline(selection, results)
    emit(_render(results, workspace, output_format, show_all), output)
    if allow_empty and not targets:
        results = results[: len(selection.locations)]
    if fail_on and not write_baseline and service.fails(workspace, results, Severity[fail_on], strict=strict):
        raise click.exceptions.Exit(EXIT_FAILED)


def _refuse_with_new_since(**flags: object) -> None:
    for name in (name for name, value in flags.items() if value):
        raise click.UsageError(f"--new-since and --{name.replace('_', '-')} do not go together")


def _baseline_file(value: str | None) -> str | None:
    if value in (None, _USUAL_FILE):
        return None
    if value == "-":
        raise UserError("Cannot use - as the baseline, which is a file. Name one, or leave the name out.")
    if names_a_spec(value or "."):
        raise UserError(f"Cannot use {value} as the baseline, a JSON file. Put what to check before the option.")
    return paths.normal(str(value))


def _write_baseline(selection: Selection, results: Sequence[Result]) -> None:
    shown = printable(paths.relative(service.write_baseline(selection, results), current_folder()))
    number = sum(len(result.findings) for result in results[: len(selection.locations)])
    click.echo(f"Wrote {count(number, 'finding')} to {shown}", err=True)


def _fix(selection: Selection) -> None:
    fixed = service.fix(selection)
    for path, reason in fixed.left.items():
        click.echo(one_line(f"Did not fix {paths.relative(path, current_folder())}: {reason}"), err=True)
    click.echo(f"Fixed {count(len(fixed.files), 'file')}", err=True)


def _render(results: Sequence[Result], workspace: Workspace, output_format: str, show_all: bool) -> str:
    base = current_folder()
    match output_format:
        case "json":
            return json_text(check_json(results, base))
        case "sarif":
            return json_text(
                check_sarif(results, base, partial(name_in_repository, workspace), workspace.read, service.rules())
            )
        case "github":
            return check_github(results, partial(name_in_repository, workspace))
        case "concise":
            return check_concise(results, base, show_all)
        case "markdown":
            return check_markdown(results, base, show_all, service.rules())
    return check_text(results, base, workspace.read, show_all)


def _with_progress(results: Iterable[Result], total: int) -> Iterable[Result]:
    if not sys.stderr.isatty() or total < _BUNDLES_FOR_A_BAR:
        return results
    from rich.console import Console
    from rich.progress import track

    return track(results, "Checking", total=total, console=Console(stderr=True), transient=True)
