"""How a bundle differs from an earlier commit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.model.items import Citation, Item, Kind, Link, Tag
from specloom.text import Span, regex

# The items whose new wording puts in doubt what was written for the old.
CAN_GO_STALE = (Kind.REQUIREMENT, Kind.DECISION)
_BLOCK_START = regex(r"\n(?=[-*+#|]|\d{1,3}[.)] )")
_SENTENCE_END = regex(r"(?<=[^\d][.!?]) |(?<=。)")


class Former(NamedTuple):
    """An item as it was."""

    id: str
    kind: Kind
    label: str
    title: str
    text: str


class Stale(NamedTuple):
    """A link from an item that is older than its target's meaning."""

    link: Link
    was: Former  # The wording that the item was written for, or last checked against.
    when: str  # Completes "FR-001 changed ...": "since HEAD".
    dropped: tuple[str, ...]  # What the item still says, and its target no longer does.
    is_rewritten: bool  # Little of the old wording is left.
    is_precise: bool  # A value or a name is at stake, and not only a word.


class Move(NamedTuple):
    citation: Citation
    was: str  # The ID that its item had.
    now: Item | None  # None if that was removed.


class Shift(NamedTuple):
    """A citation that no longer leads to the item that it was written for."""

    citation: Citation
    holder: str  # The words of the item or line that holds it.
    meant: Former
    now: Item | None  # Where the item that it meant has gone; None if it was removed.
    when: str  # The revision in which it still meant that.
    # All of the holder's citations that went astray. They must be repaired together.
    moves: tuple[Move, ...]
    is_certain: bool


class StaleComment(NamedTuple):
    """A comment or a test's name that cites a requirement which was deleted, retired or given another ID."""

    span: Span
    written: str
    line: str
    is_test: bool
    meant: Former
    now: Item | None  # What it meant, unless that was deleted.
    holder: Item | None  # What has the ID today.
    is_certain: bool  # That it speaks of this feature.

    @property
    def has_moved(self) -> bool:
        return self.now is not None and self.now is not self.holder and Tag.RETIRED not in self.now.tags


class StaleComments(NamedTuple):
    found: Sequence[StaleComment]


@dataclass
class History:
    since: str
    unavailable: str | None = None  # Why nothing could be compared.
    reworded: dict[Item, Former] = field(default_factory=dict)
    texts: dict[Item, str] = field(default_factory=dict)  # Of the reworded, as `Former.text` has them.
    renumbered: dict[Item, Former] = field(default_factory=dict)
    added: set[Item] = field(default_factory=set)
    removed: dict[Former, list[Item]] = field(default_factory=dict)  # With the items that cited each.
    unseen: list[str] = field(default_factory=list)  # Why older changes may have been missed.
    stale: list[Stale] = field(default_factory=list)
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
