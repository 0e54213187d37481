"""What ticked tasks say was built, and what the code lacks of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from specloom.model.items import Item
from specloom.text import Span


class Claim(NamedTuple):
    """A file or a symbol that a ticked task plainly writes."""

    task: Item
    span: Span
    name: str  # As it is written.


class Lack(Enum):
    EMPTY = "empty"
    EMPTIED = "emptied"  # This, DELETED and REMOVED are the doing of the change at hand.
    DELETED = "deleted"
    UNWRITTEN = "unwritten"  # A symbol that is nowhere, and that recent commits did not have either.
    REMOVED = "removed"


class Gap(NamedTuple):
    lack: Lack
    file: str = ""  # The file that is at fault, or that defined the symbol.


@dataclass(frozen=True)
class UnbuiltWork:
    gaps: Sequence[tuple[Claim, Gap]]
    doubt: str  # Why there may be more.
