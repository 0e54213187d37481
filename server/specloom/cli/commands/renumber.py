import click

from specloom.cli.output import format_option
from specloom.cli.refactoring import diff_option, finish, select_in_project
from specloom.ide.changes import renumbered


@click.command("renumber")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@click.option(
    "--series", "wanted", metavar="NAME", help="Only this series: a prefix such as FR, or a kind such as tasks."
)
@format_option("text", "json")
@diff_option
def command(targets: tuple[str, ...], wanted: str | None, output_format: str, diff: bool) -> None:
    """Number each series from the top, and update what cites it."""
    finish(renumbered(select_in_project(targets), wanted), output_format, diff=diff)
