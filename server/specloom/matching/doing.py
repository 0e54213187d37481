"""Finds the task that does a requirement's work without citing it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.matching.candidates import parents, requirement_texts
from specloom.matching.index import index_of
from specloom.matching.terms import key_terms
from specloom.matching.wording import passages, wording
from specloom.model import Bundle, Item, Kind, State

_PRIORITY = re.compile(r"[(（][^()（）]{0,30}P\d[^()（）]{0,30}[)）]")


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
            each: key_terms(wording(each), language)
            | (key_terms(parent_of[each].title, language) if each in parent_of else frozenset())
            for each in sources
        }

    def best(self, requirements: Sequence[Item]) -> Doer | None:
        return max((Doer(each, self.share(each, requirements)) for each in self._terms), key=_share, default=None)

    def share(self, source: Item, requirements: Sequence[Item]) -> float:
        """For several requirements, the mean."""
        own = self._terms.get(source) or key_terms(wording(source), self._index.language)
        return sum(self._share_of(each, own) for each in requirements) / max(1, len(requirements))

    def share_of_document(self, outline: Outline, requirements: Sequence[Item]) -> float:
        """The same for all the words of a document, wherever they stand."""
        known = outline.derive(passages, self._index.language).vocabulary
        return sum(self._share_of(each, known) for each in requirements) / max(1, len(requirements))

    def _share_of(self, requirement: Item, own: frozenset[str]) -> float:
        # A story's scenarios name much that its tasks need not.
        wanted = key_terms(self._texts.get(requirement) or _PRIORITY.sub("", requirement.title), self._index.language)
        shared = wanted & own
        return sum(map(self._index.rarity, shared)) / sum(map(self._index.rarity, wanted)) if shared else 0.0


def _share(doer: Doer) -> float:
    return doer.share
