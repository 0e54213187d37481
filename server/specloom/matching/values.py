"""Decides which quantities of two texts are about the same thing, and disagree."""

from functools import lru_cache

from specloom.matching.quantities import Bound, Quantity

_LEAST_KINSHIP = 1.0
_NEAR = 8  # Terms on either side of a number that say what it measures.


@lru_cache(maxsize=1024)
def conflicts(stated: tuple[Quantity, ...], wanted: tuple[Quantity, ...]) -> list[tuple[Quantity, Quantity]]:
    """Each stated quantity that breaks the wanted one that it is about."""
    found = []
    for given in stated:
        alike = [each for each in wanted if each.measures_same_as(given)]
        if given.is_example or not alike or any(map(given.equals, alike)):
            continue
        asked = max(alike, key=lambda each: _kinship(given, each))
        # If the wanted value is stated too, the other number is something else: a second setting, or a test's input.
        is_restated = any(each.measures_same_as(asked) and each.equals(asked) for each in stated)
        if asked.is_example or is_restated or given.satisfies(asked) or _is_probe(given, asked):
            continue
        if _kinship(given, asked) >= _LEAST_KINSHIP:
            found.append((given, asked))
    return found


def _kinship(first: Quantity, second: Quantity) -> float:
    """Counts the words that both have near their numbers. That they count the same thing is worth one."""
    near, other = set(first.context[:_NEAR]), set(second.context[:_NEAR])
    shared = len(near & other) + len((near & set(second.context)) ^ (other & set(first.context))) / 2
    return shared + len(set(first.counted) & set(second.counted)) / 2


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
