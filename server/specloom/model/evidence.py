"""What ticked tasks say was built, and what the code lacks of it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from specloom.model.items import Item
from specloom.text import Span


class Claim(NamedTuple):
    """A file or a symbol that a ticked task worked on."""

    task: Item
    span: Span
    name: str  # As it is written.
    is_plain: bool  # The task plainly writes it. For any other, only git can show that it is lacking.
    file: str | None = None  # For a path that leads somewhere.


class Lack(Enum):
    EMPTY = "empty"
    UNWRITTEN = "unwritten"  # A symbol that is nowhere, and that recent commits did not have either.
    # The work at hand has taken these away.
    EMPTIED = "emptied"
    DELETED = "deleted"
    REMOVED = "removed"


class Gap(NamedTuple):
    lack: Lack
    file: str = ""  # The file that is at fault, or that defined the symbol.
    is_pending: bool = False  # The loss is uncommitted, or on a branch that is not merged.


@dataclass(frozen=True)
class UnbuiltWork:
    gaps: Sequence[tuple[Claim, Gap]]
    doubt: str  # Why there may be more.
