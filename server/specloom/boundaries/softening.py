"""Sentences that soften others, wherever they stand: "everything may use `a`", and "type imports are fine"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from specloom.boundaries.facts import Architecture, Prohibition, Statement


def open_closed_lists(architecture: Architecture) -> None:
    shared = [arrow.target for arrow in architecture.arrows if arrow.is_general]
    architecture.prohibitions = [
        replace(rule, allowed=tuple(dict.fromkeys([*rule.allowed, *shared]))) if rule.all_internal else rule
        for rule in architecture.prohibitions
    ]


def spare_types(architecture: Architecture, statement: Statement, names: Sequence[str]) -> None:
    """In the bans on what the sentence names; with no name, in the one just before it, or else in its section."""
    rules = architecture.prohibitions
    if names:
        meant = [rule for rule in rules if not set(names).isdisjoint(rule.targets)]
    else:
        beside = [] if re.search(r"\b(?:all|these|rules)\b", statement.text) else _just_before(rules, statement)
        meant = beside or [rule for rule in rules if rule.statement.section == statement.section]
    rules[:] = [part for rule in rules for part in (_sparing_types(rule, names) if rule in meant else [rule])]


def doubt_the_last_ban(architecture: Architecture, exception: Statement) -> None:
    """An exception that was not understood may cover any import that breaks it."""
    rules = architecture.prohibitions
    meant = _just_before(rules, exception) if "`" in exception.text else []
    rules[:] = [replace(rule, firm=False) if rule in meant else rule for rule in rules]


def _just_before(rules: Sequence[Prohibition], statement: Statement) -> list[Prohibition]:
    near = [
        rule for rule in rules if rule.statement < statement and statement.span.line - rule.statement.span.end_line <= 1
    ]
    last = max((rule.statement for rule in near), default=None)
    return [rule for rule in near if rule.statement == last]


def _sparing_types(rule: Prohibition, names: Sequence[str]) -> list[Prohibition]:
    others = tuple(name for name in rule.targets if names and name not in names)
    spared = replace(rule, targets=tuple(name for name in rule.targets if name not in others), spares_types=True)
    return [spared, replace(rule, targets=others)] if others else [spared]
