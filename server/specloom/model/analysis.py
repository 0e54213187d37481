"""What came of checking one bundle."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.model.bundle import Bundle
from specloom.model.coverage import Tally, Unit
from specloom.model.documents import Role
from specloom.model.findings import Finding, NotChecked, Pass
from specloom.model.items import Item, Kind, State
from specloom.model.judgement import Judgement, Standing
from specloom.model.stage import Stage
from specloom.text import Span, shorten

_TITLE_WIDTH = 80


class Location(NamedTuple):
    """Names a bundle."""

    path: str
    reader: str


class Symbol(NamedTuple):
    """An item in brief, with the counts of what links to it."""

    id: str
    kind: Kind
    title: str
    span: Span
    state: State | None
    decisions: int
    tasks: int
    tasks_done: int


class Since(NamedTuple):
    """The merge base that a bundle's findings were held against."""

    ref: str
    commit: str
    old: int = 0  # How many were left out, as it had them too.


@dataclass(frozen=True)
class Result:
    """What is kept of every bundle. It holds no parsed text, so memory stays small in a large workspace."""

    path: str
    dialect: str
    has_linkage: bool
    coverage: float | None
    is_listed: bool
    passes: frozenset[Pass]
    findings: tuple[Finding, ...]  # Without their fixes.
    not_checked: tuple[NotChecked, ...]
    symbols: tuple[Symbol, ...] = ()
    cites: frozenset[str] = frozenset()  # The other bundles whose items it cites.
    in_baseline: int = 0
    hidden: frozenset[Pass] = frozenset()  # Those with a finding that a comment, the baseline or its age hides.
    tallies: tuple[Tally, ...] = ()  # The first gives `coverage`.
    stage: Stage = Stage.DRAFTING
    has_stage: bool = False  # False for what is never built by tasks, such as a living spec.
    lacks_tasks: bool = False
    left_behind: str = ""
    review: Standing | None = None  # None where no model has reviewed it.
    since: Since | None = None  # Where only the new findings are kept.

    @property
    def coverage_of(self) -> Unit | None:
        return self.tallies[0].unit if self.tallies else None


@dataclass
class Comparison:
    """What a branch has done to the findings and the bundles of its merge base."""

    results: list[Result] = field(default_factory=list)  # With only the new findings.
    mended: list[Finding] = field(default_factory=list)  # At their earlier lines.
    removed: list[str] = field(default_factory=list)  # Bundles.
    renamed: dict[str, str] = field(default_factory=dict)  # Bundles, each with its earlier path.


@dataclass(frozen=True)
class Analysis:
    location: Location
    bundle: Bundle
    findings: list[Finding]
    not_checked: list[NotChecked]
    passes: frozenset[Pass]
    in_baseline: Sequence[Finding] = ()
    silenced: Mapping[Finding, Span] = field(default_factory=dict)  # Each with its ignore comment.
    whole: Bundle | None = None  # Where `bundle` is a view of a part: what coverage and the stage are measured on.

    def symbols(self) -> tuple[Symbol, ...]:
        return tuple(_symbol(item, self.bundle) for item in self.bundle.items)

    def result(self, *, with_symbols: bool = True) -> Result:
        bundle, whole = self.bundle, self.whole or self.bundle
        tallies, has_tasks = whole.tallies(), bool(whole.of_kind(Kind.TASK))
        return Result(
            bundle.path,
            bundle.dialect,
            bundle.has_linkage,
            tallies[0].share if tallies else None,
            bool(self.findings) or not (bundle.is_auxiliary or bundle.is_archived),
            self.passes,
            tuple(finding.without_fixes() for finding in self.findings),
            tuple(self.not_checked),
            self.symbols() if with_symbols else (),
            frozenset(bundle.borrowed.values()),
            len(self.in_baseline),
            frozenset(each.pass_ for each in (*self.in_baseline, *self.silenced)),
            tallies,
            whole.stage,
            whole.stage is not Stage.DRAFTING or Role.TASKS in whole.expected or has_tasks,
            not has_tasks,
            whole.left_behind,
            judgement.standing if (judgement := whole.fact(Judgement)) else None,
        )


def since_of(results: Sequence[Result]) -> Since | None:
    """With the old findings of them all."""
    found = [each.since for each in results if each.since]
    return found[0]._replace(old=sum(each.old for each in found)) if found else None


def _symbol(item: Item, bundle: Bundle) -> Symbol:
    decisions = tasks = done = 0
    for link in bundle.links_to(item):
        decisions += link.source.kind is Kind.DECISION
        tasks += link.source.kind is Kind.TASK
        done += link.source.state is State.DONE
    title = item.title if len(item.title) <= _TITLE_WIDTH else shorten(item.title, _TITLE_WIDTH)
    return Symbol(item.id, item.kind, title, item.span, item.state, decisions, tasks, done)
