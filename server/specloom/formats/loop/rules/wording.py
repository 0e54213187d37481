"""Whether some text speaks of a phrase."""

from collections import defaultdict
from collections.abc import Sequence

from specloom.matching.index import index_of
from specloom.matching.terms import terms


class Mentions:
    """Looks for any of some phrases in many texts, without comparing each with each."""

    def __init__(self, phrases: Sequence[str], texts: Sequence[str]) -> None:
        self._index = index_of(phrases)
        self._holders: dict[str, list[int]] = defaultdict(list)
        for position, text in enumerate(texts):
            for term in set(terms(text, self._index.language)):
                self._holders[term].append(position)

    def shares(self, phrase: str) -> dict[int, float]:
        """By position, how much of the phrase each text holds. Words that the other phrases lack weigh more."""
        weights = {term: self._index.rarity(term) for term in terms(phrase, self._index.language)}
        total, found = sum(weights.values()), defaultdict[int, float](float)
        for term, weight in weights.items():
            for position in self._holders.get(term, ()):
                found[position] += weight / total
        return found

    def best(self, phrase: str) -> float:
        return max(self.shares(phrase).values(), default=0.0)
