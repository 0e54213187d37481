"""The facts behind the rules that need judgement: what they are about, and what a model has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.model.findings import Cause, Report, Unchecked
from specloom.model.items import Link
from specloom.text import Message, Span, count

NEEDS_JUDGE = Unchecked(Message("needs specloom judge"), Cause.UNJUDGED)


@dataclass(frozen=True)
class OwnScope:
    """The fact of a document that states its own scope in sections."""

    is_written: bool


class Standing(NamedTuple):
    """How far a model's review holds for the text as it is now."""

    model: str
    changed: int  # Passages that were written, moved or removed since.
    is_whole: bool  # Every rule of judgement has its answer.

    def __str__(self) -> str:
        if self.changed:
            return f"{count(self.changed, 'passage')} changed since the review"
        return "reviewed" if self.is_whole else "partly reviewed"


@dataclass
class Judgement:
    """What a model has said that is about a bundle's present text."""

    results: Mapping[str, Sequence[Report | Unchecked]]  # By rule.
    standing: Standing | None = None
    changed: Sequence[Span] = ()
    links: Sequence[Link] = ()
    # Each rule on code with the items and components of which all its questions are answered, by ID.
    settled: set[tuple[str, str]] = field(default_factory=set)
