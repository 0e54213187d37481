"""Finds text that does what an out-of-scope list rules out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from specloom.matching import scope_phrases as reading
from specloom.matching.clauses import affirmed, without_paths
from specloom.matching.scope_phrases import Act, Phrase, degrees, numbers, phrases, roots
from specloom.matching.terms import language_of
from specloom.matching.wording import unwrapped
from specloom.text import regex

LEAST_SHARE = 0.65  # Of a phrase's weight, which a few neighbouring words must hold.
_LEAST_PART = 0.3  # Of a clause's terms, for the phrase to be what the clause is about.
_MOST_OF = 0.5
_BY_CHANCE = 2  # Terms.
_SLACK = 2  # Other terms that may stand among a phrase's.
_REMEMBERED_LINES = 4096
# The verb that a clause is about comes first, after any tags.
_OPENING = r"^\W{0,8}(?:\w{1,6}[\])] \W?){0,4}(?:(?:we|will|also|then|and) ){0,3}"
_CHANGES = regex(rf"{_OPENING}(?:{reading.CHANGING})|{reading.CHANGING_CJK}", re.IGNORECASE)
_ROUTINE = regex(rf"{_OPENING}update\b", re.IGNORECASE)  # Said of any edit, so it proves no change of substance.
_ONLY_CHECKS = regex(rf"{_OPENING}run\b.{{0,60}}\b(?:tests?|suite|lint\w*|checking)\b", re.IGNORECASE)
_REMOVES = regex(rf"{_OPENING}(?:{reading.REMOVING})", re.IGNORECASE)
# Work about a thing, or that only makes room for it.
_INDIRECT = regex(
    r"\b(?:test(?:s|ed|ing)?|verify|validate|confirm|check|ensure|assert|document\w*|docs|readme|note that"
    r"|mock\w*|stub\w*|placeholder|prepare|research|investigate|evaluate|review|existing)\b"
    r"|测试|验证|确认|文档|预留|テスト|確認|検証|테스트|확인",
    re.IGNORECASE,
)


class Breach(NamedTuple):
    entry: int
    share: float
    is_strong: bool


class Exclusions:
    def __init__(self, entries: Sequence[str], wanted: Sequence[str]) -> None:
        """`wanted` are the texts that say what is in scope."""
        self._language = language = language_of([*wanted, *entries])
        self._wanted = [each for text in wanted for each in _affirmed_roots(text, language)]
        spread = Counter(chain.from_iterable(self._wanted))
        self._phrases = [(n, each) for n, entry in enumerate(entries) for each in phrases(entry, language, spread)]
        self._are_indirect = [bool(_INDIRECT.search(entry)) for entry in entries]
        self._answers: dict[str, Breach | None] = {}

    def breach(self, line: str) -> Breach | None:
        if line not in self._answers:
            if len(self._answers) >= _REMEMBERED_LINES:
                self._answers.clear()
            self._answers[line] = max(self._breaches(line), key=_strength, default=None)
        return self._answers[line]

    def _breaches(self, line: str) -> Iterator[Breach]:
        present = _root_set(line, self._language)
        for entry, phrase in self._phrases:
            if present.isdisjoint(phrase.weights) or phrase.share(present) < LEAST_SHARE:
                continue
            for clause in affirmed(line):
                found = roots(clause, self._language)
                shared = _closest_words(phrase, found)
                if not self._is_enough(phrase, shared) or not _does(phrase.act, clause) or _differs(phrase, clause):
                    continue
                if phrase.spared and phrase.spared.issubset(found):
                    continue
                is_strong = self._is_strong(phrase, clause)
                is_direct = self._are_indirect[entry] or not _INDIRECT.search(without_paths(clause))
                if is_strong or (is_direct and _is_telling(phrase, shared, found)):
                    yield Breach(entry, phrase.share(shared), is_strong)

    def _is_strong(self, phrase: Phrase, clause: str) -> bool:
        """The clause has every word and number of the phrase, is about it, and does the thing itself."""
        said = without_paths(clause)
        found = roots(said, self._language)
        return (
            phrase.is_whole
            and phrase.numbers <= numbers(clause)
            and len(_closest_words(phrase, found)) == len(phrase.weights) >= _LEAST_PART * len(set(found))
            and not _INDIRECT.search(said)
        )

    def _is_enough(self, phrase: Phrase, shared: frozenset[str]) -> bool:
        if phrase.share(shared) < LEAST_SHARE or len(shared) < min(2, len(phrase.weights)):
            return False
        # Words that a requirement uses together too are explained by that requirement.
        is_telling = phrase.act is not Act.BUILD and len(shared) == len(phrase.weights) > 1
        return is_telling or not any(shared <= each for each in self._wanted)


def _is_telling(phrase: Phrase, shared: frozenset[str], found: tuple[str, ...]) -> bool:
    """A word or two meet by chance, unless they are much of the clause. So does a part of a longer phrase."""
    if len(shared) == len(phrase.weights):
        return len(shared) > _BY_CHANCE or len(shared) >= _LEAST_PART * len(set(found))
    return len(shared) >= (_LEAST_PART if len(shared) > _BY_CHANCE else _MOST_OF) * len(set(found))


def _strength(breach: Breach) -> tuple[bool, float]:
    return breach.is_strong, breach.share


def _differs(phrase: Phrase, clause: str) -> bool:
    """Search for 50 tools is not search for 5,000, and plain search is not advanced search."""
    given = numbers(clause)
    return bool(phrase.numbers and given and phrase.numbers.isdisjoint(given)) or not phrase.degree <= degrees(clause)


def _does(act: Act, clause: str) -> bool:
    if _ONLY_CHECKS.match(clause):
        return False
    if act is Act.CHANGE:
        return bool(_CHANGES.search(clause)) and not _ROUTINE.match(clause)
    return bool(_REMOVES.match(clause)) is (act is Act.REMOVE)


def _closest_words(phrase: Phrase, found: tuple[str, ...]) -> frozenset[str]:
    """The best part of a phrase that some neighbouring words hold. Words scattered over a long line prove nothing."""
    width = len(phrase.weights) + _SLACK
    windows = (found[start : start + width] for start, root in enumerate(found) if root in phrase.weights)
    return max(
        (frozenset(each).intersection(phrase.weights) for each in windows), key=phrase.share, default=frozenset()
    )


@lru_cache(maxsize=4096)
def _root_set(text: str, language: str) -> frozenset[str]:
    return frozenset(roots(text, language))


@lru_cache(maxsize=1024)
def _affirmed_roots(text: str, language: str) -> list[frozenset[str]]:
    return [_root_set(" ".join(affirmed(line)), language) for line in unwrapped(text)]


@lru_cache(maxsize=16)
def exclusions_of(entries: tuple[str, ...], wanted: tuple[str, ...]) -> Exclusions:
    return Exclusions(entries, wanted)
