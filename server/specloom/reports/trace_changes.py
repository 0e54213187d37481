"""`trace --since` for a terminal: each change, with all that it touches."""

from collections.abc import Iterator

from specloom.history.versions import full_texts
from specloom.model.bundle import Bundle
from specloom.model.history import History, wording_diff
from specloom.model.items import Item, Kind, LinkBasis
from specloom.reports.trace_items import describe
from specloom.text.words import shorten

_DEEPEST = 20


def change_lines(bundle: Bundle, history: History) -> Iterator[str]:
    texts = full_texts(bundle)
    for item in bundle.items:
        if change := history.change_of(item):
            was = f" (was {history.renumbered[item].id})" if item in history.renumbered else ""
            yield f"  {change}: {describe(item)}{was}"
        if former := history.reworded.get(item):
            yield from (f"      {line}" for line in wording_diff(former.text, texts[item]).split("\n") if line)
        if change and item not in history.renumbered:
            yield from (
                _served(item, bundle) if item.kind is Kind.TASK else _dependents(item, bundle, history, {item}, 2)
            )
    for former, citing in history.removed.items():
        yield f"  removed: {former.label} {shorten(former.title, 80)}"
        yield from (f"    <- {describe(item)} (cited it)" for item in citing)
    for shift in history.shifts:
        holder = describe(shift.citation.source) if shift.citation.source else f"line {shift.citation.span.line + 1}"
        yield f"  shifted: {shift.citation.id} now means another item in {holder}"


def _dependents(item: Item, bundle: Bundle, history: History, seen: set[Item], depth: int) -> Iterator[str]:
    links = [link for link in bundle.links_to(item) if link.source not in seen]
    seen.update(link.source for link in links)
    for link in links:
        remarks = [history.change_of(link.source) or "unchanged"] + ["inferred"] * (link.basis is LinkBasis.INFERRED)
        yield f"{'  ' * depth}<- {describe(link.source)} ({', '.join(remarks)})"
        if link.source.kind is not Kind.TASK and depth < _DEEPEST:
            yield from _dependents(link.source, bundle, history, seen, depth + 1)


def _served(task: Item, bundle: Bundle) -> Iterator[str]:
    return (f"    -> {describe(link.target)}" for link in bundle.links_from(task))
