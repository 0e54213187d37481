"""Finds the task that does a requirement's work without citing it."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import fsum
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.matching.candidates import parents, requirement_texts
from specloom.matching.index import index_of
from specloom.matching.terms import key_terms
from specloom.matching.wording import vocabulary, wording
from specloom.model import Bundle, Item, Kind, State
from specloom.text import regex

_PRIORITY = regex(r"[(（][^()（）]{0,30}P\d[^()（）]{0,30}[)）]")


class Doer(NamedTuple):
    item: Item
    share: float  # Of the requirement's terms, with those that are rare among the requirements weighing more.


class Doers:
    def __init__(self, bundle: Bundle, kind: Kind) -> None:
        self._texts = requirement_texts(bundle)
        self._index = index_of(self._texts.values())
        sources = [each for each in bundle.live(kind) if each.state is not State.SKIPPED]
        parent_of, language = parents(sources), self._index.language
        self._terms = {
            each: _own_terms(wording(each), parent_of[each].title if each in parent_of else "", language)
            for each in sources
        }

    def best(self, requirements: Sequence[Item]) -> Doer | None:
        weights = self._weights(requirements)
        shares = {each: _share(weights, terms) for each, terms in self._terms.items()}
        best = max(shares, key=shares.__getitem__, default=None)
        return Doer(best, shares[best]) if best else None

    def share(self, source: Item, requirements: Sequence[Item]) -> float:
        return _share(self._weights(requirements), self._terms_of(source))

    def has_more_than(self, source: Item, requirements: Sequence[Item], others: Sequence[Item]) -> bool:
        """Whether it has a word of some requirements that some others lack."""
        return not self._terms_of(source).isdisjoint(self._weights(requirements).keys() - self._weights(others).keys())

    def share_of_document(self, outline: Outline, requirements: Sequence[Item]) -> float:
        """The same for all the words of a document, wherever they stand."""
        return _share(self._weights(requirements), outline.derive(vocabulary, self._index.language))

    def _terms_of(self, source: Item) -> frozenset[str]:
        return self._terms.get(source) or key_terms(wording(source), self._index.language)

    def _weights(self, requirements: Sequence[Item]) -> dict[str, float]:
        """They add up to 1, and each requirement has an equal part."""
        weights: dict[str, float] = defaultdict(float)
        for each in requirements:
            # A story's scenarios name much that its tasks need not.
            wanted = key_terms(self._texts.get(each) or _PRIORITY.sub("", each.title), self._index.language)
            total = fsum(map(self._index.rarity, wanted)) * len(requirements)
            for term in wanted:
                weights[term] += self._index.rarity(term) / total
        return weights


@lru_cache(maxsize=1024)
def _own_terms(text: str, parent: str, language: str) -> frozenset[str]:
    return key_terms(text, language) | key_terms(parent, language)


def _share(weights: dict[str, float], terms: frozenset[str]) -> float:
    return fsum(map(weights.__getitem__, terms.intersection(weights)))  # Exact, so the order of a set plays no part.
