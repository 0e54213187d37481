from collections.abc import Iterator

import click

from specloom.agents.set_up import set_up
from specloom.agents.vendors import VENDORS
from specloom.cli.output import emit, emit_diff, format_option, json_text, output_option
from specloom.reports.check_json import SCHEMA
from specloom.text import Source, one_line, paths
from specloom.text.disk import Revised
from specloom.text.programs import find_program
from specloom.workspace.roots import boundary_of
from specloom.workspace.targets import current_folder
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save_all

_SAID = {"created": "Created {}", "updated": "Updated {}", "unchanged": "{} is set up already"}


@click.command("init")
@click.option("--agent", "agents", type=click.Choice(list(VENDORS)), multiple=True, help="Add this agent's hooks.")
@click.option("--mcp", is_flag=True, help="Also list `specloom mcp` among that agent's MCP servers.")
@click.option("--ci", type=click.Choice(["github"]), help="Add a workflow that checks each pull request.")
@click.option("--diff", is_flag=True, help="Print what would change, and write nothing.")
@format_option("text", "json")
@output_option
def command(
    agents: tuple[str, ...], mcp: bool, ci: str | None, diff: bool, output_format: str, output: str | None
) -> None:
    """Connect this project to a coding agent or to CI.

    It adds to the settings that are there, and writes only inside the project. Commit what it writes.
    """
    if not agents and (mcp or not ci):
        raise click.UsageError("--mcp needs --agent" if mcp else "Give --agent NAME, --ci github, or both")
    base = current_folder()
    top = boundary_of(base)
    planned = set_up(top, agents, mcp=mcp, ci=bool(ci))
    changed = [each for each in planned if _action(each) != "unchanged"]
    if not diff:
        save_all(Workspace([top]), changed)
    rows = [{"path": paths.relative(each.path, base), "action": _action(each)} for each in planned]
    if output_format == "json":
        emit(json_text({"schema": SCHEMA, "files": rows, "written": not diff}), output)
    elif diff:
        emit_diff([(each.before or Source(each.path, ""), each) for each in changed], output)
    else:
        lines = [one_line(_SAID[each["action"]].format(each["path"])) for each in rows]
        emit(
            "\n".join([*lines, *_still_to_do(bool(agents), mcp=mcp, is_ci_new=bool(ci) and planned[-1] in changed)]),
            output,
        )


def _action(file: Revised) -> str:
    return "created" if not file.before else "unchanged" if file.before.text == file.text else "updated"


def _still_to_do(has_agents: bool, *, mcp: bool, is_ci_new: bool) -> Iterator[str]:
    from importlib.util import find_spec

    if has_agents and not find_program("specloom"):
        yield "The agent needs specloom on PATH. In a clone of specloom, run: uv tool install ."
    if mcp and not find_spec("mcp"):
        yield "The MCP server needs an extra. In a clone of specloom, run: uv tool install '.[mcp]'"
    if is_ci_new:
        yield "Set the repository variable SPECLOOM_SOURCE to your copy of specloom, as git+URL@REVISION."
