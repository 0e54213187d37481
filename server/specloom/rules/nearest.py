"""Finds what a mistyped name was meant to be."""

from collections.abc import Iterable


def one_edit_away(written: str, known: Iterable[str]) -> list[str]:
    """For IDs. Swapping two neighbouring characters is one edit."""
    from rapidfuzz.distance import OSA

    return [name for name in dict.fromkeys(known) if OSA.distance(written.lower(), name.lower(), score_cutoff=1) <= 1]


def nearest_name(written: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """For words and titles."""
    from rapidfuzz import fuzz, process

    best = process.extractOne(written, list(known), scorer=fuzz.ratio, processor=str.lower, score_cutoff=cutoff * 100)
    return best[0] if best else None
