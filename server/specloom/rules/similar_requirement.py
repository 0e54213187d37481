import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import lru_cache

from specloom.matching.candidates import open_requirements
from specloom.matching.terms import key_terms, language_of, terms
from specloom.matching.wording import wording
from specloom.model import Basis, Bundle, Item, Naming, Pass, Related, Report, Severity
from specloom.model.stage import Stage
from specloom.rules.registry import rule
from specloom.text import regex

_LEAST_OVERLAP = 0.8
_FEWEST_TERMS = 3
_STEP = regex(r"(?:GIVEN|THEN|AND|BUT)\b")
# Small words and values that the terms leave out, and that make two like sentences say different things.
_DECISIVE = regex(
    r"\d+|`[^`]*`|\"[^\"]*\"|n't|[不未无]|ない|않|\b(?:not|no|never|without|before|after|only|all|any|on|off|under|over"
    r"|add|up|down|from|via|não|sem|sin)\b",
    re.IGNORECASE,
)


@rule("similar-requirement", Pass.INCONSISTENCY, Severity.LOW, basis=Basis.APPROXIMATE)
def similar_requirement(bundle: Bundle) -> Iterator[Report]:
    """Two requirements say nearly the same thing.

    Both have IDs and stand in one group or section, as another screen or endpoint may well need the same sentence.
    Requirements that differ in a name, a number, a negation or the order of their words are not reported, nor are the
    lines of a scenario or the requirements of a finished feature.

    ## Why it matters
    One gets changed and the other does not, and then the spec contradicts itself.

    ## Fix
    Keep the clearer one and retire the other, or reword them so that the difference shows.
    """
    groups: dict[Hashable, list[Item]] = defaultdict(list)
    for item in open_requirements(bundle) if bundle.stage is not Stage.DONE else ():
        if (item.key or item.naming is Naming.NAME) and not _STEP.match(item.title):
            groups[item.span.path, item.parent, item.section].append(item)
    for group in (each for each in groups.values() if len(each) > 1):
        yield from _twins(group)


def _twins(requirements: list[Item]) -> Iterator[Report]:
    for later, earlier in _pairs(tuple(map(wording, requirements))):
        item, twin = requirements[later], requirements[earlier]
        if (item.key and item.key == twin.key) or (item.naming is Naming.NAME and item.id == twin.id):
            continue
        yield Report(
            item.span,
            f"{item.label} says nearly the same as {twin.label}",
            "Merge the two, or reword them so that the difference shows",
            related=[Related(twin.span, f"{twin.label} is here")],
            cause=("similar-requirement", twin.span),
        )


@lru_cache(maxsize=512)
def _pairs(texts: tuple[str, ...]) -> list[tuple[int, int]]:
    """Each text that repeats an earlier one, with the first such."""
    language = language_of(texts)
    keys = [key_terms(text, language) for text in texts]
    holders: dict[str, list[int]] = defaultdict(list)
    pairs = []
    for later, own in enumerate(keys):
        # A twin lacks few of these terms, so it must hold one of the rarest.
        rarest = sorted(own, key=lambda term: len(holders[term]))[: int(len(own) * (1 - _LEAST_OVERLAP)) + 2]
        near = sorted({earlier for term in rarest for earlier in holders[term]}) if len(own) >= _FEWEST_TERMS else []
        twins = (
            each
            for each in near
            if _are_alike(own, keys[each])
            and _decisive(texts[later]) == _decisive(texts[each])
            and _keep_their_order(texts[later], texts[each], language)
        )
        if (twin := next(twins, None)) is not None:
            pairs.append((later, twin))
        for term in own:
            holders[term].append(later)
    return pairs


def _are_alike(first: frozenset[str], second: frozenset[str]) -> bool:
    """One may say a little more than the other. Where each has a word of its own, they are siblings and not twins."""
    return (first <= second or second <= first) and len(first & second) >= _LEAST_OVERLAP * len(first | second)


def _keep_their_order(first: str, second: str, language: str) -> bool:
    """Grams to ounces is not ounces to grams, and the name of a part may hold words that only one goes on to use."""
    told = ([each for each in terms(text, language) if each in key_terms(text, language)] for text in (first, second))
    shorter, longer = sorted(told, key=len)
    rest = iter(longer * 2)  # A phrase may move from one end to the other.
    return all(term in rest for term in shorter)


def _decisive(text: str) -> set[str]:
    return set(_DECISIVE.findall(text.lower()))
