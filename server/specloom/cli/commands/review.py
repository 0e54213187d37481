import click

from specloom import service
from specloom.cli.output import format_option, output_option, run_gate, strict_option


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
    if verify and (save or override is not None):
        raise click.UsageError("--verify only reads the saved review, so it cannot go with --save or --override.")
    folder = service.gate_target("review", change)
    run_gate(
        "review", folder, output_format, output, strict=strict, save=save, override=override, extra={"verify": verify}
    )
