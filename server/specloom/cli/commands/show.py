from collections.abc import Sequence

import click

from specloom.cli.output import emit, format_option, json_text
from specloom.cli.refactoring import place_json, select_in_project
from specloom.ide.hover import Card, card_of
from specloom.ide.hover_text import HoverText
from specloom.ide.lookup import item_called
from specloom.ide.relations import Relation
from specloom.model import Item
from specloom.text import printable
from specloom.workspace.targets import current_folder


@click.command("show")
@click.argument("identifier", metavar="ID")
@click.argument("target", required=False, metavar="[PATH or SLUG]")
@format_option("text", "json")
def command(identifier: str, target: str | None, output_format: str) -> None:
    """Show an item, what it traces to and what traces to it."""
    selection = select_in_project([target] if target else [])
    card = card_of(selection.workspace, item_called(selection, identifier))
    if output_format == "json":
        emit(json_text(_card(card)))
    else:
        emit(printable(HoverText(plain=True, whole_from=current_folder()).of_card(card)))


def _card(card: Card) -> dict[str, object]:
    notes = [
        {"label": each.label, "text": each.text, "places": [place_json(span) for _, span in each.places]}
        for each in card.notes
    ]
    return _item(card.item) | {
        "text": card.item.text,
        "tags": sorted(card.item.tags),
        "parts": list(map(_item, card.parts)),
        "traces_to": _relations(card.serves),
        "traced_from": _relations(card.served_by),
        "notes": notes,
        "missing": list(card.missing),
    }


def _item(item: Item) -> dict[str, object]:
    return {"id": item.id, "kind": item.kind, "title": item.title, "state": item.state, **place_json(item.span)}


def _relations(relations: Sequence[Relation]) -> list[dict[str, object]]:
    return [_item(each.item) | {"basis": each.basis} for each in relations]
