import os
from contextlib import suppress
from dataclasses import replace

import click

from specloom.cli.output import finish_gate, format_option, output_option, strict_option
from specloom.cli.targets import current_folder, open_workspace, options_from_environment
from specloom.dialects.loop import PLAN_FOLDERS
from specloom.gates.base import GateRequest
from specloom.gates.drift import NO_VERDICT, run
from specloom.model.findings import UserError
from specloom.text import paths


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
    path = _find(plan)
    workspace = open_workspace([path], replace(options_from_environment(), plan_root=root, inventory=inventory))
    result = run(workspace, GateRequest(path, current_folder(), strict, save, override))
    if override is not None and result.verdict == "CLEAN":
        click.echo("Logged no override, as nothing blocks this plan", err=True)
    if result.verdict != NO_VERDICT:
        finish_gate(workspace, result, output_format, output)
        return
    with suppress(click.exceptions.Exit):  # Exit 1 would say that the plan has drifted.
        finish_gate(workspace, result, output_format, output)
    raise UserError(f"Could not give a verdict: {result.extra['state_error']}. Correct the file, and run this again.")


def _find(plan: str) -> str:
    by_slug = [f"{top}{folder}/{plan}.md" for top in (".", "~") for folder in PLAN_FOLDERS]
    places = [paths.normal(os.path.expanduser(each)) for each in (plan, f"{plan}.md", *by_slug)]
    return next((place for place in places if os.path.isfile(place)), places[0])
