"""Rules that no program can decide. They report what `specloom judge` has kept, and send nothing themselves."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeVar, cast

from specloom.judge.question import Brief, Question
from specloom.judge.shelf import Shelf
from specloom.model import Basis, Bundle, Finding, Pass, Project, Report, Severity, Unchecked
from specloom.model.judgement import NEEDS_JUDGE, Judgement
from specloom.rules.registry import Check, Condition, Rule, call_with_facts

Entries = Iterator[Question | Unchecked]
Agenda = Mapping[str, list[Question | Unchecked]]
CONSTITUTION_RULE = "constitution-violation"


class ModelRule(Rule):
    def applies(self, bundle: Bundle) -> bool:
        return not bundle.is_auxiliary and super().applies(bundle)

    def is_due(self, bundle: Bundle) -> bool:
        return self.applies(bundle) and self.condition(bundle) is True

    def run(self, bundle: Bundle) -> Iterable[Report | Unchecked]:
        judgement = bundle.fact(Judgement)
        return judgement.results.get(self.name, ()) if judgement else [NEEDS_JUDGE]


class Query(NamedTuple):
    """What a reading of the whole bundle is asked for one rule."""

    words: str
    suggestion: str
    rank: int = 9  # The questions are put in this order.
    rests_on_quotes: bool = False  # Otherwise it is about what is missing, which new text anywhere may supply.


@dataclass(frozen=True, eq=False, kw_only=True)
class ReadingRule(ModelRule):
    """A rule on documents. Its function says whether there is anything to ask."""

    query: Query

    def finding(self, report: Report, bundle: str, severity: Severity | None = None) -> Finding:
        """The configuration sets the severity of warnings, and does not raise a hint."""
        return super().finding(report, bundle, report.severity or severity)


@dataclass(frozen=True, eq=False, kw_only=True)
class ExcerptRule(ModelRule):
    """A rule on code. Its function yields questions, and takes the `Shelf` beside its facts."""

    brief: Brief

    @cached_property
    def needs(self) -> set[type]:
        return super().needs - {Shelf}

    def questions(self, shelf: Shelf) -> list[Question | Unchecked]:
        assert self.check
        ask = cast(Callable[..., Entries], self.check)
        return list(call_with_facts(ask, shelf.bundle, shelf.asking(self.name, self.brief)))


def read_for(name: str, pass_: Pass, severity: Severity, query: Query) -> Callable[[Condition], ReadingRule]:
    """Makes a condition a rule. Its docstring is the rule's page in the manual."""
    return lambda when: ReadingRule(
        name, pass_, severity, inspect.cleandoc(when.__doc__ or ""), cast(Check, when), Basis.MODEL, when, query=query
    )


def judged(
    name: str, pass_: Pass, severity: Severity, brief: Brief, *, when: Condition | None = None
) -> Callable[[Callable[..., Entries]], ExcerptRule]:
    """Makes a function that yields questions a rule. Its docstring is the rule's page in the manual."""
    return lambda ask: ExcerptRule(
        name, pass_, severity, inspect.cleandoc(ask.__doc__ or ""), cast(Check, ask), Basis.MODEL, when, brief=brief
    )


R = TypeVar("R", bound=ModelRule)


def due(kind: type[R], bundle: Bundle, rules: Mapping[str, Rule]) -> dict[str, R]:
    return {name: rule for name, rule in rules.items() if isinstance(rule, kind) and rule.is_due(bundle)}


def agenda_of(bundle: Bundle, project: Project, rules: Mapping[str, Rule]) -> Agenda:
    """By rule on code: its questions, and the reason for each that cannot be put."""
    if not (on_code := due(ExcerptRule, bundle, rules)):
        return {}
    shelf = Shelf(bundle, project)
    return {name: rule.questions(shelf) for name, rule in on_code.items()}
