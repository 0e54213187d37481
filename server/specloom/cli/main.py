"""The `specloom` program."""

import gc
import io
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from specloom import __version__
from specloom.cli import commands
from specloom.model import UserError
from specloom.model.findings import failure
from specloom.text import printable

EXIT_UNABLE = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except UserError as error:
            click.echo(f"specloom: {printable(str(error))}", err=True)
            ctx.exit(EXIT_UNABLE)
        except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
            raise
        except Exception as error:  # Left alone it would exit 1, which says that a check found something.
            logging.getLogger(__name__).exception("the command failed")
            click.echo(f"specloom: {printable(failure(error).reason)}. Please report it.", err=True)
            ctx.exit(EXIT_UNABLE)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="specloom", message="%(prog)s %(version)s")
def specloom() -> None:
    """Keeps requirements, design, tasks and code consistent."""


def expanded(arguments: Sequence[str]) -> list[str]:
    """Windows' shells leave `~` and `*` to the program. click would also rewrite an override's reason, and `$name`."""
    from glob import glob

    found = []
    for before, argument in zip(["", *arguments], arguments, strict=False):
        path = os.path.expanduser(argument)
        found += [argument] if before == "--override" else sorted(glob(path, recursive=True)) or [path]
    return found


def main() -> None:
    # Importing and parsing make many objects and few cycles, so the default collects far too often.
    gc.set_threshold(100_000, 20)
    # Windows consoles and the C locale would otherwise fail on the first accent.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        specloom(expanded(sys.argv[1:]) if os.name == "nt" else None, prog_name="specloom")
    finally:
        gc.freeze()  # Spares the interpreter a last collection of everything on the way out.
