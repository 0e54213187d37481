"""How a bundle differs from an earlier commit."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.model.items import Citation, Item, Kind, Link

# The items whose new wording puts in doubt what was written for the old.
CAN_GO_STALE = (Kind.REQUIREMENT, Kind.DECISION)
_BLOCK_START = re.compile(r"\n(?=[-*+#|]|\d{1,3}[.)] )")
_SENTENCE_END = re.compile(r"(?<=[^\d][.!?]) |(?<=。)")


class Former(NamedTuple):
    """An item as it was."""

    id: str
    kind: Kind
    label: str
    title: str
    text: str


class Shift(NamedTuple):
    """A citation that still resolves, but to another item than it did."""

    citation: Citation
    meant: Former
    now: Item | None  # Where the item that it meant has gone; None if it was removed.
    # All that the same holder cites and that has a new ID. They must be repaired together.
    moves: tuple[tuple[Citation, Item], ...]


@dataclass
class History:
    since: str
    unavailable: str | None = None  # Why nothing could be compared.
    reworded: dict[Item, Former] = field(default_factory=dict)
    renumbered: dict[Item, Former] = field(default_factory=dict)
    added: set[Item] = field(default_factory=set)
    removed: dict[Former, list[Item]] = field(default_factory=dict)  # With the items that cited each.
    stale: list[Link] = field(default_factory=list)  # From an unchanged item to a reworded one.
    shifts: list[Shift] = field(default_factory=list)
    is_edited: bool = False  # A document differs from the commit.

    def change_of(self, item: Item) -> str | None:
        changes = (("reworded", self.reworded), ("renumbered", self.renumbered), ("added", self.added))
        return next((name for name, items in changes if item in items), None)


class ShownChanges(NamedTuple):
    """The fact of a bundle that has been cut down to what its changes touch."""

    history: History


def wording_diff(before: str, after: str) -> str:
    """Removed and added sentences, marked `-` and `+`. Line breaks play no part, so a reflow shows nothing."""
    from difflib import unified_diff

    lines = list(unified_diff(_sentences(before), _sentences(after), n=0, lineterm=""))[2:]
    return "\n".join(f"{line[0]} {line[1:]}" for line in lines if not line.startswith("@@"))


def _sentences(text: str) -> list[str]:
    blocks = _BLOCK_START.split(text)
    return [each for block in blocks for each in _SENTENCE_END.split(" ".join(block.split())) if each]
