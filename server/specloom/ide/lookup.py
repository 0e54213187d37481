"""The item that a person means by an ID, where there is no cursor to tell."""

from collections.abc import Sequence

from specloom.ide.cursor import Mention, restatements
from specloom.model import Item, Kind, Naming, UserError
from specloom.read.any_index import id_of
from specloom.text import abridged, paths, place_label
from specloom.workspace.targets import Selection, current_folder

_MOST_NAMED = 6


def item_called(selection: Selection, written: str) -> Mention:
    """A definition in a file that the person named goes before others. Raises UserError."""
    workspace, locations, base = selection.workspace, selection.locations, current_folder()
    found = [
        Mention(item.span, (item,), analysis)
        for analysis in map(workspace.analysis, locations)
        for item in analysis.bundle.items
        if _answers_to(item, " ".join(written.split())) and item not in analysis.bundle.borrowed
    ]
    found = [each for each in found if each.span.path in workspace.options.named] or found
    found = [each for each in found if each.analysis.location.path in workspace.options.named] or found
    found = _originals(found) or found
    if not found:
        where = abridged(paths.relative(each.path, base) for each in locations)
        raise UserError(f"{written} is not defined in {where}.")
    bundles = sorted({paths.relative(each.analysis.location.path, base) for each in found})
    if len(bundles) > 1:
        raise UserError(f"{written} is defined in {abridged(bundles, _MOST_NAMED)}. Add the PATH of the one you mean.")
    if len(found) > 1:
        places = abridged((f"{each.items[0].label} at {place_label(each.span, base)}" for each in found), _MOST_NAMED)
        is_twice = len({each.items[0].label for each in found}) == 1
        advice = "Use the editor, or renumber first" if is_twice else "Write it in full, or give its file as the PATH"
        raise UserError(f"{written} may mean {places}. {advice}.")
    return found[0]


def _answers_to(item: Item, written: str) -> bool:
    if item.naming is Naming.NONE and not item.key:
        return False
    if written.casefold() in (item.id.casefold(), item.label.casefold()):
        return True
    if item.naming is Naming.NAME or item.kind is Kind.PRINCIPLE or not written:
        return False
    own = id_of(item.id, item.kind)
    return own is not None and own in (id_of(written, item.kind), id_of(written.upper(), item.kind))


def _originals(found: Sequence[Mention]) -> list[Mention]:
    """Without the restatements, in an OpenSpec change, of what is among them."""
    spans = {each.span for each in found}
    bundles = {each.analysis.location: each.analysis.bundle for each in found}.values()
    restating = {span for bundle in bundles for span, original in restatements(bundle) if original.span in spans}
    return [each for each in found if each.span not in restating]
