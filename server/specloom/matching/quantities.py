"""Reads "under 200 ms" and "5 failed attempts" out of text, in units that can be compared."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import islice
from math import isclose
from typing import NamedTuple

from specloom.markdown.normalise import normalise
from specloom.matching.aspects import aspects, conditions
from specloom.matching.clauses import without_paths
from specloom.matching.stop_words import STOP_WORDS
from specloom.matching.terms import key_terms, terms
from specloom.matching.units import NUMBER_WORDS, UNIT_PATTERN, Unit, unit_named
from specloom.matching.wording import unwrapped, without_ids
from specloom.read import words
from specloom.text import regex


class Bound(Enum):
    EXACT = "exact"
    AT_MOST = "at most"
    AT_LEAST = "at least"
    LIMIT = "limit"  # "Up to 10 MB" is a bound and also a setting: another limit differs, even a stricter one.


class Quantity(NamedTuple):
    written: str  # The number and its unit, as they stand in the text.
    number: str  # The part of `written` that is the number.
    value: float  # In the dimension's base unit.
    unit: Unit | None  # None for a count of things.
    counted: tuple[str, ...]  # For a count, the terms after the number; the last is the thing counted.
    bound: Bound
    line: str  # The line that holds it, and where.
    column: int
    context: tuple[str, ...]  # The other terms of its sentence, nearest first.
    is_example: bool
    is_test: bool
    qualifier: str  # The words before it that make it a bound.
    aspects: frozenset[str]
    conditions: frozenset[str]

    @property
    def measure(self) -> str:
        """`written` without the name of what is counted."""
        return self.written if self.unit else self.number

    @property
    def phrase(self) -> str:
        return f"{self.qualifier}{self.written}"

    def measures_same_as(self, other: "Quantity") -> bool:
        if self.unit or other.unit:
            return bool(self.unit and other.unit and self.unit.dimension == other.unit.dimension)
        return self.counted[-1] == other.counted[-1]

    def equals(self, other: "Quantity") -> bool:
        slack = max(self.unit.slack, other.unit.slack) if self.unit != other.unit and self.unit and other.unit else 0
        return isclose(self.value, other.value, rel_tol=slack or 1e-9)

    def satisfies(self, wanted: "Quantity") -> bool:
        if self.equals(wanted):
            return True
        if Bound.EXACT is wanted.bound:
            return self.bound is not Bound.LIMIT and self.bound is not Bound.EXACT and wanted.satisfies(self)
        if {self.bound, wanted.bound} == {Bound.LIMIT}:
            return False
        if wanted.bound is Bound.AT_LEAST:
            return self.value > wanted.value
        return self.value < wanted.value


_NUMBER = rf"\d{{1,3}}(?:,\d{{3}}){{1,4}}(?!\d)|\d{{1,12}}(?:[.,]\d{{1,6}})?|(?:{'|'.join(NUMBER_WORDS)})\b"
# A number that is part of an ID, a version, a date, a range or a path is no quantity.
_QUANTITY = regex(
    rf"(?<![A-Za-z\d_.,/#§~–—+^-])(?P<currency>[$€£¥])?(?P<number>{_NUMBER})(?![.,:/~–-]?\d)"
    rf"(?:[ -]?(?P<unit>{UNIT_PATTERN})| ?[个個件条개건](?P<classified>[^\W\d_]{{2}})"
    rf"|[ -](?P<words>[^\W\d_]{{2,30}}(?:[ -][^\W\d_]{{2,30}}){{0,3}}))?",
    re.IGNORECASE,
)
_MAY_HOLD_NUMBER = regex(rf"\d|\b(?:{'|'.join(NUMBER_WORDS)})\b", re.IGNORECASE)
_LIST_MARKER = regex(r"(?:[-*+] )?(?:\d{1,3}[.)] )?")
_LABEL_BEFORE = regex(
    r"(?:\b(?:task|phase|step|story|requirements?|property|decision|option|section|version|line|issue|spec|feature|"
    r"level|tier|http|status|code|port|error|returns?|rfc|iso|python|java|node|go|top|fase|paso|requisito)|"
    r"第|\d ?(?:to|and|or|-|–|~|x|×|\*))[ *]{0,3}$",
    re.IGNORECASE,
)
# A serial number or an HTTP status, which counts nothing.
_NAMING_NUMBER = regex(r"0\d|[1-5][0-2]\d (?:errors?|responses?|status|pages?\b(?<!s))", re.IGNORECASE)
_SENTENCE_END = regex(r"(?<!e\.g)[.!?;](?= |$)|。|\|")
_NOT = r"(?:no|not|never|n't)(?: \w+){0,2}"
_BOUNDS_BEFORE = [
    (bound, regex(rf"(?:{words})(?: [a-z]+ of| of| is| de| to)?[ :=*`(]{{0,4}}$", re.IGNORECASE))
    for bound, words in (
        (Bound.AT_LEAST, rf"\b{_NOT} (?:less than|fewer than|below|under)|不少于|不低于|不小于"),
        (Bound.AT_MOST, rf"\b{_NOT} (?:more than|longer than|exceed\w*|above|over)|不超过|不得超过|不大于|不高于"),
        (Bound.LIMIT, r"\b(?:up to|max(?:imum)?\.?|limit(?:ed)?|capp?e?d? at|exceed\w*|até|hasta|máximo)"),
        (Bound.LIMIT, r"最多|最大|上限|超过|최대"),
        (Bound.AT_MOST, r"\bat least (?:once )?every"),
        (Bound.AT_LEAST, r"\b(?:at least|min(?:imum)?|(?:al|ao|pelo) menos|mínimo)"),
        (Bound.AT_MOST, r"\b(?:under|below|within|less than|fewer than|at most|menos de|dentro de)"),
        (Bound.AT_MOST, r"<=?|≤|小于|低于|少于"),
        (Bound.AT_LEAST, r"\b(?:more than|greater than|over|above|m[aá]i?s de)"),
        (Bound.AT_LEAST, r">=?|≥|至少|最少|大于|高于|最低|최소"),
    )
]
_BOUNDS_AFTER = (
    (Bound.AT_MOST, regex(r" (?:or|and) (?:less|fewer|faster|below|under|smaller)\b", re.IGNORECASE)),
    (Bound.AT_MOST, regex(r" ?(?:以内|以下|未満|之?内|이내|이하|미만)")),
    (Bound.AT_LEAST, regex(r" (?:or|and) (?:more|longer|higher|above|over|up(?! to)|wider|larger)\b", re.I)),
    (Bound.AT_LEAST, regex(r"\+(?!\d)| ?(?:minimum|以上|이상)", re.IGNORECASE)),
    (Bound.LIMIT, regex(r" ?(?:max(?:imum)?\b|limit\b|まで)", re.IGNORECASE)),
)
# An illustration, an estimate, or how things were.
_EXAMPLE = regex(
    rf"(?:{words.EXAMPLE})[^)]{{0,60}}$"
    r"|\b(?:estimat\w+(?: \w+)?|effort|currently|previously|was|instead of|rather than|from|about|approx\w*)\W{1,6}$",
    re.IGNORECASE,
)
_HEDGE = regex(r"\b(?:if|as) (?:needed|necessary|required)\b", re.IGNORECASE)
_TEST = regex(r"\b(?:test\w*|simulat\w+|fixtures?|mock\w*|prueba\w*)\b|测试|テスト|테스트", re.IGNORECASE)
_LOOK_BACK = 40  # Characters.
_SENTENCE_REACH = 240
_MOST_IN_A_TEXT = 50  # More make a table of data.


@lru_cache(maxsize=4096)
def quantities(text: str, language: str) -> tuple[Quantity, ...]:
    found = (each for line in unwrapped(text) if _MAY_HOLD_NUMBER.search(line) for each in _read(line, language))
    return tuple(islice(found, _MOST_IN_A_TEXT))


def _read(line: str, language: str) -> Iterator[Quantity]:
    plain = normalise(line)
    marker = _LIST_MARKER.match(plain)
    position = marker.end() if marker else 0
    while found := _QUANTITY.search(plain, position):
        start, position = found.start(), found.end("number")
        unit = unit_named(found["currency"] or found["unit"] or "")
        end = found.end("unit") if found["unit"] else position
        things = [] if unit else _noun_phrase(found["words"] or "", language)
        counted = terms(found["classified"] or " ".join(things), language)
        if not (unit or counted) or _LABEL_BEFORE.search(plain[max(0, start - _LOOK_BACK) : start]):
            continue
        if not unit and _NAMING_NUMBER.match(plain, start):
            continue
        end = found.end() if found["classified"] else end + sum(len(word) + 1 for word in things)
        before = _SENTENCE_END.split(plain[max(0, start - _SENTENCE_REACH) : start])[-1]
        after = _SENTENCE_END.split(plain[end : end + _SENTENCE_REACH])[0]
        bound, qualifier = _bound(before[-_LOOK_BACK:], after)
        sentence = before + plain[start:end] + after
        yield Quantity(
            line[start:end],
            line[found.start("number") : position],
            _value(found["number"]) * (unit.size if unit else 1),
            unit,
            counted,
            bound,
            line,
            start,
            _context(before, after, language),
            bool(_EXAMPLE.search(before) or _HEDGE.search(after)),
            bool(_TEST.search(before)),
            qualifier,
            aspects(sentence),
            conditions(sentence),
        )


def _noun_phrase(words: str, language: str) -> list[str]:
    """The words up to the plural that is counted: "failed login attempts" of "5 failed login attempts lock it"."""
    phrase = []
    for word in re.split("[ -]", words):
        if word.lower() in STOP_WORDS[language]:
            break
        phrase.append(word)
        if word.lower().endswith("s") and not word.lower().endswith(("ss", "us")):
            return phrase
    return phrase[:1]


def _value(number: str) -> float:
    if number.lower() in NUMBER_WORDS:
        return NUMBER_WORDS[number.lower()]
    has_thousands = re.fullmatch(r"[1-9]\d*(?:,\d{3})+", number)
    return float(number.replace(",", "" if has_thousands else "."))


def _bound(before: str, after: str) -> tuple[Bound, str]:
    stated = ((bound, found[0]) for bound, pattern in _BOUNDS_BEFORE if (found := pattern.search(before)))
    trailing = (bound for bound, pattern in _BOUNDS_AFTER if pattern.match(after))
    bound, words = next(stated, None) or (next(trailing, Bound.EXACT), "")
    return bound, re.sub(r"[*`(]", "", words)


def _context(before: str, after: str, language: str) -> tuple[str, ...]:
    before, after = (without_ids(without_paths(text)) for text in (before, after))
    telling = key_terms(before, language) | key_terms(after, language)
    placed = sorted([*enumerate(reversed(terms(before, language))), *enumerate(terms(after, language))])
    return tuple(dict.fromkeys(term for _, term in placed if term in telling and not term[0].isdigit()))
