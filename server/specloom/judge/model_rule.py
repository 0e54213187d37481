"""Rules that no program can decide. They report what `specloom judge` has cached, and send nothing themselves."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from specloom.judge.question import Brief, Question
from specloom.judge.shelf import Shelf
from specloom.model import Basis, Bundle, Pass, Project, Report, Severity, Unchecked
from specloom.model.judgement import NEEDS_JUDGE, Judgement
from specloom.rules.registry import Check, Condition, Rule, call_with_facts

Entries = Iterator[Question | Unchecked]


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelRule(Rule):
    """Its function yields questions, and takes the `Shelf` beside its facts."""

    brief: Brief

    @cached_property
    def needs(self) -> set[type]:
        return super().needs - {Shelf}

    def applies(self, bundle: Bundle) -> bool:
        return not bundle.is_auxiliary and super().applies(bundle)

    def is_due(self, bundle: Bundle) -> bool:
        return self.applies(bundle) and self.condition(bundle) is True

    def run(self, bundle: Bundle) -> Iterable[Report | Unchecked]:
        judgement = bundle.fact(Judgement)
        return judgement.results.get(self.name, ()) if judgement else [NEEDS_JUDGE]

    def questions(self, shelf: Shelf) -> list[Question | Unchecked]:
        assert self.check
        return list(
            call_with_facts(cast(Callable[..., Entries], self.check), shelf.bundle, shelf.asking(self.name, self.brief))
        )


def judged(
    name: str, pass_: Pass, severity: Severity, brief: Brief, *, when: Condition | None = None
) -> Callable[[Callable[..., Entries]], ModelRule]:
    """Makes a function that yields questions a rule. Its docstring is the rule's page in the manual."""
    return lambda ask: ModelRule(
        name, pass_, severity, inspect.cleandoc(ask.__doc__ or ""), cast(Check, ask), Basis.MODEL, when, brief=brief
    )


def agenda_of(bundle: Bundle, project: Project, rules: Mapping[str, Rule]) -> dict[str, list[Question | Unchecked]]:
    """By rule: its questions, and the reason for each that cannot be put."""
    shelf = Shelf(bundle, project)
    return {
        name: rule.questions(shelf)
        for name, rule in rules.items()
        if isinstance(rule, ModelRule) and rule.is_due(bundle)
    }
