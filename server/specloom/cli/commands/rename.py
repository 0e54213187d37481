import click

from specloom.cli.output import format_option
from specloom.cli.refactoring import Changes, diff_option, select_in_project
from specloom.ide.lookup import item_called
from specloom.ide.rename import renamable_from, rename
from specloom.workspace.targets import current_folder


@click.command("rename")
@click.argument("old")
@click.argument("new")
@click.argument("target", required=False, metavar="[PATH or SLUG]")
@format_option("text", "json")
@diff_option
def command(old: str, new: str, target: str | None, output_format: str, diff: bool) -> None:
    """Give an item a new ID, and update what cites it."""
    selection = select_in_project([target] if target else [])
    workspace = selection.workspace
    mention = item_called(workspace, selection.locations, old, workspace.options.named, current_folder())
    found = renamable_from(workspace, mention)
    changes = Changes(workspace)
    changes.add(f"{found.item.label} becomes {new}", rename(workspace, found, new))
    changes.finish(output_format, diff=diff)
