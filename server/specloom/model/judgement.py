"""The facts behind the rules that need judgement: what they are about, and what a model has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.markdown.outline import Outline
from specloom.model.architecture import Architecture, CodeMap
from specloom.model.findings import Report, Unchecked
from specloom.model.items import Item
from specloom.text.span import Span

NEEDS_JUDGE = "needs specloom judge"


@dataclass(frozen=True)
class Constitution:
    outline: Outline
    principles: Sequence[Item]  # Empty where it is written as plain sections or bullets.


@dataclass(frozen=True)
class Implementation:
    """A design, and the code that is held to it."""

    architecture: Architecture
    code: CodeMap
    files: Sequence[str] | None = None  # None for all the code of the design's components.


class Delivery(NamedTuple):
    """A piece of work that is said to be done."""

    id: str
    path: str  # The document that specifies it.
    requirements: Sequence[Item]
    files: Sequence[str]


@dataclass(frozen=True)
class Deliveries:
    done: Sequence[Delivery]
    bans: Sequence[Span] = ()  # Where the design or the constitution forbids dependencies.
    manifests: Sequence[str] = ()


@dataclass
class Judgement:
    """The cached answers that are about a bundle's present text."""

    model: str
    results: Mapping[str, Sequence[Report | Unchecked]]  # By rule.
    # Each rule with the items and components of which all its questions are answered, by ID.
    settled: set[tuple[str, str]] = field(default_factory=set)
