"""Decides which quantities of two texts are about the same thing, and disagree."""

import re
from collections.abc import Iterable
from functools import lru_cache
from math import isclose
from typing import NamedTuple

from specloom.matching.quantities import Bound, Quantity
from specloom.matching.terms import terms
from specloom.matching.units import UNIT_PATTERN, unit_named
from specloom.text import regex

_LEAST_KINSHIP = 0.3
_HALF_WEIGHT_AT = 6  # Terms away from a number.
_END = r"(\d{1,12}(?:\.\d{1,6})?)"
_RANGE = regex(rf"(?<![\d.]){_END}[a-z%]{{0,3}} ?(?:[-–~]|to|and) ?{_END} ?({UNIT_PATTERN})?", re.IGNORECASE)
_ARTEFACT = regex(r"\b(?:files?|tests?|tasks?|modules?|classes)$|文件|测试|ファイル|テスト|파일|테스트", re.I)
_WIDEST_RATIO = 30
_CLOSE_RATIO = 10  # A value that was revised seldom moves further.
_ROUNDING = 1.05
_NEAR = 3  # Terms, which name what a number is of.
_ROW = 3  # Numbers.
_ROOT = 4  # Letters, so that "lock" meets "lockout".
# Words that set or bound any number.
_NEUTRAL = "set keep make limit maximum max minimum min least most under within require enforce default configure allow"


class Conflict(NamedTuple):
    given: Quantity
    asked: Quantity
    is_strong: bool


@lru_cache(maxsize=1024)
def conflicts(stated: tuple[Quantity, ...], wanted: tuple[Quantity, ...]) -> list[Conflict]:
    """Each stated quantity that breaks the wanted one that it is about.

    Quantities that agree explain each other. Those left over are paired by the words around them, the closest first.
    """
    pairs = [
        (_kinship(given, asked), given, asked)
        for given in _unexplained(stated, wanted)
        for asked in _unexplained(wanted, stated)
        if given.measures_same_as(asked) and _ratio(given, asked) <= _WIDEST_RATIO and not _differ(given, asked)
    ]
    found, taken = [], set()
    for kinship, given, asked in sorted(pairs, key=lambda pair: -pair[0]):
        if kinship >= _LEAST_KINSHIP and given not in taken and asked not in taken:
            taken |= {given, asked}
            if not (given.satisfies(asked) or _is_probe(given, asked) or _is_in_range(given, asked)):
                found.append(Conflict(given, asked, _is_strong(given, asked)))
    found = [each for each in found if each.is_strong or _is_plausible(each.given, each.asked)]
    return [each for each in found if not (_is_sum(each, stated) or _is_lost_in_a_row(each, stated, wanted))]


def has_another_source(conflict: Conflict, others: Iterable[Quantity]) -> bool:
    """Whether the number is that of another requirement, which fits its words as well."""
    given, least = conflict.given, _kinship(conflict.given, conflict.asked)
    return any(
        given.measures_same_as(each) and given.equals(each) and _kinship(given, each) >= least for each in others
    )


def _unexplained(own: tuple[Quantity, ...], others: tuple[Quantity, ...]) -> list[Quantity]:
    real = [each for each in others if not each.is_example]
    return [
        each
        for each in own
        if not each.is_example and not any(each.measures_same_as(other) and each.equals(other) for other in real)
    ]


def _ratio(first: Quantity, second: Quantity) -> float:
    """Days and seconds time different things, unless it is only the unit that was mistyped."""
    low, high = sorted([first.value, second.value])
    return high / low if low and first.number != second.number else _CLOSE_RATIO


def _differ(first: Quantity, second: Quantity) -> bool:
    """Whether each says of its number something that the other does not."""
    kinds = (first.aspects, second.aspects), (set(first.counted[:-1]), set(second.counted[:-1]))
    return (
        any(own and other and own.isdisjoint(other) for own, other in kinds)
        or bool(first.conditions - second.conditions and second.conditions - first.conditions)
        or (_is_inventory(first) and _is_inventory(second))
        or {first.bound, second.bound} == {Bound.AT_LEAST, Bound.AT_MOST}
    )


def _is_sum(conflict: Conflict, stated: tuple[Quantity, ...]) -> bool:
    """ "4 themes: ours and the 3 stock ones" has the wanted count as a part of its whole."""
    asked = conflict.asked
    return any(each.equals(asked) and not set(each.counted).isdisjoint(asked.counted) for each in stated)


def _is_lost_in_a_row(conflict: Conflict, stated: tuple[Quantity, ...], wanted: tuple[Quantity, ...]) -> bool:
    """In a line of many like numbers, only the words next to each tell them apart."""
    given, asked, _ = conflict
    rows = ([each for each in side if each.line == own.line] for own, side in ((given, stated), (asked, wanted)))
    is_row = any(sum(map(given.measures_same_as, row)) >= _ROW for row in rows)
    return is_row and set(_subject(given)[:_NEAR]).isdisjoint(_subject(asked)[:_NEAR])


def _is_inventory(quantity: Quantity) -> bool:
    """A plain count of files or tests sizes one piece of the work, and sets nothing."""
    return not quantity.unit and quantity.bound is Bound.EXACT and bool(_ARTEFACT.search(quantity.written))


def _subject(quantity: Quantity) -> list[str]:
    return [term[:_ROOT] for term in quantity.context if term not in terms(_NEUTRAL)]


def _shared(given: Quantity, asked: Quantity) -> int:
    return len(set(_subject(given)) & set(_subject(asked))) + len(set(given.counted) & set(asked.counted))


def _adds_nothing(quantity: Quantity, other: Quantity) -> bool:
    """Whether the other's sentence has the words that stand nearest to this number."""
    near = set(_subject(quantity)[:_NEAR])
    return bool(near) and near <= {*_subject(other), *(term[:_ROOT] for term in other.counted)}


def _is_comparable(given: Quantity, asked: Quantity) -> bool:
    """A setting and no test's sample, and more apart than rounding would put them."""
    is_sample = given.is_test and given.bound is Bound.EXACT
    return not is_sample and _ratio(given, asked) > _ROUNDING


def _is_plausible(given: Quantity, asked: Quantity) -> bool:
    """One word in common is a subject, of which many things can be measured."""
    if not _is_comparable(given, asked) or (given.conditions != asked.conditions and _shared(given, asked) < _NEAR):
        return False
    has_more = _shared(given, asked) > 1 or bool(given.aspects & asked.aspects)
    return has_more or _adds_nothing(given, asked) or _adds_nothing(asked, given)


def _is_strong(given: Quantity, asked: Quantity) -> bool:
    """The same subject and quantity, under the same conditions."""
    if not _is_comparable(given, asked) or given.conditions != asked.conditions or _ratio(given, asked) > _CLOSE_RATIO:
        return False
    return _adds_nothing(given, asked) or (_adds_nothing(asked, given) and _shared(given, asked) > 1)


def _kinship(first: Quantity, second: Quantity) -> float:
    """Adds up the words that both sentences have, each weighing less the farther it is from the numbers."""
    distances = {term: distance for distance, term in enumerate(second.context)}
    shared = [distance + distances[term] for distance, term in enumerate(first.context) if term in distances]
    alike = len(set(first.counted) & set(second.counted))
    return sum(1 / (1 + distance / _HALF_WEIGHT_AT) for distance in shared) + 0.2 * alike


def _is_in_range(given: Quantity, asked: Quantity) -> bool:
    """Ranges are not read as quantities, but a number inside one has its place in the wanted text."""
    for low, high, name in _RANGE.findall(asked.line):
        unit = unit_named(name)
        size = unit.size if unit and given.unit and unit.dimension == given.unit.dimension else None
        if given.number in (low, high) or (size and float(low) <= given.value / size <= float(high)):
            return True
    return False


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
