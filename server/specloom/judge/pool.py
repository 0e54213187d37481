"""The passages of one file, to pick from."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from operator import itemgetter

from specloom.judge.passages import Passage, code_passages, document_passages
from specloom.markdown.outline import Outline
from specloom.matching.index import Index
from specloom.text.source import Source
from specloom.text.span import Span

_RANKED = 12
_REMEMBERED_QUERIES = 2048


class EvenIndex(Index):
    """Every term weighs the same, so a score depends on its two texts alone.

    With weights from the whole file, an edit anywhere could change the picks, and so the questions, everywhere.
    """

    def rarity(self, term: str) -> float:
        return 1.0


class Pool:
    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self._lines = [passage.line for passage in passages]
        self._ranked: dict[str, list[tuple[float, Passage]]] = {}

    @cached_property
    def _index(self) -> Index:
        return EvenIndex([passage.words for passage in self.passages])

    def within(self, span: Span) -> Sequence[Passage]:
        """The passages that share a line with a span."""
        start = bisect_left(self._lines, span.line)
        if start and self.passages[start - 1].body[-1].line >= span.line:
            start -= 1
        return self.passages[start : bisect_right(self._lines, span.end_line)]

    def ranked(self, query: str) -> list[tuple[float, Passage]]:
        if query not in self._ranked:
            if len(self._ranked) >= _REMEMBERED_QUERIES:
                self._ranked.clear()
            scored = filter(itemgetter(0), zip(self._index.scores(query), self.passages, strict=True))
            self._ranked[query] = sorted(scored, key=itemgetter(0), reverse=True)[:_RANKED]
        return self._ranked[query]


def document_pool(outline: Outline) -> Pool:
    return Pool(document_passages(outline))


def code_pool(source: Source) -> Pool:
    return Pool(code_passages(source))


def nearest(
    pools: Iterable[Pool], query: str, limit: int, minimum: float = 0.0, without: Collection[Passage] = ()
) -> list[Passage]:
    scored = [each for pool in pools for each in pool.ranked(query) if each[0] >= minimum and each[1] not in without]
    scored.sort(key=itemgetter(0), reverse=True)
    return [passage for _, passage in scored[:limit]]


def words_of(passages: Iterable[Passage]) -> str:
    return "\n".join(passage.words for passage in passages)
