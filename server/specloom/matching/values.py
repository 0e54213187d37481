"""Decides which quantities of two texts are about the same thing, and disagree."""

import re
from functools import lru_cache
from math import isclose

from specloom.matching.quantities import Bound, Quantity

_LEAST_KINSHIP = 0.3
_HALF_WEIGHT_AT = 6  # Terms away from a number.
_RANGE = re.compile(r"(?<![\d.])([\d.]{1,12}) ?(?:[-–~]|to|and) ?([\d.]{1,12})")
_WIDEST_RATIO = 200


@lru_cache(maxsize=1024)
def conflicts(stated: tuple[Quantity, ...], wanted: tuple[Quantity, ...]) -> list[tuple[Quantity, Quantity]]:
    """Each stated quantity that breaks the wanted one that it is about.

    Quantities that agree explain each other. Those left over are paired by the words around them, the closest first.
    """
    pairs = [
        (_kinship(given, asked), given, asked)
        for given in _unexplained(stated, wanted)
        for asked in _unexplained(wanted, stated)
        if given.measures_same_as(asked) and _are_of_a_size(given, asked)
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


def _are_of_a_size(first: Quantity, second: Quantity) -> bool:
    """Days and seconds time different things, unless it is only the unit that was mistyped."""
    low, high = sorted([first.value, second.value])
    return not low or high <= _WIDEST_RATIO * low or first.number == second.number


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


def converted(quantity: Quantity, like: Quantity) -> str | None:
    """A quantity's number in the unit of another, or None if it does not come out round."""
    if like.unit is None or like.unit == quantity.unit:
        return quantity.number
    number = quantity.value / like.unit.size
    return f"{number:g}" if 0.1 <= number < 100_000 and isclose(number, round(number, 2)) else None


def restated(old: Quantity, new: Quantity) -> str:
    """How `old` reads once it says `new`."""
    number = converted(new, old)
    return old.written.replace(old.number, number, 1) if number else new.measure
