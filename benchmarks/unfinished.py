"""Corpus bundles as they were before the work began. A finished feature is spared most guesses."""

import re

from benchmarks.variants import Sample, share
from specloom.model import Finding, Severity

_TICK = re.compile(r"\[[xX]\]")


class Unfinished(Sample):
    """Edited documents have no ticks."""

    @classmethod
    def of(cls, sample: Sample) -> "Unfinished":
        return cls(sample.repository, sample.workspace, sample.analysis)

    def lines(self, path: str) -> list[str]:
        return [_TICK.sub("[ ]", line) for line in super().lines(path)]


def gravest(found: list[Finding], lines: list[int]) -> Severity | None:
    """Of the findings that stand on those lines, or stand for one there."""
    return max(
        (each.severity for lead in found for each in (lead, *lead.folded) if each.span.line in lines), default=None
    )


def tally(results: list[Severity | None]) -> str:
    loud = sum(each is not None and each > Severity.LOW for each in results)
    return f"{share(sum(each is not None for each in results), len(results))}, above LOW {share(loud, len(results))}"
