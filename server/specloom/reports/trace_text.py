"""The trace for a terminal: each requirement and story with what serves it, or each change with what it touches."""

from collections.abc import Iterator, Sequence

from specloom.model import Analysis, Bundle, Item, Kind, LinkBasis, Tag
from specloom.model.coverage import with_tasks
from specloom.model.history import History, ShownChanges, wording_diff
from specloom.reports import summary
from specloom.text import one_line, paths, shorten

TRACED = (Kind.STORY, Kind.REQUIREMENT, Kind.OUTCOME, Kind.DECISION, Kind.COMPONENT, Kind.CLARIFICATION, Kind.ADR)
_DEEPEST = 20


def trace_text(analyses: Sequence[Analysis], base: str) -> str:
    lines = []
    for each in analyses:
        if (result := each.result(with_symbols=False)).is_listed:
            changes = each.bundle.fact(ShownChanges)
            body = change_lines(each.bundle, changes.history) if changes else _lines(each.bundle)
            lines += [f"{paths.relative(result.path, base)} {summary.describe(result)}", *body, ""]
    return "\n".join(map(one_line, lines)).rstrip()


def lacking_tasks(bundle: Bundle) -> set[Item]:
    """What is to be built, and no task serves. Nothing while there are no tasks at all."""
    owed = bundle.live(Kind.REQUIREMENT, Kind.STORY) if bundle.of_kind(Kind.TASK) else []
    return set(owed).difference(with_tasks(bundle.items, bundle.links))


def _lines(bundle: Bundle) -> Iterator[str]:
    lacking = lacking_tasks(bundle)
    for item in bundle.of_kind(*TRACED):
        yield f"  {describe(item)}"
        links = sorted(bundle.links_to(item), key=lambda link: link.source.kind is Kind.TASK)
        for link in links:
            remark = link.basis.remark + f", {link.score:.2f}" * (link.basis is LinkBasis.INFERRED)
            yield f"    <- {describe(link.source)}{f' ({remark})' if remark else ''}"
        if item in lacking:
            yield "    no task"
    if loose := [task for task in bundle.of_kind(Kind.TASK) if not bundle.links_from(task)]:
        yield "  Tasks with no link:"
        yield from (f"    {describe(task)}" for task in loose)


def change_lines(bundle: Bundle, history: History) -> Iterator[str]:
    for item in bundle.items:
        if change := history.change_of(item):
            was = f" (was {history.renumbered[item].id})" if item in history.renumbered else ""
            yield f"  {change}: {describe(item)}{was}"
        if former := history.reworded.get(item):
            yield from (f"      {line}" for line in wording_diff(former.text, history.texts[item]).split("\n") if line)
        if change and item not in history.renumbered:
            yield from (
                _served(item, bundle) if item.kind is Kind.TASK else _dependents(item, bundle, history, {item}, 2)
            )
    for former, citing in history.removed.items():
        yield f"  removed: {former.label} {shorten(former.title, 80)}"
        yield from (f"    <- {describe(item)} (cited it)" for item in citing)
    for shift in (each for each in history.shifts if each.citation.target):
        holder = describe(shift.citation.source) if shift.citation.source else f"line {shift.citation.span.line + 1}"
        yield f"  shifted: {shift.citation.id} now means another item in {holder}"


def _dependents(item: Item, bundle: Bundle, history: History, seen: set[Item], depth: int) -> Iterator[str]:
    links = [link for link in bundle.links_to(item) if link.source not in seen]
    seen.update(link.source for link in links)
    for link in links:
        remarks = filter(None, [history.change_of(link.source) or "unchanged", link.basis.remark])
        yield f"{'  ' * depth}<- {describe(link.source)} ({', '.join(remarks)})"
        if link.source.kind is not Kind.TASK and depth < _DEEPEST:
            yield from _dependents(link.source, bundle, history, seen, depth + 1)


def _served(task: Item, bundle: Bundle) -> Iterator[str]:
    return (f"    -> {describe(link.target)}" for link in bundle.links_from(task))


def describe(item: Item) -> str:
    state = "retired" if Tag.RETIRED in item.tags else item.state
    title = "" if item.title == item.id else shorten(item.title, 80)
    return " ".join(filter(None, [item.label, f"[{state}]" if state else "", title]))
