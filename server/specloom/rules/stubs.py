"""A gap that has a stub stays a gap. Its finding moves to the stub, and says to write that."""

from collections.abc import Iterator
from dataclasses import replace

from specloom.model import Bundle, Family, Finding, Item, Kind, Naming, Pass, Related, Tag
from specloom.read.stubs import stub_text

_CAUSE = "stub"
_FILLED_BY = {Family.NO_TASK: Kind.TASK, Family.NO_DESIGN: Kind.DECISION}
# All that these passes can say of a stub is that it lacks something.
_OF_CONTENT = (Pass.COVERAGE, Pass.DRIFT, Pass.AMBIGUITY, Pass.UNDERSPEC, Pass.REVIEW)


def moved_to_stubs(findings: list[Finding], bundle: Bundle) -> list[Finding]:
    """A gap keeps its rule, severity and basis, so a stub changes no verdict."""
    if not (stubs := [each for each in bundle.of_kind(Kind.TASK, Kind.DECISION) if Tag.STUB in each.tags]):
        return findings
    items = {each.span: each for each in bundle.items}
    moved: dict[Finding, Finding] = {}
    extents = set()
    # One without fixes speaks for several gaps at once.
    for gap in (each for each in findings if each.family in _FILLED_BY and each.fix_source and each.span in items):
        item = items[gap.span]
        if stub := next((each for each in _meant_for(item, stubs, bundle) if _fills(each, gap)), None):
            moved[gap] = _at_stub(gap, item, stub)
            extents.add(stub.extent)

    def is_echo(finding: Finding) -> bool:
        return finding.pass_ in _OF_CONTENT and not finding.related and any(map(finding.span.overlaps, extents))

    return [moved.get(each, each) for each in findings if not is_echo(each)]


def is_at_stub(finding: Finding) -> bool:
    return finding.cause == (_CAUSE, finding.span)


def _fills(stub: Item, gap: Finding) -> bool:
    return gap.family is not None and _FILLED_BY[gap.family] is stub.kind


def _meant_for(item: Item, stubs: list[Item], bundle: Bundle) -> Iterator[Item]:
    """Those that cite or quote it, its group or one of its criteria."""
    kin = {item, item.parent, *(each for each in bundle.items if each.parent is item)}
    kin = {each for each in kin if each is item or (each and each.kind in (Kind.REQUIREMENT, Kind.GROUP))}
    citing = {each.source for each in bundle.citations if each.target in kin}
    return (each for each in stubs if each in citing or stub_text(each.kind, item) in each.text)


def _at_stub(gap: Finding, item: Item, stub: Item) -> Finding:
    name = stub.label if stub.naming is Naming.WRITTEN else f"This {stub.kind}"
    return replace(
        gap,
        span=stub.span,
        message=f"{name} is not written yet, so it does not cover {item.label}",
        suggestion=f"Write the {stub.kind}: replace its placeholder with how {item.label} is met",
        related=(Related(item.span, f"{item.label} is here"),),
        fix_source=(),
        subject=gap.subject._replace(place=item.span),
        cause=(_CAUSE, stub.span),
    )
