import os
from dataclasses import replace

import click

from specloom import service
from specloom.cli.output import format_option, output_option, run_gate, strict_option
from specloom.model import UserError
from specloom.workspace.targets import options_from_environment


@click.command("drift")
@click.argument("plan")
@click.option("--root", metavar="FOLDER", help="The project that the plan is about.  [default: the current folder]")
@click.option("--inventory", metavar="FILE", help="The agent inventory.  [default: ~/.claude/tools-inventory.json]")
@format_option("text", "markdown", "json")
@strict_option
@click.option("--save", is_flag=True, help="Replace the plan's Drift check section, and set drift_check in its state.")
@click.option("--override", metavar="REASON", help="Accept the findings that block now, and log why in the state.")
@output_option
def command(
    plan: str,
    root: str | None,
    inventory: str | None,
    output_format: str,
    strict: bool,
    save: bool,
    override: str | None,
    output: str | None,
) -> None:
    """Check that a loop plan is consistent.

    PLAN is the plan's file, or its slug. Exits 1 when the verdict is DRIFT and no override covers it.
    Exits 2 when the plan's state is malformed and the rest shows no drift.
    """
    if root and not os.path.isdir(os.path.expanduser(root)):
        raise UserError(f"Could not use --root {root}: there is no such folder. Name the project's top folder.")
    path = service.gate_target("drift", plan)
    options = replace(options_from_environment(), plan_root=root, inventory=inventory)
    run_gate("drift", path, output_format, output, options, strict=strict, save=save, override=override)
