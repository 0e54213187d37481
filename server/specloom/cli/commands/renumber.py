from functools import partial

import click

from specloom.cli.output import format_option
from specloom.cli.refactoring import Changes, diff_option, select_in_project
from specloom.ide.earlier import saved_and_committed
from specloom.ide.renumber import Series, all_series, series_name, series_renumbering
from specloom.model import UserError
from specloom.text import listing, paths
from specloom.workspace.targets import current_folder


@click.command("renumber")
@click.argument("targets", nargs=-1, metavar="[PATH or SLUG]...")
@click.option(
    "--series", "wanted", metavar="NAME", help="Only this series: a prefix such as FR, or a kind such as tasks."
)
@format_option("text", "json")
@diff_option
def command(targets: tuple[str, ...], wanted: str | None, output_format: str, diff: bool) -> None:
    """Number each series from the top, and update what cites it."""
    selection = select_in_project(targets)
    workspace = selection.workspace
    bundles = {each: workspace.analysis(each).bundle for each in selection.locations}
    known = [
        (each, series) for each, bundle in bundles.items() if not bundle.is_archived for series in all_series(bundle)
    ]
    chosen = [(location, series) for location, series in known if wanted is None or wanted.casefold() in _names(series)]
    if wanted is not None and not chosen:
        there = listing(sorted({series_name(series) for _, series in known})) or "none"
        raise UserError(f"There is no series {wanted}. The bundles have {there}.")
    changes, history = Changes(workspace), partial(saved_and_committed, workspace)
    for location, series in chosen:
        if offer := series_renumbering(workspace, workspace.analysis(location), series, history):
            what = f"the {series_name(series)} of {paths.relative(location.path, current_folder())}"
            try:
                changes.add(f"Renumber {what}", offer.make())
            except UserError as error:
                raise UserError(
                    f"Could not renumber {what}. {error} Choose the others with PATH or --series."
                ) from error
    changes.finish(output_format, diff=diff)


def _names(series: Series) -> set[str]:
    name = series_name(series).casefold()
    return {name, *name.split(), series[0].strip("-_ #").casefold(), series[1].value} - {""}
