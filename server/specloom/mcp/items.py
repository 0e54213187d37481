"""The `item` tool."""

from specloom.ide.cursor import Mention, home_of
from specloom.ide.hover import card_of
from specloom.ide.hover_text import HoverText
from specloom.ide.lookup import item_called
from specloom.mcp.fence import WIDEN, Fence
from specloom.mcp.findings import incomplete
from specloom.model import UserError
from specloom.workspace.selecting import in_project
from specloom.workspace.targets import Selection


def item(fence: Fence, written: str, target: str) -> list[str]:
    selection, mention = look_up(fence, written, target)
    card = card_of(selection.workspace, mention)
    notes = [
        note._replace(places=tuple(places))
        for note in card.notes
        if (places := fence.shown(note.places, lambda each: each[1].path, "place")) or not note.places
    ]
    card = card._replace(
        serves=fence.shown(card.serves, lambda each: each.item.span.path, "link"),
        served_by=fence.shown(card.served_by, lambda each: each.item.span.path, "link"),
        notes=notes,
    )
    text = HoverText(plain=True, whole_from=fence.root).of_card(card)
    return [*incomplete(selection.workspace), *filter(None, text.split("\n"))]


def look_up(fence: Fence, written: str, target: str) -> tuple[Selection, Mention]:
    selection = in_project(fence.select(target))
    workspace = selection.workspace
    try:
        mention = item_called(selection, written)
    except UserError as error:  # A bundle whose reader crashed defines nothing.
        raise UserError(" ".join([str(error), *incomplete(workspace)])) from error
    if not fence.shows(home_of(workspace, mention.items[0], mention.analysis)[1].span.path):
        raise UserError(f"{written} is defined outside the workspace. {WIDEN}")
    return selection, mention
