"""Declared against actual dependencies between components, as the trace page draws them."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from specloom.boundaries.code_map import CodeMap, is_declared
from specloom.boundaries.facts import Architecture, Component
from specloom.boundaries.uses import Use
from specloom.model import Analysis, Family, Kind
from specloom.text import Span


class Status(StrEnum):
    BREACH = "breach"  # A finding stands on one of its imports.
    UNDECLARED = "undeclared"  # The spec neither declares it nor is held to declare it.
    DECLARED = "declared"
    UNUSED = "unused"


class Dependency(NamedTuple):
    source: str
    target: str
    status: Status
    declared_at: Span | None
    imports: Sequence[Span]  # Those with a finding come first.
    rules: Sequence[str]


class Dependencies(NamedTuple):
    components: list[Component]  # Each before those that it may depend on.
    without_code: set[str]
    edges: list[Dependency]  # The worst first.


def trace_dependencies(analysis: Analysis) -> Dependencies | None:
    architecture, code = analysis.bundle.fact(Architecture), analysis.bundle.fact(CodeMap)
    if not (architecture and code and analysis.bundle.of_kind(Kind.COMPONENT)):
        return None
    known = architecture.components
    declared = {(arrow.source, arrow.target): arrow.statement.span for arrow in reversed(architecture.arrows)}
    breaches = {
        finding.span: finding.rule for finding in analysis.findings if finding.family is Family.UNALLOWED_IMPORT
    }
    edges = []
    for source, target in sorted({*declared, *code.edges}):
        if source in known and target in known and source != target:
            uses = code.edges.get((source, target), [])
            imports = sorted({use.span for use in uses}, key=lambda span: (span not in breaches, span))
            rules = sorted({breaches[span] for span in imports if span in breaches})
            status = Status.BREACH if rules else _status(architecture, uses)
            edges.append(Dependency(source, target, status, declared.get((source, target)), imports, rules))
    return Dependencies(
        sorted(known.values(), key=lambda component: -len(architecture.below(component.name))),
        {name for name in known if not code.places.get(name)},
        sorted(edges, key=lambda edge: list(Status).index(edge.status)),
    )


def _status(architecture: Architecture, uses: Sequence[Use]) -> Status:
    if not uses:
        return Status.UNUSED
    return Status.DECLARED if is_declared(architecture, uses[0]) else Status.UNDECLARED
