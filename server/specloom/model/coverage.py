"""How much of a bundle has tasks, counted from the links that the trace shows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from specloom.model.items import Item, Kind, Link, LinkBasis


class Unit(StrEnum):
    REQUIREMENTS = "requirements"
    STORIES = "stories"


class Tally(NamedTuple):
    unit: Unit
    share: float  # Of those that a task cites. A guess does not raise it.
    total: int | None = None  # None where a format states only the share.
    inferred: int = 0  # How many more a task only resembles, or serves in a model's opinion.


@dataclass(frozen=True)
class StatedCoverage:
    """The fact of a format that has its own formula for coverage."""

    share: float | None
    unit: Unit = Unit.REQUIREMENTS


def with_tasks(items: Sequence[Item], links: Iterable[Link]) -> dict[Item, LinkBasis]:
    """The items that a task links to, and how. A link to a part of a requirement is one to the whole."""
    served: dict[Item, LinkBasis] = {}
    for link in (each for each in links if each.source.kind is Kind.TASK):
        whole = link.target.parent
        for item in (link.target, whole) if whole and whole.kind is Kind.REQUIREMENT else (link.target,):
            if served.get(item) is not LinkBasis.CITED:
                served[item] = link.basis
    # Citations go to the first of two definitions. The second is a duplicate, not a gap.
    cited = {item.key for item in items if item.key and served.get(item) is LinkBasis.CITED}
    return served | {item: LinkBasis.CITED for item in items if item.key in cited}


def tally(unit: Unit, items: Sequence[Item], served: Mapping[Item, LinkBasis]) -> Tally:
    bases = [served[item] for item in items if item in served]
    cited = bases.count(LinkBasis.CITED)
    return Tally(unit, cited / len(items), len(items), len(bases) - cited)
