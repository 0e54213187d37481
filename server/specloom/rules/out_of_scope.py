"""The tasks and decisions that do something on the out-of-scope list."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Field
from specloom.matching.candidates import MOST_PAIRS
from specloom.matching.exclusions import exclusions_of
from specloom.matching.wording import unwrapped
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Pass, Related, Report, Severity, Unchecked
from specloom.model.items import Item, Kind, State
from specloom.rules.guesses import is_worth_saying, volume
from specloom.rules.places import place_of
from specloom.rules.registry import Results, rule
from specloom.text import paths, regex, shorten

_WANTED = (Kind.REQUIREMENT, Kind.GROUP, Kind.STORY, Kind.SCENARIO)
# Parts of an item that tell of what is not chosen, or only of why.
_ASIDE = regex(
    r"[\W\d]{0,8}(?:(?:\w+ )?alternativ|options?\b|rejected|considered|out.of.scope|non-goals|not (?:in|do)"
    r"|future|deferred|trade-?offs?|pros\b|cons\b|risks?\b|rationale|why\b|context|background"
    r"|opci|opç|方案|备选|代替|대안)",
    re.IGNORECASE,
)
_MOST_ITEMS = 2  # Where more have an entry's words, those are the feature's own words.
_OPENING_LINES = 2  # A title, and the line that says what it means.
_LABEL = regex(r"#|\*\*|[A-Z][\w ]{1,24}:")
_CHOSEN = regex(r"\b(?:chosen|selected|recommended)\b|✅", re.IGNORECASE)


@rule("out-of-scope", Pass.DRIFT, Severity.CRITICAL, basis=Basis.APPROXIMATE)
def out_of_scope(bundle: Bundle) -> Results:
    """A decision or task does something that the out-of-scope list rules out.

    Saying that something is not done is no drift, and neither is an option that a decision turns down. Nor is
    work with another number or degree than the entry's, a test or document about the thing, or a passing mention.

    It is CRITICAL where the item's opening lines have all the words of the entry and are about it. Most of the words in
    its title, or all of them further down, is LOW. A finished feature gets only the former, as LOW.
    There is one finding for each entry.

    ## Why it matters
    Work that was ruled out on purpose comes back without anyone having decided that it should.

    ## Fix
    Drop the work, or take the entry off the list and write a requirement for it.
    """
    if Role.REQUIREMENTS in bundle.expected and (reason := bundle.why_missing(Role.REQUIREMENTS)):
        yield Unchecked(reason)
    if _is_too_large(bundle):
        yield Unchecked("the out-of-scope list has too many entries to compare with the work")
    found = list(excluded_work(bundle))
    items = Counter((each.entry.span, each.item.kind) for each in found)
    for item, line, entry, is_close in found:
        is_strong = is_close and items[entry.span, item.kind] <= _MOST_ITEMS
        if not is_worth_saying(bundle, is_strong):
            continue
        yield Report(
            place_of(bundle, item, line, len(line) - len(line.lstrip("-*+ "))) or item.span,
            f'{item.label} seems to do what {paths.name(entry.span.path)} rules out: "{shorten(entry.value, 70)}"',
            f"Drop it from the {item.kind}, or bring it into scope",
            related=[Related(entry.span, "Ruled out here")],
            severity=volume(bundle, is_strong),
            cause=("out-of-scope", entry.span),
        )


class ExcludedWork(NamedTuple):
    item: Item
    line: str
    entry: Field
    is_strong: bool


def _is_too_large(bundle: Bundle) -> bool:
    return len(bundle.scope_out) * len(bundle.items) > MOST_PAIRS


def excluded_work(bundle: Bundle) -> Iterator[ExcludedWork]:
    if not bundle.scope_out or _is_too_large(bundle):
        return
    wanted = [*(item.text for item in bundle.live(*_WANTED)), *(entry.value for entry in bundle.scope_in)]
    exclusions = exclusions_of(tuple(entry.value for entry in bundle.scope_out), tuple(wanted))
    for item in bundle.live(Kind.DECISION, Kind.TASK):
        if item.state is State.SKIPPED:
            continue
        lines = enumerate(_own_doing(item.text or item.title))
        found = [
            ExcludedWork(item, line, bundle.scope_out[breach.entry], breach.is_strong and number < _OPENING_LINES)
            for number, line in lines
            if (breach := exclusions.breach(line)) and (breach.is_strong or not number)
        ]
        if found:
            yield max(found, key=lambda each: each.is_strong)


@lru_cache(maxsize=4096)
def _own_doing(text: str) -> tuple[str, ...]:
    """An item's lines, without its tables and the sections that weigh other options."""
    first, *others = unwrapped(text)
    kept, is_aside = [first], False
    for line in others:
        if _LABEL.match(line):
            is_aside = bool(_ASIDE.match(line))
        if not (is_aside or line.startswith("|") or _ASIDE.match(line)) or _CHOSEN.search(line):
            kept.append(line)
    return tuple(kept)
