"""Coverage in words, always with its unit."""

from collections.abc import Sequence

from specloom.model.coverage import Tally, Unit
from specloom.text.words import count, percent

_ONE = {Unit.REQUIREMENTS: "requirement", Unit.STORIES: "story"}


def coverage_text(tallies: Sequence[Tally]) -> str:
    """As in "2 of 2 stories have tasks, 0 of 2 requirements". Empty where nothing was measured."""
    if tallies and tallies[0].total is None:  # The unit leads, or a narrow sidebar would cut it off.
        return f"{tallies[0].unit} with tasks: {percent(tallies[0].share)}%"
    parts: list[str] = []
    for each in tallies:
        verb = "" if parts else " has tasks" if each.total == 1 else " have tasks"
        parts.append(amount(each) + verb + (f" +{each.inferred} inferred" if each.inferred else ""))
    return ", ".join(parts)


def amount(tally: Tally) -> str:
    if tally.total is None:
        return f"{percent(tally.share)}% of {tally.unit}"
    return f"{round(tally.share * tally.total)} of {count(tally.total, _ONE[tally.unit])}"
