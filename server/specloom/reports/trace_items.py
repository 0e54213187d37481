"""How a text trace names an item."""

from specloom.model.items import Item, Tag
from specloom.text.words import shorten


def describe(item: Item) -> str:
    state = "retired" if Tag.RETIRED in item.tags else item.state
    title = "" if item.title == item.id else shorten(item.title, 80)
    return " ".join(filter(None, [item.label, f"[{state}]" if state else "", title]))
