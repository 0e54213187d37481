"""Which imports break a prohibition."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.boundaries.code_map import CodeMap, Spot, Use
from specloom.boundaries.facts import Architecture, Prohibition, Statement
from specloom.boundaries.packages import names_package, spells_package
from specloom.boundaries.placement import INDEX_FILE
from specloom.code.languages import language_of
from specloom.code.packages import name_parts
from specloom.text import paths

TELL_TYPES = ("javascript", "python")  # The families in which an import shows whether it is of types alone.


class Breach(NamedTuple):
    use: Use
    prohibition: Prohibition
    source: str  # How to name the importer.
    target: str
    exact: bool


@lru_cache(maxsize=1)  # Several rules ask in turn, to leave out what is reported as forbidden.
def breaches(architecture: Architecture, code: CodeMap) -> Sequence[Breach]:
    """One for each import, however many sentences forbid it."""
    return list(_find(architecture, code))


def _find(architecture: Architecture, code: CodeMap) -> Iterator[Breach]:
    verdicts: dict[object, tuple[Prohibition, bool] | None] = {}
    seen = set()
    for use in code.uses if architecture.prohibitions else ():
        is_placed = use.target is not None and use.target.component is not None
        key = (use.source, use.target) if is_placed else (use.source, use.path, use.written, use.names)
        if (key, may_be_types := _may_be_types(use)) not in verdicts:
            verdicts[key, may_be_types] = _verdict(use, architecture, code)
        if verdict := verdicts[key, may_be_types]:
            source, target = _ends(use, verdict[0], code)
            if (use.span, target) not in seen:
                seen.add((use.span, target))
                yield Breach(use, verdict[0], source, target, verdict[1])


def _ends(use: Use, rule: Prohibition, code: CodeMap) -> tuple[str, str]:
    if parts := _parts_crossed(rule, use):
        return paths.relative(parts[0], code.root), paths.relative(parts[1], code.root)
    return use.source.component or paths.relative(use.span.path, code.root), target_name(use, code)


def _parts_crossed(rule: Prohibition, use: Use) -> tuple[str, str] | None:
    if not rule.apart or use.target is None:
        return None
    own, other = dict(use.source.parts), dict(use.target.parts)
    crossed = ((own[name], other[name]) for name in rule.subjects if name in own and name in other)
    return next((ends for ends in crossed if ends[0] != ends[1]), None)


def _may_be_types(use: Use) -> bool:
    language = language_of(use.span.path)
    return use.type_only or not (language and language.family in TELL_TYPES)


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
    return use.target.component or min(use.target.names, default=None) or paths.relative(use.path, code.root)


def _verdict(use: Use, architecture: Architecture, code: CodeMap) -> tuple[Prohibition, bool] | None:
    if exception_for(use, architecture, code):
        return None
    found = [
        (rule, exact)
        for rule in architecture.prohibitions
        if (exact := _breaks(rule, use, architecture, code)) is not None
    ]
    return max(found, key=lambda each: each[1], default=None)


def _holds(name: str, spot: Spot, other: Spot | None) -> bool:
    """A name that holds both ends, as `app` holds `app/web` and `app/store`, stands only for its own files."""
    return name in spot.names and (
        other is None or name not in other.names or spot.component == name != other.component
    )


def _is_target(name: str, use: Use, code: CodeMap) -> bool:
    if use.target:
        return _holds(name, use.target, use.source)
    return not code.places.get(name) and names_package(name, use)


def _breaks(rule: Prohibition, use: Use, architecture: Architecture, code: CodeMap) -> bool | None:
    """None where the rule holds; otherwise whether the breach is beyond doubt."""
    if rule.apart:
        return rule.firm if _parts_crossed(rule, use) else None
    if rule.spares_types and _may_be_types(use):
        return None
    if rule.subjects and not any(_holds(name, use.source, use.target) for name in rule.subjects):
        return None
    if not use.source.names.isdisjoint(rule.exempt):
        return None
    if any(name in use.target.names if use.target else names_package(name, use) for name in rule.allowed):
        return None
    # Code outside every component is often the entry point, which has to import what it wires together.
    firm = rule.firm and bool(rule.subjects or use.source.component)
    if any(name not in architecture.components and spells_package(name, use) for name in rule.targets):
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
    if target.component is None:
        is_own_package = INDEX_FILE.fullmatch(paths.name(use.path)) and paths.is_within(
            use.span.path, paths.parent(use.path)
        )
        return None if unplaced or is_own_package else False
    if target.component in use.source.names or not target.names.isdisjoint(rule.subjects):
        return None
    # An allowed name that we cannot place may be the author's other word for this very component.
    words = set(name_parts(f"{target.component} {architecture.components[target.component].responsibility}"))
    return rule.firm and all(
        words.isdisjoint(name_parts(name)) for name in unplaced if name not in architecture.components
    )
