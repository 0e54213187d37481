"""Printing and saving what a command made."""

import difflib
import json
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

from specloom import service
from specloom.gates.base import GateRequest
from specloom.model import UserError
from specloom.model.config import Options
from specloom.text import Source, paths, printable
from specloom.workspace.targets import current_folder, open_workspace, options_from_environment
from specloom.workspace.writing import save, write_file

F = TypeVar("F", bound=Callable[..., Any])
EXIT_FAILED = 1

strict_option = click.option("--strict", is_flag=True, help="Let findings that are not exact fail the run too.")
output_option = click.option("--output", "-o", metavar="FILE", help="Write the result to a file, not to stdout.")


def format_option(*formats: str) -> Callable[[F], F]:
    """`--format`, passed as `output_format`. The first is the default."""
    return click.option("--format", "output_format", type=click.Choice(formats), default=formats[0], show_default=True)


def json_text(data: object) -> str:
    # Only lone surrogates and terminal controls need escaping; other text stays readable.
    text = json.dumps(data, indent=2, ensure_ascii=False)
    return text if printable(text) == text else json.dumps(data, indent=2)


def emit(text: str, output: str | None = None) -> None:
    if output:
        write_file(paths.normal(output), f"{click.unstyle(text)}\n".encode(errors="replace"))
    else:
        click.echo(text)


def emit_diff(changes: Sequence[tuple[Source, Source]], output: str | None = None) -> None:
    emit("".join(_diff(before, after) for before, after in changes).removesuffix("\n"), output)


def _diff(before: Source, after: Source) -> str:
    name = paths.relative(before.path, current_folder())
    old, new = (source.lines[:-1] if source.lines[-1] == "" else source.lines for source in (before, after))
    lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", lineterm="")
    return "".join(f"{printable(line)}\n" for line in lines)


def run_gate(
    name: str, target: str, output_format: str, output: str | None, options: Options | None = None, **asked: Any
) -> None:
    """Saves the gate's files, prints its report, and exits 1 if it blocks."""
    request = GateRequest(target, current_folder(), **asked)
    workspace = open_workspace([target, *request.extra.get("specs", ())], options or options_from_environment())
    result = service.run_gate(name, workspace, request)
    if result.remark:
        click.echo(result.remark, err=True)
    for source in result.writes:
        save(workspace, source)
        click.echo(printable(f"Saved {paths.relative(source.path, request.base)}"), err=True)
    emit(json_text(result.json(request.base)) if output_format == "json" else printable(result.report), output)
    if result.error:
        raise UserError(f"Could not give a verdict: {result.error}")
    if result.blocked:
        raise click.exceptions.Exit(EXIT_FAILED)
