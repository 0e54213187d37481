"""What could not be checked, so that it is never taken for clean."""

import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from itertools import product

from specloom.boundaries.breaches import misread
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Prohibition, Unverified
from specloom.boundaries.module import Module
from specloom.boundaries.packages import names_package
from specloom.boundaries.reporting import shown
from specloom.boundaries.rewording import ban_wording, restatement
from specloom.boundaries.uses import TELL_TYPES
from specloom.code.languages import language_of
from specloom.code.packages import provides
from specloom.code.products import product_of, products_in
from specloom.text import Message, count, paths, regex

_CLIENT = regex(r"(?i) (?:clients?|sdks?|apis?|drivers?|library|libraries)$")


def unverified(architecture: Architecture, code: CodeMap) -> list[Unverified]:
    """The sentences that were not understood, and those that no import in this code could break."""
    found = {each.statement: each for each in reversed(architecture.unverified)}
    for statement, files in misread(architecture, code).items() if architecture.is_ordinary else ():
        own = [rule for rule in architecture.prohibitions if rule.statement == statement]
        reason = Message("{number} files break our reading of it, which may be wrong", number=files)
        found[statement] = Unverified(statement, True, reason, (ban_wording(own[0]),) if len(own) == 1 else ())
    for rule in architecture.prohibitions:
        if rule.statement not in found and (doubt := _doubt(rule, architecture, code)):
            found[rule.statement] = doubt
    return sorted(found.values())


def _doubt(rule: Prohibition, architecture: Architecture, code: CodeMap) -> Unverified | None:
    statement = rule.statement
    for name in idle_names(rule, architecture, code):
        # In a spec, a missing component is reported by itself.
        is_wording = any(code.places.values()) and (name not in architecture.components or architecture.is_ordinary)
        reason = Message('the code has no folder or package "{name}"', name=name)
        return Unverified(
            statement, is_wording, reason, _corrected(rule, name, architecture, code) if is_wording else ()
        )
    for name, target in product(rule.subjects, rule.targets) if architecture.is_ordinary else ():
        inner, outer = (code.places.get(each, ()) for each in (name, target))
        if target not in architecture.components and any(paths.is_within(a, b) for a, b in product(inner, outer)):
            return Unverified(statement, True, Message("{name} lies within {other}", name=name, other=target))
    for name in rule.subjects:
        languages = code.languages_in(name)
        if not any(each.family for each in languages):
            return Unverified(statement, False, Message("no source file of {name} was read", name=name))
        if rule.spares_types and (mute := [each.name for each in languages if each.family not in ("", *TELL_TYPES)]):
            reason = Message("an import in {language} does not show whether it is of types", language=min(mute))
            return Unverified(statement, False, reason)
    return None


def idle_names(rule: Prohibition, architecture: Architecture, code: CodeMap) -> list[str]:
    """Those of a rule's names that stand for nothing. A package may well be banned before anyone has installed it."""
    named = (*rule.subjects, *rule.targets, *rule.exempt)
    names = dict.fromkeys(
        [
            *rule.doubtful,
            *(name for name in named if name in architecture.components or _is_own_path(name, code)),
        ]
    )
    return [
        name for name in names if not code.places.get(name) and (name in rule.subjects or not _is_package(name, code))
    ]


def _is_own_path(name: str, code: CodeMap) -> bool:
    """A folder with its slash, a source file, or a path like `src/gone` beside `src/web`."""
    top, slash, _ = name.partition("/")
    is_beside = slash and any(places and other.startswith(f"{top}/") for other, places in code.places.items())
    return bool(is_beside or name.endswith("/") or (language_of(name) and not name.endswith(".js")))


def _is_package(name: str, code: CodeMap) -> bool:
    """ "Redis clients" are packages, while "HTTP status codes" are only a part of one."""
    is_product = " " not in _CLIENT.sub("", name) or name.lower() in map(str.lower, products_in(name))
    return bool(
        (is_product and (products_in(name) or product_of(name)))
        or name in sys.stdlib_module_names
        or any(provides(package, name) for package in code.packages)
        or (is_product and any(names_package(name, use) for use in code.package_uses))
    )


def _corrected(rule: Prohibition, name: str, architecture: Architecture, code: CodeMap) -> tuple[str, ...]:
    """The ban with a slip mended, or else without the name that means nothing."""
    if restatement(rule.statement.text):
        return ()
    placed = {each.rpartition("/")[2]: each for each in architecture.components if code.places.get(each)}
    if " " not in name and (near := get_close_matches(name.rpartition("/")[2], placed, 1, 0.75)):
        return (ban_wording(rule).replace(f"`{name}`", f"`{placed[near[0]]}`"),)
    idle = idle_names(rule, architecture, code)
    targets = tuple(each for each in rule.targets if each not in idle)
    return (ban_wording(replace(rule, targets=targets)),) if targets and name in rule.targets else ()


def with_gaps(architecture: Architecture, code: CodeMap) -> list[Module]:
    """The files that some rule is about and whose imports are not all known. A shell script imports nothing."""
    is_about_all = architecture.is_about_all_code
    return [
        module
        for module in code.with_gaps
        if (language := language_of(module.path))
        and (language.name != "Shell" if module.spot.names else is_about_all and language.family)
    ]


def import_gaps(architecture: Architecture, code: CodeMap) -> Iterator[str]:
    """Why some imports are unknown."""
    modules = with_gaps(architecture, code)
    for reason, number in Counter(module.unread for module in modules if module.unread).items():
        first = next(module.path for module in modules if module.unread == reason)
        path, template = shown(first, code) + ", …" * (number > 1), "the imports of {files} ({path}): {reason}"
        yield Message(template, files=count(number, "file"), number=number, path=path, reason=reason)
    if lost := [remark for module in modules for remark in module.unresolved]:
        where = f"{shown(lost[0].span.path, code)}:{lost[0].span.line + 1}"
        template = "{imports} could not be resolved, such as {name} in {place}"
        yield Message(template, imports=count(len(lost), "import"), number=len(lost), name=lost[0].value, place=where)
