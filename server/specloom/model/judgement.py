"""The facts behind the rules that need judgement: what they are about, and what a model has said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from specloom.markdown.outline import Outline
from specloom.model.architecture import Architecture
from specloom.model.findings import Report, Unchecked
from specloom.model.items import Item

NEEDS_JUDGE = "needs specloom judge"


@dataclass(frozen=True)
class Constitution:
    outline: Outline
    principles: Sequence[Item]  # Empty where it is written as plain sections or bullets.


@dataclass(frozen=True)
class Implementation:
    """A design, and the code that is held to it."""

    architecture: Architecture | None  # None for a project that is not software.
    root: str
    files: Sequence[str]
    decisions: Sequence[Item]  # Those that the code should show by now.


@dataclass
class Judgement:
    """The cached answers that are about a bundle's present text."""

    model: str
    results: Mapping[str, Sequence[Report | Unchecked]]  # By rule.
    # Each rule with the items and components of which all its questions are answered, by ID.
    settled: set[tuple[str, str]] = field(default_factory=set)
