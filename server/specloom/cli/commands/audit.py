import click

from specloom import service
from specloom.cli.output import format_option, output_option, run_gate, strict_option
from specloom.workspace.targets import current_folder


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
    folder = service.gate_target("audit", feature) if feature else None
    target, extra = folder or current_folder(), {"group": group, "feature": folder or feature}
    run_gate("audit", target, output_format, output, strict=strict, save=save, override=override, extra=extra)
