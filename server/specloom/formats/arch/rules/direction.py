"""The arrows of the dependency diagram, and cycles."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import pairwise

from specloom.boundaries.breaches import forbidden_spans
from specloom.boundaries.code_map import CodeMap, is_declared
from specloom.boundaries.facts import Architecture, Arrow, Statement
from specloom.boundaries.reporting import VIOLATION, WARNING, cited, is_held, record_dependency, report
from specloom.boundaries.uses import Use
from specloom.model import Bundle, Family, Pass, Related, Report, Unchecked
from specloom.model.graphs import ways_from
from specloom.rules.registry import Results, rule

Edge = tuple[str, str]


def _undeclared(architecture: Architecture, code: CodeMap) -> Iterator[tuple[Edge, Iterator[Use], Arrow | None]]:
    """Dependencies that no arrow allows, without the forbidden imports, each with the arrow that it runs against."""
    forbidden = forbidden_spans(architecture, code)

    def distinct(uses: Sequence[Use]) -> Iterator[Use]:
        yield from {use.span: use for use in uses if use.span not in forbidden}.values()

    for (source, target), uses in code.edges.items():
        if not is_declared(architecture, uses[0]):
            yield (source, target), distinct(uses), architecture.below(target).get(source)


@rule("reversed-dependency", Pass.ARCHITECTURE, VIOLATION, family=Family.UNALLOWED_IMPORT, when=is_held)
def reversed_dependency(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Iterator[Report]:
    """An import runs against an arrow, or a chain of arrows, in the architecture spec.

    ## Why it matters
    A lower layer that knows a higher one cannot be reused or tested without it.

    ## Fix
    Move the shared code down, or have the lower layer define an interface. If the dependency is intended, the fix
    records it in the spec as an exception.
    """
    for (source, target), uses, arrow in _undeclared(architecture, code):
        for use in uses if arrow else ():
            assert arrow
            yield report(
                use.span,
                f"{source} imports {target}, but the spec has {target} depend on {source} ({cited(arrow.statement)})",
                f"Remove the import of {use.written}, or record the dependency in the spec",
                arrow.statement,
                (source, target),
                exact=arrow.firm,
                fixes=partial(record_dependency, bundle, architecture, source, target, exception=True),
            )


@rule("undeclared-dependency", Pass.ARCHITECTURE, WARNING, family=Family.UNALLOWED_IMPORT, when=is_held)
def undeclared_dependency(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Results:
    """One component imports another, and the architecture spec has no arrow for that.

    Where directions are given only in passing, it applies to the components that they name.

    ## Why it matters
    The diagram no longer shows what depends on what.

    ## Fix
    Remove the import, or let the fix add the arrow.
    """
    arrows = [arrow for arrow in architecture.arrows if not (arrow.is_exception or arrow.is_general)]
    unread = {each.statement for each in architecture.unverified}
    if partly_read := next((arrow.statement for arrow in arrows if arrow.statement in unread), None):
        # A slip in one name of a chain would otherwise give a finding for each import that passes through it.
        yield Unchecked(f"some of the arrows at {cited(partly_read)} were not understood")
        return
    governed = {arrow.source for arrow in arrows}
    for (source, target), uses, against in _undeclared(architecture, code) if arrows else ():
        if against is None and (architecture.draws_all_arrows or source in governed):
            nearest = next((arrow for arrow in arrows if arrow.source == source), arrows[0])
            statement = nearest.statement
            via = architecture.below(source).get(target)
            detail = f"reaches it only through {via.target}" if via else "has no arrow for that"
            for use in uses:
                yield report(
                    use.span,
                    f"{source} imports {target}, but the spec {detail} ({cited(statement)})",
                    f"Remove the import of {use.written}, or record the dependency in the spec",
                    statement,
                    (source, target),
                    exact=nearest.firm,
                    fixes=partial(record_dependency, bundle, architecture, source, target, exception=False),
                )


@rule("import-cycle", Pass.ARCHITECTURE, VIOLATION, when=is_held)
def import_cycle(architecture: Architecture, code: CodeMap) -> Iterator[Report]:
    """Components import each other in a circle that the architecture spec does not acknowledge.

    ## Why it matters
    The components in a cycle can only be understood, built and tested together.

    ## Fix
    Remove the import that is marked, which is the one that the spec supports least. To accept a cycle, declare each of
    its arrows, or write "The cycle between `a` and `b` is accepted."
    """
    edges = {
        edge: uses
        for edge, uses in code.edges.items()
        if not any(set(edge) <= each for each in architecture.accepted_cycles)
    }
    graph: dict[str, list[str]] = defaultdict(list)
    for source, target in sorted(edges):
        graph[source].append(target)
    forbidden = forbidden_spans(architecture, code)

    def support(edge: Edge) -> tuple[bool, bool, int, Edge]:
        return edges[edge][0].span not in forbidden, edge[0] not in architecture.below(edge[1]), len(edges[edge]), edge

    for source, target in sorted(
        (edge for edge in edges if not is_declared(architecture, edges[edge][0])), key=support
    ):
        if way_back := ways_from(target, graph).get(source):
            graph[source].remove(target)  # What is left to report is what would remain without this dependency.
            circle = " → ".join([source, *way_back])
            use = edges[source, target][0]
            yield report(
                use.span,
                f"Import cycle: {circle}",
                f"Remove the dependency of {source} on {target}, or acknowledge the cycle in the spec",
                _first_direction(architecture),
                (circle, use.written),
                exact=not architecture.is_ordinary,
                related=[Related(edges[a, b][0].span, f"{a} imports {b}") for a, b in pairwise(way_back)],
            )


def _first_direction(architecture: Architecture) -> Statement | None:
    return next((arrow.statement._replace(text="") for arrow in architecture.arrows), None)
