"""Decides which quantities of two texts are about the same thing, and disagree."""

import re
from functools import lru_cache

from specloom.matching.quantities import Bound, Quantity

_LEAST_KINSHIP = 0.3
_HALF_WEIGHT_AT = 6  # Terms away from a number.
_RANGE = re.compile(r"(?<![\d.])([\d.]{1,12}) ?(?:[-–~]|to|and) ?([\d.]{1,12})")
_MOST_COMPARED = 50  # Quantities of one item. More make a table of data.


@lru_cache(maxsize=1024)
def conflicts(stated: tuple[Quantity, ...], wanted: tuple[Quantity, ...]) -> list[tuple[Quantity, Quantity]]:
    """Each stated quantity that breaks the wanted one that it is about.

    Quantities that agree explain each other. Those left over are paired by the words around them, the closest first.
    """
    stated, wanted = stated[:_MOST_COMPARED], wanted[:_MOST_COMPARED]
    pairs = [
        (_kinship(given, asked), given, asked)
        for given in _unexplained(stated, wanted)
        for asked in _unexplained(wanted, stated)
        if given.measures_same_as(asked)
    ]
    found, taken = [], set()
    for kinship, given, asked in sorted(pairs, key=lambda pair: -pair[0]):
        if kinship >= _LEAST_KINSHIP and given not in taken and asked not in taken:
            taken |= {given, asked}
            if not (given.satisfies(asked) or _is_probe(given, asked) or _is_in_range(given, asked)):
                found.append((given, asked))
    return found


def _unexplained(own: tuple[Quantity, ...], others: tuple[Quantity, ...]) -> list[Quantity]:
    real = [each for each in others if not each.is_example]
    return [
        each
        for each in own
        if not each.is_example and not any(each.measures_same_as(other) and each.equals(other) for other in real)
    ]


def _kinship(first: Quantity, second: Quantity) -> float:
    """Adds up the words that both sentences have, each weighing less the farther it is from the numbers."""
    distances = {term: distance for distance, term in enumerate(second.context)}
    shared = [distance + distances[term] for distance, term in enumerate(first.context) if term in distances]
    alike = len(set(first.counted) & set(second.counted))
    return sum(1 / (1 + distance / _HALF_WEIGHT_AT) for distance in shared) + 0.2 * alike


def _is_in_range(given: Quantity, asked: Quantity) -> bool:
    """Ranges are not read as quantities, but a number that ends one has its place in the wanted text."""
    return any(given.number in ends for ends in _RANGE.findall(asked.line))


def _is_probe(given: Quantity, asked: Quantity) -> bool:
    """A test of a bound tries values on both sides of it."""
    return given.bound is Bound.EXACT and asked.bound is not Bound.EXACT and given.is_test


def restated(old: Quantity, new: Quantity) -> str:
    """What replaces `old.measure` to make it say `new`: in its own unit, if the number comes out round."""
    if old.unit is None or old.unit == new.unit:
        return old.measure.replace(old.number, new.number, 1)
    converted = new.value / old.unit.size
    is_round = converted >= 0.1 and converted == round(converted, 2) and converted < 100_000
    return old.measure.replace(old.number, f"{converted:g}", 1) if is_round else new.measure
