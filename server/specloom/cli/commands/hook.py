import os
import sys

import click

from specloom.agents.hook import Reply, answer
from specloom.agents.payloads import read_event
from specloom.agents.vendors import VENDORS
from specloom.model import UserError
from specloom.text import paths, printable


class _NeverBlocking(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:  # Its exit code, 2, tells an agent to block.
            raise click.ClickException(error.format_message()) from error


@click.command("hook", cls=_NeverBlocking)
@click.option("--agent", type=click.Choice(list(VENDORS)), required=True, help="Whose form the reply takes.")
def command(agent: str) -> None:
    """Answer a coding agent's hook, whose JSON comes on stdin.

    After an edit to a spec, it reports what that edit introduced. At a stop, it blocks once on the turn's new errors.
    It never exits 2, which an agent takes for a block. `specloom init` sets it up.
    """
    try:
        if sys.stdin.isatty():
            raise UserError("An agent runs this command, with JSON on stdin. `specloom init --agent NAME` sets that up")
        reply = answer(agent, read_event(sys.stdin.buffer.read(), paths.as_stored(os.getcwd())))
    except (UserError, OSError) as error:
        reply = Reply(VENDORS[agent].silence, str(error))
    if reply.trouble:
        click.echo(f"specloom: {printable(reply.trouble)}", err=True)
    if reply.output:
        click.echo(reply.output)
