"""Checks only the bundles whose kept results no longer hold."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from specloom.model import Location, Result
from specloom.workspace.batch import for_each
from specloom.workspace.result_cache import ResultCache
from specloom.workspace.witness import Answers, Witness
from specloom.workspace.workspace import Workspace


def check_changed(workspace: Workspace, locations: Sequence[Location]) -> Iterator[Result]:
    """As `check_all`, but a bundle whose questions have the answers of the last run keeps that run's result."""
    cache, witness, wanted = ResultCache(workspace), _witness_of(workspace), set(locations)
    kept = {
        location: each for location, each in cache.load().items() if location in wanted and witness.confirms(each[1])
    }
    due = [each for each in locations if each not in kept]
    checked = for_each(workspace, due, _witnessed)

    def collect() -> Iterator[Result]:
        for location in locations:
            result, answers = kept.get(location) or next(checked)
            if answers is not None:
                kept[location] = result, answers
            yield result
        if not kept.keys().isdisjoint(due):
            cache.save(kept)

    return collect()


def _witnessed(workspace: Workspace, location: Location) -> tuple[Result, Answers | None]:
    return _witness_of(workspace).check(location)


@lru_cache(maxsize=1)
def _witness_of(workspace: Workspace) -> Witness:
    return Witness(workspace)
