"""Which imports break a prohibition, and what could not be checked, so that it is never taken for clean."""

import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from specloom.boundaries.facts import Architecture, CodeMap, Prohibition, Spot, Statement, Unverified, Use
from specloom.boundaries.reporting import shown
from specloom.code.packages import name_parts, provides
from specloom.code.products import product_of, products_in
from specloom.text import Message, count, paths

_INDEX_FILE = re.compile(r"(?:__init__|index|lib|mod|main)\.\w+")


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
        if key not in verdicts:
            verdicts[key] = _verdict(use, architecture, code)
        if verdict := verdicts[key]:
            source = use.source.component or paths.relative(use.span.path, code.root)
            target = target_name(use, code)
            if (use.span, target) not in seen:
                seen.add((use.span, target))
                yield Breach(use, verdict[0], source, target, verdict[1])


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


def names_package(name: str, use: Use) -> bool:
    """Whether a name in the document means the package that is imported, or a service that it is a client of."""
    if use.target is not None:
        return False
    is_last_word = not use.is_standard and name_parts(name) == name_parts(use.path)[-1:]
    return _spells_package(name, use) or is_last_word or product_of(use.path, use.written) in products_in(name)


def _spells_package(name: str, use: Use) -> bool:
    modules = (use.written.removeprefix("node:"), use.path, *(f"{use.written}.{member}" for member in use.names))
    return use.target is None and any(provides(name, module) for module in modules)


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
    if rule.subjects and not any(_holds(name, use.source, use.target) for name in rule.subjects):
        return None
    if not use.source.names.isdisjoint(rule.exempt):
        return None
    if any(name in use.target.names if use.target else names_package(name, use) for name in rule.allowed):
        return None
    # Code outside every component is often the entry point, which has to import what it wires together.
    firm = rule.firm and bool(rule.subjects or use.source.component)
    if any(name not in architecture.components and _spells_package(name, use) for name in rule.targets):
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
        is_own_package = _INDEX_FILE.fullmatch(paths.name(use.path)) and paths.is_within(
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


def unverified(architecture: Architecture, code: CodeMap) -> list[Unverified]:
    """The sentences that were not understood, and those that name something which is nowhere in the code."""
    found: dict[Statement, bool] = dict(architecture.unverified)
    for prohibition in architecture.prohibitions:
        if not all(_means_something(name, code) for name in prohibition.doubtful):
            found.setdefault(prohibition.statement, bool(code.modules))
    return sorted(Unverified(*entry) for entry in found.items())


def _means_something(name: str, code: CodeMap) -> bool:
    return bool(
        code.places.get(name)
        or products_in(name)
        or product_of(name)
        or name in sys.stdlib_module_names
        or any(provides(package, name) for package in code.packages)
        or any(names_package(name, use) for use in code.uses)
    )


def import_gaps(code: CodeMap) -> Iterator[str]:
    """Why some imports of the components are unknown."""
    modules = code.placed
    for reason, number in Counter(module.unread for module in modules if module.unread).items():
        first = next(module.path for module in modules if module.unread == reason)
        path, template = shown(first, code) + ", …" * (number > 1), "the imports of {files} ({path}): {reason}"
        yield Message(template, files=count(number, "file"), number=number, path=path, reason=reason)
    if lost := [remark for module in modules for remark in module.unresolved]:
        where = f"{shown(lost[0].span.path, code)}:{lost[0].span.line + 1}"
        template = "{imports} could not be resolved, such as {name} in {place}"
        yield Message(template, imports=count(len(lost), "import"), number=len(lost), name=lost[0].value, place=where)
