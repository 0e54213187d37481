"""Printing and saving what a command made."""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from specloom import service
from specloom.gates.base import GateRequest
from specloom.model import UserError
from specloom.model.config import Options
from specloom.text import Source, paths, printable
from specloom.workspace.roots import boundary_of
from specloom.workspace.targets import current_folder, open_workspace, options_from_environment
from specloom.workspace.writing import save_all, write_file

F = TypeVar("F", bound=Callable[..., Any])
EXIT_FAILED = 1
_STDOUT = ("-", "/dev/stdout")

strict_option = click.option("--strict", is_flag=True, help="Let findings that are not exact fail the run too.")
output_option = click.option("--output", "-o", metavar="FILE", help="Write the result to a file. - is stdout.")


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, passed as `output_format`. The first is the default."""
    return click.option("--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True)


def json_text(data: object) -> str:
    # Only lone surrogates and terminal controls need escaping; other text stays readable.
    text = json.dumps(data, indent=2, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(data, indent=2)


def emit(text: str, output: str | None = None) -> None:
    if output and output not in _STDOUT:
        write_file(paths.normal(output), f"{click.unstyle(text)}\n".encode(errors="replace"))
    else:
        click.echo(text)


def emit_diff(changes: Sequence[tuple[Source, Source]], output: str | None = None) -> None:
    """A patch holds the files' own bytes, or it would not apply. What may be a terminal gets only their text."""
    from specloom.reports.patch import patch, readable_patch

    base = current_folder()
    if outside := [before.path for before, _ in changes if not paths.is_within(before.path, base)]:
        base = boundary_of(paths.parent(outside[0]))  # No tool applies a path with `..`.
    file = paths.normal(output) if output and output not in _STDOUT else None
    is_shown = Path(file).is_char_device() if file else sys.stdout.isatty()
    data = readable_patch(changes, base).encode() if is_shown else patch(changes, base)
    if file:
        write_file(file, data)
    else:
        click.echo(data.decode() if is_shown else data, nl=False)


def run_gate(
    name: str, target: str, output_format: str, output: str | None, options: Options | None = None, **asked: Any
) -> None:
    """Saves the gate's files, prints its report, and exits 1 if it blocks."""
    request = GateRequest(target, current_folder(), **asked)
    workspace = open_workspace([target, *request.extra.get("specs", ())], options or options_from_environment())
    result = service.run_gate(name, workspace, request)
    if result.remark:
        click.echo(result.remark, err=True)
    save_all(workspace, result.writes)
    for source in result.writes:
        click.echo(printable(f"Saved {paths.relative(source.path, request.base)}"), err=True)
    emit(json_text(result.json(request.base)) if output_format == "json" else printable(result.report), output)
    if result.error:
        raise UserError(f"Could not give a verdict: {result.error}")
    if result.blocked:
        raise click.exceptions.Exit(EXIT_FAILED)
