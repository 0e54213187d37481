"""Compares a delta's copy of a requirement with the main spec's, or with another change's."""

from collections import Counter

from specloom.formats.openspec.facts import Delta, Requirement, SpecFile
from specloom.matching.terms import key_terms
from specloom.model import Item
from specloom.text import Span

_ALIKE = 0.4  # The share of their terms that a scenario and its rewriting have in common.
_MOST_PAIRED = 40
_Terms = tuple[frozenset[str], frozenset[str]]  # Those of a scenario's name, and all.


def wording(file: SpecFile, extent: Span) -> tuple[str, ...]:
    """Equal for texts that differ only in wrapping, bullets and emphasis."""
    words = file.source.slice(extent).replace("**", "").split()
    return tuple(word for word in words if word.strip("-*"))


def lost_scenarios(original: Requirement | None, modified: Requirement) -> list[Item]:
    kept = Counter(scenario.item.id for scenario in modified.scenarios)
    lost = []
    for scenario in original.scenarios if original else ():
        kept[scenario.item.id] -= 1
        if kept[scenario.item.id] < 0:
            lost.append(scenario.item)
    return lost


def successors(delta: Delta, modified: Requirement) -> dict[Item, Item]:
    """The new scenario that stands in the place of each lost one. Empty unless all of them have one."""
    if not (delta.base and (original := delta.original(modified.name))):
        return {}
    lost, new = lost_scenarios(original, modified), lost_scenarios(modified, original)
    if not len(lost) <= len(new) <= min(2 * len(lost), _MOST_PAIRED):
        return {}
    if original.name != modified.name and len(lost) == len(new):
        return dict(zip(lost, new, strict=True))  # A requirement that is renamed as well is written afresh.
    free = {each: _terms(delta.file, each) for each in new}
    paired = {}
    for each in lost:
        terms = _terms(delta.base, each)
        shares = {other: _likeness(terms, theirs) for other, theirs in free.items()}
        paired[each] = best = max(shares, key=shares.__getitem__)
        if shares[best] < _ALIKE:
            return {}
        del free[best]
    return paired


def _terms(file: SpecFile, scenario: Item) -> _Terms:
    whole = key_terms(file.source.slice(scenario.extent)) - key_terms("Scenario GIVEN WHEN THEN AND")
    return key_terms(scenario.id), whole


def _likeness(ours: _Terms, theirs: _Terms) -> float:
    """Like names add to it, but do not decide alone: "Login fails" is no rewriting of "Login succeeds"."""
    name, whole = (2 * len(a & b) / (len(a) + len(b) or 1) for a, b in zip(ours, theirs, strict=True))
    return max(whole, (name + whole) / 2)


def merged_into(base: SpecFile, file: SpecFile, requirement: Requirement) -> Requirement | None:
    """The main spec's requirement that has all the scenarios of this one, word for word."""
    ours = {wording(file, each.item.extent) for each in requirement.scenarios}
    holders = (
        other
        for other in base.requirements
        if other.scenarios and ours <= {wording(base, each.item.extent) for each in other.scenarios}
    )
    return next(holders, None) if requirement.has_scenario else None
