import os

import click

from specloom.cli.output import finish_gate, format_option, output_option, strict_option
from specloom.cli.targets import current_folder, open_workspace, options_from_environment
from specloom.gates.base import GateRequest
from specloom.model.findings import UserError
from specloom.text import paths
from specloom.text.words import listing

_NAMED_AT_MOST = 10


@click.command("review")
@click.argument("change")
@format_option("text", "json")
@strict_option
@click.option("--save", is_flag=True, help="Write the verdict and each file's digest to the change's plan-review.md.")
@click.option("--verify", is_flag=True, help="Only check that the saved review approves the files as they are now.")
@click.option("--override", metavar="REASON", help="Accept the present blockers, and log why in plan-review.md.")
@output_option
def command(
    change: str, output_format: str, strict: bool, save: bool, verify: bool, override: str | None, output: str | None
) -> None:
    """Say whether an OpenSpec change's task plan is executable. CHANGE is a name or a folder."""
    from specloom.gates.review import run

    if verify and (save or override is not None):
        raise click.UsageError("--verify only reads the saved review, so it cannot go with --save or --override.")
    folder = _find(change)
    workspace = open_workspace([folder], options_from_environment())
    request = GateRequest(folder, current_folder(), strict, save, override, extra={"verify": verify})
    finish_gate(workspace, run(workspace, request), output_format, output)


def _find(change: str) -> str:
    here, literal = current_folder(), paths.normal(change)
    homes = (paths.join(folder, "openspec/changes") for folder in (here, *paths.ancestors(here)))
    home = next(filter(os.path.isdir, homes), None)
    if home and change.strip("./\\") and os.path.isdir(named := paths.join(home, change)):
        return named
    if os.path.exists(literal):
        return literal
    if home is None:
        raise UserError(f"Could not find the change {change}: no openspec/changes/ is here or above. Give its folder.")
    names = sorted(name for name in os.listdir(home) if name != "archive" and os.path.isdir(f"{home}/{name}"))
    from specloom.rules.nearest import nearest_name

    near = nearest_name(change, names)
    advice = f"Did you mean {near}?" if near else f"Name one, such as {listing(names[:_NAMED_AT_MOST], 'or')}."
    where = paths.relative(home, here)
    raise UserError(f"Could not find the change {change} in {where}. {advice if names else 'It has no open change.'}")
