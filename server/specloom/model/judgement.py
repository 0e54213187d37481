"""The facts behind the rules that need judgement: what they are about, and what a model has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from specloom.model.findings import Cause, Report, Unchecked
from specloom.text import Message, Span

NEEDS_JUDGE = Unchecked(Message("needs specloom judge"), Cause.UNJUDGED)


@dataclass(frozen=True)
class Agreed:
    """The fact of a document that states its own scope in sections."""

    scope: Sequence[Span]
    in_force: Sequence[Span] | None = None  # Where one file holds a whole plan: the parts that are not background.


@dataclass
class Judgement:
    """The cached answers that are about a bundle's present text."""

    model: str
    results: Mapping[str, Sequence[Report | Unchecked]]  # By rule.
    # Each rule with the items and components of which all its questions are answered, by ID.
    settled: set[tuple[str, str]] = field(default_factory=set)
