"""Scores how likely each task or decision is to serve each requirement.

The score is a logistic model over a few signs. `python -m benchmarks.links` fits the weights on authors' own links.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from math import exp, log
from operator import mul
from typing import NamedTuple

from specloom.matching.index import index_of
from specloom.matching.terms import language_of


class Query(NamedTuple):
    """A task or a decision."""

    title: str
    text: str
    context: str  # What it is part of: its parent, its story or its heading.
    is_parent: bool = False


class Group(NamedTuple):
    """Requirements that stand together."""

    heading: str
    members: tuple[str, ...]


class Signs(NamedTuple):
    """What speaks for a link. The same fields hold the weights."""

    text: float  # The likeness of the two texts.
    title: float  # The same for the query's title alone.
    claim: float  # `text`, as a share of the best that any query has for this requirement.
    group_claim: float  # The same for the requirement's whole group.
    context: float  # The likeness of the query's context and the group.
    group_pull: float  # How much the group resembles all queries. It counts against a link.
    early: float  # The first requirements of a group tend to be its main ones.
    choices: float  # The logarithm of the number of requirements.
    constant: float


WEIGHTS = Signs(3.57, 1.52, 2.12, 2.25, 3.31, -4.82, 1.02, -0.12, -3.55)
# Keeps the best of some very weak matches from counting as a strong claim.
_CLAIM_FLOOR = 0.05


class Ranking:
    """Rows are queries, and columns are the groups' members in order."""

    def __init__(self, queries: Sequence[Query], groups: Sequence[Group]) -> None:
        texts = [text for group in groups for text in group.members]
        language = language_of(texts)
        self._queries = queries
        self._members = index_of(texts, language)
        self._groups = index_of(("\n".join((group.heading, *group.members)).lstrip("\n") for group in groups), language)
        self._group_of = [number for number, group in enumerate(groups) for _ in group.members]
        self._early = [1 / place for group in groups for place in range(1, len(group.members) + 1)]
        self.likeness = [self._members.scores(query.text) for query in queries]
        self._group_likeness = [self._groups.scores(query.text) for query in queries]
        # A parent is no rival of its own subtasks.
        rivals = [not query.is_parent for query in queries]
        self._best = [max(column) + _CLAIM_FLOOR for column in zip(*compress(self.likeness, rivals), strict=True)]
        group_columns = list(zip(*compress(self._group_likeness, rivals), strict=True))
        self._group_best = [max(column) + _CLAIM_FLOOR for column in group_columns]
        # The one added is an imagined query that resembles nothing, for the sake of very short lists.
        self._group_pull = [sum(column) / (len(column) + 1) for column in group_columns]

    def signs(self, row: int, columns: Sequence[int]) -> Iterator[Signs]:
        query, likeness, group_likeness = self._queries[row], self.likeness[row], self._group_likeness[row]
        titles, contexts = self._members.scores(query.title), self._groups.scores(query.context)
        choices = log(len(likeness))
        for column in columns:
            group = self._group_of[column]
            yield Signs(
                likeness[column],
                titles[column],
                min(1.0, likeness[column] / self._best[column]),
                min(1.0, group_likeness[group] / self._group_best[group]),
                contexts[group],
                self._group_pull[group],
                self._early[column],
                choices,
                1.0,
            )

    def ranked(self, row: int, least_likeness: float = 0.0) -> list[tuple[int, float]]:
        """Columns with their scores from 0 to 1, best first."""
        if max(self.likeness[row], default=0.0) < least_likeness:
            return []
        columns = [column for column, likeness in enumerate(self.likeness[row]) if likeness >= least_likeness]
        scores = [probability(signs, WEIGHTS) for signs in self.signs(row, columns)] if columns else []
        return sorted(zip(columns, scores, strict=True), key=lambda pair: -pair[1])


def probability(signs: Sequence[float], weights: Sequence[float]) -> float:
    return 1 / (1 + exp(-sum(map(mul, signs, weights))))


@lru_cache(maxsize=8)
def ranking_of(queries: tuple[Query, ...], groups: tuple[Group, ...]) -> Ranking:
    return Ranking(queries, groups)
