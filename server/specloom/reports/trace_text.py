"""The trace for a terminal: each requirement and story, with what serves it."""

from collections.abc import Iterator, Sequence

from specloom.model.analysis import Analysis
from specloom.model.bundle import Bundle
from specloom.model.history import ShownChanges
from specloom.model.items import Kind, LinkBasis, Tag
from specloom.reports import summary
from specloom.reports.trace_changes import change_lines
from specloom.reports.trace_items import describe
from specloom.text import paths
from specloom.text.escape import one_line

_TRACED = (Kind.STORY, Kind.REQUIREMENT, Kind.OUTCOME, Kind.DECISION, Kind.COMPONENT, Kind.CLARIFICATION, Kind.ADR)


def trace_text(analyses: Sequence[Analysis], base: str) -> str:
    lines = []
    for each in analyses:
        if (result := each.result()).is_listed:
            changes = each.bundle.fact(ShownChanges)
            body = change_lines(each.bundle, changes.history) if changes else _lines(each.bundle)
            lines += [f"{paths.relative(result.path, base)} {summary.describe(result)}", *body, ""]
    return "\n".join(map(one_line, lines)).rstrip()


def _lines(bundle: Bundle) -> Iterator[str]:
    has_tasks = bool(bundle.of_kind(Kind.TASK))
    for item in bundle.of_kind(*_TRACED):
        yield f"  {describe(item)}"
        links = sorted(bundle.links_to(item), key=lambda link: link.source.kind is Kind.TASK)
        for link in links:
            inferred = f" (inferred, {link.score:.2f})" if link.basis is LinkBasis.INFERRED else ""
            yield f"    <- {describe(link.source)}{inferred}"
        needs_task = item.kind in (Kind.REQUIREMENT, Kind.STORY) and Tag.RETIRED not in item.tags
        if has_tasks and needs_task and not bundle.has_task(item):
            yield "    no task"
    if loose := [task for task in bundle.of_kind(Kind.TASK) if not bundle.links_from(task)]:
        yield "  Tasks with no link:"
        yield from (f"    {describe(task)}" for task in loose)
