import click

from specloom.cli.output import format_option
from specloom.cli.refactoring import diff_option, finish, select_in_project
from specloom.ide.changes import renamed


@click.command("rename")
@click.argument("old")
@click.argument("new")
@click.argument("target", required=False, metavar="[PATH or SLUG]")
@format_option("text", "json")
@diff_option
def command(old: str, new: str, target: str | None, output_format: str, diff: bool) -> None:
    """Give an item a new ID, and update what cites it."""
    finish(renamed(select_in_project([target] if target else []), old, new), output_format, diff=diff)
