"""Sentences that soften others, wherever they stand: "everything may use `a`", and "type imports are fine"."""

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
    """In the bans on what the sentence names; with no name, in those on its own line, or else in its section."""
    rules = architecture.prohibitions
    if names:
        meant = [rule for rule in rules if not set(names).isdisjoint(rule.targets)]
    else:
        meant = [rule for rule in rules if rule.statement.span.end_line == statement.span.line]
        meant = meant or [rule for rule in rules if rule.statement.section == statement.section]
    rules[:] = [part for rule in rules for part in (_sparing_types(rule, names) if rule in meant else [rule])]


def _sparing_types(rule: Prohibition, names: Sequence[str]) -> list[Prohibition]:
    others = tuple(name for name in rule.targets if names and name not in names)
    spared = replace(rule, targets=tuple(name for name in rule.targets if name not in others), spares_types=True)
    return [spared, replace(rule, targets=others)] if others else [spared]
