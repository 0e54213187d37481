"""Compares a query with a set of texts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import repeat
from math import hypot, log, sqrt
from operator import mul
from typing import NamedTuple

from specloom.matching.terms import language_of, terms

_REMEMBERED_QUERIES = 1024


class Match(NamedTuple):
    position: int  # In the texts of the index.
    score: float


class Index:
    """TF-IDF over some texts. A query does not change the weights, so its answer can be kept."""

    def __init__(self, texts: Sequence[str], language: str | None = None) -> None:
        self.size = len(texts)
        self.language = language or language_of(texts)
        counts = [_frequencies(text, self.language) for text in texts]
        spread = Counter(term for each in counts for term in each)
        # Smoothed, so that a term in all of two or three texts still counts.
        self._rarity = {term: log((self.size + 2) / (number + 0.5)) for term, number in spread.items()}
        self._unseen_rarity = log((self.size + 2) / 1.5)
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for position, each in enumerate(counts):
            length = self._length(each)
            for term, frequency in each.items():
                self._postings[term].append((position, frequency * self._rarity[term] ** 2 / length))
        self._answers: dict[str, tuple[float, ...]] = {}

    def rarity(self, term: str) -> float:
        return self._rarity.get(term, self._unseen_rarity)

    def scores(self, query: str) -> tuple[float, ...]:
        """The cosine, from 0 to 1, between the query and each text."""
        if query not in self._answers:
            if len(self._answers) >= _REMEMBERED_QUERIES:
                self._answers.clear()
            scores = [0.0] * self.size
            counts = _frequencies(query, self.language)
            length = self._length(counts)
            for term in filter(self._postings.__contains__, counts):
                weight = counts[term] / length
                for position, other in self._postings[term]:
                    scores[position] += weight * other
            self._answers[query] = tuple(scores)
        return self._answers[query]

    def best(self, query: str, limit: int = 1, minimum: float = 0.0) -> list[Match]:
        """The closest texts that share a term with the query, best first. The earlier text wins a tie."""
        found = [Match(*each) for each in enumerate(self.scores(query)) if each[1] > 0 and each[1] >= minimum]
        return sorted(found, key=lambda match: -match.score)[:limit]

    def containment(self, part: str, whole: str) -> float:
        """The share of `part`'s terms that `whole` has too. Terms that are rare in this index weigh more."""
        wanted = dict.fromkeys(terms(part, self.language))
        present = set(terms(whole, self.language))
        total = sum(map(self.rarity, wanted))
        return sum(self.rarity(term) for term in wanted if term in present) / total if total else 0.0

    def _length(self, counts: dict[str, float]) -> float:
        return hypot(*map(mul, counts.values(), map(self._rarity.get, counts, repeat(self._unseen_rarity))))


@lru_cache(maxsize=4096)
def _frequencies(text: str, language: str) -> dict[str, float]:
    """Damped, as a term said twice does not matter twice as much."""
    return {term: 1 + log(number) for term, number in Counter(terms(text, language)).items()}


def index_of(texts: Iterable[str], language: str | None = None) -> Index:
    """An index that is shared for as long as the texts stay the same."""
    return _shared_index(tuple(texts), language)


_shared_index = lru_cache(maxsize=32)(Index)


def similarity(first: str, second: str) -> float:
    """The cosine of two texts, with every term weighing the same."""
    language = language_of([first, second])
    left, right = set(terms(first, language)), set(terms(second, language))
    return len(left & right) / sqrt(len(left) * len(right)) if left and right else 0.0


def containment(part: str, whole: str) -> float:
    """The share of `part`'s terms that `whole` has too."""
    return Index((), language_of([part, whole])).containment(part, whole)
