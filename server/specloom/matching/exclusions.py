"""Finds text that does what an out-of-scope list rules out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown.normalise import normalise
from specloom.matching.clauses import affirmed
from specloom.matching.terms import key_terms, language_of

LEAST_SHARE = 0.6  # Of an entry's weight, which one sentence must hold.
_REMARK = re.compile(
    r" [—–] | --? |[.;:](?: |$)|。|——|\b(?:because|since|which|beyond|other than|except|instead|(?:is|are|will) )|は",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\([^()]*\)")
_ALTERNATIVE = re.compile(r",| / |;|\b(?:or|and|ou|o|e|y)\b|[或和与及や]|또는", re.IGNORECASE)
_PADDING = re.compile(
    r"\b(?:advanced|automatic|based|custom|deferred|full|future|later|phase|release|scope|separate|v\d[.\d]*|version)\b",
    re.IGNORECASE,
)
# "Changing the ranking" rules out a change, and not every mention of the ranking.
_CHANGE = re.compile(
    r"\b(?:chang|alter|modif|improv|redesign|rewrit|rework|refactor|replac|renam|migrat|remov|delet|tun[ei]|adjust|revis"
    r"|switch|swap|overhaul)|改|変更|重新|重构|删除|退役|변경",
    re.IGNORECASE,
)
_REMOVAL = re.compile(r"\W*(?:remove|delete|drop|disable|hide|strip|retire)\b", re.IGNORECASE)
_REMEMBERED_LINES = 4096


class _Phrase(NamedTuple):
    entry: int
    weights: dict[str, float]  # They add up to 1.
    is_change: bool


class Breach(NamedTuple):
    entry: int
    share: float


class Exclusions:
    def __init__(self, entries: Sequence[str], wanted: Sequence[str]) -> None:
        """`wanted` are the texts that say what is in scope."""
        self._language = language = language_of([*wanted, *entries])
        lines = [" ".join(affirmed(line)) for text in wanted for line in text.split("\n")]
        self._wanted = [key_terms(line, language) for line in lines]
        self._spread = Counter(term for each in self._wanted for term in each)
        self._phrases = [phrase for number, entry in enumerate(entries) for phrase in self._read(number, entry)]
        self._vocabulary = {term for phrase in self._phrases for term in phrase.weights}
        self._answers: dict[str, Breach | None] = {}

    def breach(self, line: str) -> Breach | None:
        if line not in self._answers:
            if len(self._answers) >= _REMEMBERED_LINES:
                self._answers.clear()
            found = [] if self._vocabulary.isdisjoint(key_terms(line, self._language)) else self._breaches(line)
            self._answers[line] = max(found, key=lambda breach: breach.share, default=None)
        return self._answers[line]

    def _breaches(self, line: str) -> Iterator[Breach]:
        for clause in affirmed(line):
            present = key_terms(clause, self._language) & self._vocabulary
            for phrase in self._phrases if present else ():
                shared = present.intersection(phrase.weights)
                share = sum(phrase.weights[term] for term in shared)
                if share < LEAST_SHARE or len(shared) < min(2, len(phrase.weights)):
                    continue
                does_it = _CHANGE.search(clause) if phrase.is_change else not _REMOVAL.match(clause)
                # Words that a requirement uses together too are explained by that requirement.
                if does_it and not any(shared <= each for each in self._wanted):
                    yield Breach(phrase.entry, share)

    def _read(self, number: int, entry: str) -> Iterator[_Phrase]:
        """The entry without its remarks, and each thing that it lists."""
        subject = _REMARK.split(_ASIDE.sub(" ", normalise(entry)))[0]
        is_change = bool(_CHANGE.search(subject))
        subject = _PADDING.sub(" ", subject)
        parts = _ALTERNATIVE.split(subject)
        for text in dict.fromkeys([subject, *parts]):
            terms = sorted(key_terms(text, self._language))
            terms = [term for term in terms if not (is_change and _CHANGE.match(term))]
            is_fragment = len(terms) == 1 and text != subject and not re.search("[A-Z]{2}", text)
            # Words that the requirements use often belong to the product, and not to what is ruled out.
            weights = {term: 1 / (1 + self._spread[term]) ** 0.25 for term in terms}
            if weights and not is_fragment:
                total = sum(weights.values())
                yield _Phrase(number, {term: weight / total for term, weight in weights.items()}, is_change)


@lru_cache(maxsize=16)
def exclusions_of(entries: tuple[str, ...], wanted: tuple[str, ...]) -> Exclusions:
    return Exclusions(entries, wanted)
