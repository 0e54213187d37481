"""What a format's documents say of how far the work is, where they say it more than once."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.model.findings import Fix, Related, Severity
from specloom.text import Span


class Status(NamedTuple):
    span: Span
    words: str  # As a message gives them, such as `"review"` or `ticked`.


class Mismatch(NamedTuple):
    name: str
    here: Status  # Where the finding stands.
    there: Status
    fixes: Sequence[Fix] = ()
    cause: Hashable = None
    fades: bool = True


class Unfinished(NamedTuple):
    """A whole that is called done, with its open parts."""

    name: str
    span: Span
    noun: str  # Of one part.
    parts: Sequence[Related]  # Each with its name.
    severity: Severity | None = None
    fixes: Sequence[Fix] = ()
    explains: Sequence[Hashable] = ()


@dataclass
class Progress:
    mismatches: list[Mismatch] = field(default_factory=list)
    unfinished: list[Unfinished] = field(default_factory=list)
