"""Reads and checks one bundle."""

import logging
from dataclasses import dataclass
from typing import NamedTuple

from specloom.dialects.base import all_dialects
from specloom.enrich.base import all_enrichers
from specloom.model.bundle import Bundle
from specloom.model.findings import Finding, NotChecked, Pass
from specloom.model.items import Item, Kind, State
from specloom.rules.runner import failure_reason, run_rules
from specloom.text.span import Span
from specloom.text.words import shorten
from specloom.workspace.baseline import without_accepted
from specloom.workspace.view import Location, View

_log = logging.getLogger(__name__)
_TITLE_WIDTH = 80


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


@dataclass(frozen=True)
class Analysis:
    location: Location
    bundle: Bundle
    findings: list[Finding]
    not_checked: list[NotChecked]
    passes: frozenset[Pass]
    in_baseline: int = 0

    def result(self, *, with_symbols: bool = True) -> Result:
        bundle = self.bundle
        return Result(
            bundle.path,
            bundle.dialect,
            bundle.has_linkage,
            bundle.coverage(),
            bool(self.findings) or not (bundle.is_auxiliary or bundle.is_archived),
            self.passes,
            tuple(finding.without_fixes() for finding in self.findings),
            tuple(self.not_checked),
            tuple(_symbol(item, bundle) for item in bundle.items) if with_symbols else (),
            frozenset(bundle.borrowed.values()),
            self.in_baseline,
        )


def analyse(location: Location, view: View) -> Analysis:
    """Never raises: a step that fails is listed as not checked."""
    failures = []
    try:
        bundle = all_dialects()[location.reader].read(location.path, view)
    except Exception as error:
        _log.exception("reading %s failed", location.path)
        failure = NotChecked(location.path, "all", failure_reason(error))
        return Analysis(
            location, Bundle(location.path, location.reader, view.root, view.config), [], [failure], frozenset()
        )
    for enricher in all_enrichers():
        try:
            enricher.run(bundle, view)
        except Exception as error:
            _log.exception("%s failed on %s", enricher.name, location.path)
            failures.append(NotChecked(bundle.path, enricher.name, failure_reason(error)))
    outcome = run_rules(bundle)
    findings, hidden = without_accepted(outcome.findings, view)
    return Analysis(location, bundle, findings, failures + outcome.not_checked, frozenset(outcome.passes), hidden)


def _symbol(item: Item, bundle: Bundle) -> Symbol:
    counts = (0, 0, 0)
    if links := bundle.links_to(item):
        kinds, states = [link.source.kind for link in links], [link.source.state for link in links]
        counts = kinds.count(Kind.DECISION), kinds.count(Kind.TASK), states.count(State.DONE)
    title = item.title if len(item.title) <= _TITLE_WIDTH else shorten(item.title, _TITLE_WIDTH)
    return Symbol(item.id, item.kind, title, item.span, item.state, *counts)
