"""The trace for a terminal: each requirement and story, with what serves it."""

from collections.abc import Iterator, Sequence

from specloom.model.bundle import Bundle
from specloom.model.items import Item, Kind, LinkBasis, Tag
from specloom.reports import summary
from specloom.reports.escape import one_line
from specloom.text import paths
from specloom.text.words import shorten
from specloom.workspace.analysis import Analysis

_TRACED = (Kind.STORY, Kind.REQUIREMENT, Kind.OUTCOME, Kind.DECISION, Kind.COMPONENT, Kind.CLARIFICATION, Kind.ADR)


def trace_text(analyses: Sequence[Analysis], base: str) -> str:
    lines = []
    for each in analyses:
        if (result := each.result()).is_listed:
            lines += [f"{paths.relative(result.path, base)} {summary.describe(result)}", *_lines(each.bundle), ""]
    return "\n".join(map(one_line, lines)).rstrip()


def _lines(bundle: Bundle) -> Iterator[str]:
    has_tasks = bool(bundle.of_kind(Kind.TASK))
    for item in bundle.of_kind(*_TRACED):
        yield f"  {_describe(item)}"
        links = sorted(bundle.links_to(item), key=lambda link: link.source.kind is Kind.TASK)
        for link in links:
            inferred = f" (inferred, {link.score:.2f})" if link.basis is LinkBasis.INFERRED else ""
            yield f"    <- {_describe(link.source)}{inferred}"
        needs_task = item.kind in (Kind.REQUIREMENT, Kind.STORY) and Tag.RETIRED not in item.tags
        if has_tasks and needs_task and not bundle.has_task(item):
            yield "    no task"
    if loose := [task for task in bundle.of_kind(Kind.TASK) if not bundle.links_from(task)]:
        yield "  Tasks with no link:"
        yield from (f"    {_describe(task)}" for task in loose)


def _describe(item: Item) -> str:
    state = "retired" if Tag.RETIRED in item.tags else item.state
    title = "" if item.title == item.id else shorten(item.title, 80)
    return " ".join(filter(None, [item.label, f"[{state}]" if state else "", title]))
