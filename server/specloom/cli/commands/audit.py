import os

import click

from specloom.cli.output import finish_gate, format_option, output_option, strict_option
from specloom.cli.targets import current_folder, open_workspace, options_from_environment
from specloom.gates.base import GateRequest
from specloom.text import paths

_FEATURE_FOLDERS = ("docs/specs", "specs", ".genesis/specs")


@click.command("audit")
@click.argument("group")
@click.argument("feature", required=False)
@click.option("--save", is_flag=True, help="Write the report to the feature's audits/group-N-a1.md.")
# Other gates have this flag, so someone will try it, and should learn why this one does not.
@click.option("--override", hidden=True, is_flag=False, flag_value="")
@strict_option
@format_option("text", "markdown", "json")
@output_option
def command(
    group: str,
    feature: str | None,
    save: bool,
    override: str | None,
    strict: bool,
    output_format: str,
    output: str | None,
) -> None:
    """Check that a group of micro specs was built as designed and specified.

    GROUP is the group's number. FEATURE is a feature's name or folder, needed only where several have that group.
    Exits 1 when a finding is open, and 2 when the group is not ready to be audited. There is no override.
    """
    from specloom.gates.audit import run

    folder = _folder(feature) if feature else None
    target = folder or current_folder()
    workspace = open_workspace([target], options_from_environment())
    extra = {"group": group, "feature": folder or feature}
    result = run(workspace, GateRequest(target, current_folder(), strict, save, override, extra=extra))
    finish_gate(workspace, result, output_format, output)


def _folder(feature: str) -> str | None:
    """None where it is a name to search for: `rota` may well be a folder of code too."""
    place = paths.normal(os.path.dirname(feature) or "." if os.path.isfile(feature) else feature)
    for folder in (place, *(paths.normal(os.path.join(top, feature)) for top in _FEATURE_FOLDERS)):
        if any(os.path.exists(f"{folder}/{name}") for name in ("spec.md", "design.md", "micro-specs")):
            return folder
    return None
