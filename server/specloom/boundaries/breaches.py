"""Which imports break a prohibition."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import fields
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Prohibition, Statement
from specloom.boundaries.packages import KINDS, names_package, spells_package
from specloom.boundaries.uses import NOWHERE, Spot, Use
from specloom.code.packages import name_parts
from specloom.text import Span, paths

_MOST_FILES_OF_A_GUESS = 5
_terms = attrgetter(*(each.name for each in fields(Prohibition) if each.name != "statement"))


class Breach(NamedTuple):
    use: Use
    prohibition: Prohibition
    source: str  # How to name the importer.
    target: str
    exact: bool


def breaches(architecture: Architecture, code: CodeMap) -> Sequence[Breach]:
    """One for each import, however many sentences forbid it."""
    return _judged(architecture, code)[0]


def forbidden_spans(architecture: Architecture, code: CodeMap) -> set[Span]:
    """For other rules, which leave out what is reported as forbidden."""
    return {breach.use.span for breach in breaches(architecture, code)}


def misread(architecture: Architecture, code: CodeMap) -> Mapping[Statement, int]:
    """The loose sentences whose reading so many files break that it is likely wrong, with the number of those."""
    return _judged(architecture, code)[1]


@lru_cache(maxsize=1)  # Several rules ask in turn.
def _judged(architecture: Architecture, code: CodeMap) -> tuple[list[Breach], dict[Statement, int]]:
    found = list(_find(architecture, code))
    guessed = (each for each in found if architecture.is_ordinary and not each.prohibition.firm)
    files = Counter(
        statement for statement, _ in {(each.prohibition.statement, each.use.span.path) for each in guessed}
    )
    doubted = {statement: number for statement, number in files.items() if number > _MOST_FILES_OF_A_GUESS}
    return [each for each in found if each.prohibition.statement not in doubted], doubted


def _find(architecture: Architecture, code: CodeMap) -> Iterator[Breach]:
    if not architecture.prohibitions:
        return
    judge = _Judge(architecture, code)
    seen = set()
    for use in code.uses_where(_question(architecture, code), lambda use: judge.verdict(use) is not None):
        if verdict := judge.verdict(use):
            source, target = _ends(use, verdict[0], code)
            if (use.span, target) not in seen:
                seen.add((use.span, target))
                yield Breach(use, verdict[0], source, target, verdict[1])


def _question(architecture: Architecture, code: CodeMap) -> Hashable:
    """All of the document that tells whether an import is a breach, and nothing of where it says so."""
    return (
        tuple(map(_terms, architecture.prohibitions)),
        tuple((each.source, each.target) for each in architecture.arrows if each.is_exception),
        architecture.is_ordinary,
        frozenset(architecture.components),
        frozenset(name for name, places in code.places.items() if places),
    )


def _ends(use: Use, rule: Prohibition, code: CodeMap) -> tuple[str, str]:
    if rule.apart and use.target:
        name = next(name for name in rule.subjects if name in use.crossed)
        own, other = (paths.relative(dict(spot.parts)[name], code.root) for spot in (use.source, use.target))
        return own, other
    return use.source.component or paths.relative(use.span.path, code.root), target_name(use, code)


def exception_for(use: Use, architecture: Architecture, code: CodeMap) -> Statement | None:
    fitting = (each for each in architecture.arrows if each.is_exception and each.source in use.source.names)
    return next((each.statement for each in fitting if _is_target(each.target, use, code)), None)


def excepted(architecture: Architecture, code: CodeMap) -> Iterator[tuple[Use, Statement, list[Prohibition]]]:
    """Each import that an exception covers, with that exception and the prohibitions that it would break."""
    for use in code.uses if any(arrow.is_exception for arrow in architecture.arrows) else ():
        if exception := exception_for(use, architecture, code):
            broken = [each for each in architecture.prohibitions if _breaks(each, use, architecture, code) is not None]
            yield use, exception, broken


def target_name(use: Use, code: CodeMap) -> str:
    if use.target is None:
        return use.path
    own = min(use.target.names - use.source.names, default=None)
    return use.target.component or own or paths.relative(use.path, code.root)


class _Judge:
    def __init__(self, architecture: Architecture, code: CodeMap) -> None:
        self._architecture, self._code = architecture, code
        self._binding: dict[frozenset[str], list[Prohibition]] = {}

    def verdict(self, use: Use) -> tuple[Prohibition, bool] | None:
        architecture, code = self._architecture, self._code
        found = [
            (rule, exact)
            for rule in self._rules_for(use.source.names)
            if (exact := _breaks(rule, use, architecture, code)) is not None
        ]
        return max(found, key=lambda each: each[1]) if found and not exception_for(use, architecture, code) else None

    def _rules_for(self, names: frozenset[str]) -> list[Prohibition]:
        if names not in self._binding:
            rules = self._architecture.prohibitions
            self._binding[names] = [each for each in rules if not each.subjects or not names.isdisjoint(each.subjects)]
        return self._binding[names]


@lru_cache(maxsize=16384)
def _naming(name: str, package: str, written: str, members: tuple[str, ...], is_standard: bool) -> tuple[bool, bool]:
    """Whether a name means a package, and whether it spells it. Each component's imports ask the same."""
    use = Use(Span.point(""), written, NOWHERE, None, package, members, is_standard)
    return names_package(name, use), spells_package(name, use)


def _means(name: str, use: Use) -> bool:
    return use.target is None and _naming(name, use.path, use.written, use.names, use.is_standard)[0]


def _spells(name: str, use: Use) -> bool:
    return use.target is None and _naming(name, use.path, use.written, use.names, use.is_standard)[1]


def _holds(name: str, spot: Spot, other: Spot | None) -> bool:
    """A name that holds both ends, as `app` holds `app/web` and `app/store`, stands only for its own files."""
    return name in spot.names and (
        other is None or name not in other.names or spot.component == name != other.component
    )


def _is_target(name: str, use: Use, code: CodeMap) -> bool:
    if use.target:
        return _holds(name, use.target, use.source)
    return (name in KINDS or not code.places.get(name)) and _means(name, use)


def _breaks(rule: Prohibition, use: Use, architecture: Architecture, code: CodeMap) -> bool | None:
    """None where the rule holds; otherwise whether the breach is beyond doubt."""
    if rule.apart:
        return None if use.crossed.isdisjoint(rule.subjects) else rule.firm
    if rule.spares_types and use.may_be_types:
        return None
    if rule.subjects and not any(_holds(name, use.source, use.target) for name in rule.subjects):
        return None
    # Where the one that may import cannot be found, this may be it.
    if not use.source.names.isdisjoint(rule.exempt) or not all(
        code.places.get(name) for name in rule.exempt if architecture.is_ordinary
    ):
        return None
    if any(name in use.target.names if use.target else _means(name, use) for name in rule.allowed):
        return None
    # Code outside every component is often the entry point, which has to import what it wires together.
    is_named_outright = architecture.is_ordinary and use.target is None and not use.is_from_tooling
    firm = rule.firm and bool(rule.subjects or use.source.component or is_named_outright)
    if any(name not in architecture.components and _spells(name, use) for name in rule.targets):
        return firm
    if any(_is_target(name, use, code) for name in rule.targets):
        return firm and (use.target is not None or (rule.all_third_party and use.is_third_party))
    if use.target is None:
        return firm if rule.all_third_party and use.is_third_party else None
    return _breaks_closed_list(rule, use, use.target, architecture, code) if rule.all_internal else None


def _breaks_closed_list(
    rule: Prohibition, use: Use, target: Spot, architecture: Architecture, code: CodeMap
) -> bool | None:
    unplaced = [name for name in rule.allowed if not code.places.get(name)]
    # An ordinary document names a whole back end as readily as a layer of it.
    is_around = (
        architecture.is_ordinary and target.component in use.source.names and target.names.isdisjoint(rule.subjects)
    )
    if target.component is None or is_around:
        return None if unplaced or use.is_own_index or use.is_from_tooling or rule.among_components else False
    if target.component in use.source.names or not target.names.isdisjoint(rule.subjects):
        return None
    # An allowed name that we cannot place may be the author's other word for this very component.
    words = set(name_parts(f"{target.component} {architecture.components[target.component].responsibility}"))
    return rule.firm and all(
        words.isdisjoint(name_parts(name)) for name in unplaced if name not in architecture.components
    )
