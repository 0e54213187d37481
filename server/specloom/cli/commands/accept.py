import os
from collections.abc import Sequence

import click

from specloom import service
from specloom.cli.output import emit, format_option, json_text, output_option
from specloom.history.editions import spelling_key
from specloom.model import Analysis, UserError
from specloom.reports.check_json import SCHEMA
from specloom.text import abridged, count, listing, one_line, paths
from specloom.workspace.accepting import Accepted, accept, chosen, doubts_of
from specloom.workspace.selecting import require_specs
from specloom.workspace.targets import Selection, current_folder, options_from_environment, select


@click.command("accept")
@click.argument("arguments", nargs=-1, metavar="[PATH or SLUG] [ID]...")
@format_option("text", "json")
@output_option
def command(arguments: tuple[str, ...], output_format: str, output: str | None) -> None:
    """Record that stale links were looked at, and still hold.

    An ID is a requirement that changed, or an item that cites one. With none, all are accepted. The records go under
    .specloom/accepted/; commit them. The next change to the requirement is reported again.
    """
    selection, ids = _select(arguments)
    workspace, base = selection.workspace, current_folder()
    analyses = [workspace.analysis(each) for each in selection.locations]
    service.require_complete(workspace, analyses, "accept")
    for id_ in ids:
        _require_one_home(id_, analyses, base)
    wanted = [(each, chosen(each.bundle, ids)) for each in analyses]
    accepted = [each for analysis, doubts in wanted for each in accept(workspace, analysis, doubts)]
    left = 0 if ids else sum(len({*doubts_of(each.bundle)} - {*doubts}) for each, doubts in wanted)
    if output_format == "json":
        entries = [
            each._replace(bundle=paths.relative(each.bundle, base), file=paths.relative(each.file, base))
            for each in accepted
        ]
        emit(json_text({"schema": SCHEMA, "accepted": [each._asdict() for each in entries], "left": left}), output)
    else:
        emit(_text(accepted, left, base), output)


def _select(arguments: Sequence[str]) -> tuple[Selection, Sequence[str]]:
    """The first argument is an ID unless it names a place."""
    selection, ids = select(arguments[:1], options_from_environment()), arguments[1:]
    if selection.empty and arguments and not os.path.lexists(arguments[0]) and "/" not in arguments[0]:
        selection, ids = select([], options_from_environment()), arguments
    return require_specs(selection), ids


def _require_one_home(id_: str, analyses: Sequence[Analysis], base: str) -> None:
    homes = [paths.relative(each.bundle.path, base) for each in analyses if chosen(each.bundle, [id_])]
    if len(homes) > 1:
        raise UserError(f"Nothing was accepted: {id_} is stale in {abridged(homes)}. Put one of them before the ID.")
    items = (item for each in analyses for item in each.bundle.items)
    if not homes and not any(spelling_key(item.id) == spelling_key(id_) for item in items):
        raise UserError(f"Nothing was accepted: no spec here defines {id_}, and no folder has that name.")


def _text(accepted: Sequence[Accepted], left: int, base: str) -> str:
    lines = [
        f"Accepted {each.id} for {listing(each.checked)}, in {paths.relative(each.file, base)}" for each in accepted
    ]
    if left:
        lines.append(f"Left {count(left, 'shifted citation')}: run specloom check --fix, or name an ID to keep it")
    return "\n".join(map(one_line, lines)) or "Nothing is stale, so nothing was accepted."
