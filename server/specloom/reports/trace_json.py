"""The JSON of `trace`."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from specloom.model import Analysis, Item
from specloom.model.history import History, ShownChanges
from specloom.reports.check_json import SCHEMA, bundle_json, shown_path


def trace_json(analyses: Sequence[Analysis], base: str | None) -> dict[str, Any]:
    homes = {item: each.bundle.path for each in analyses for item in each.bundle.items}
    for bundle in (each.bundle for each in analyses):
        ends = {end for link in bundle.links for end in (link.source, link.target)}
        homes |= {item: home for item, home in bundle.borrowed.items() if item in ends and item not in homes}
    shown = {each.bundle: fact.history for each in analyses if (fact := each.bundle.fact(ShownChanges))}
    changes = {item: _change_json(item, history) for bundle, history in shown.items() for item in bundle.items}
    keys: dict[tuple[object, ...], str] = {}
    repeats: Counter[str] = Counter()
    items = []
    for item, home in homes.items():
        if _identity(item) not in keys:
            key = f"{shown_path(home, base)}#{item.id}"
            repeats[key] += 1
            keys[_identity(item)] = key if repeats[key] == 1 else f"{key}~{repeats[key]}"
            items.append({"key": keys[_identity(item)], **_item_json(item, home, base), **changes.get(item, {})})
    links = [
        {"source": source, "target": target, "basis": link.basis.value, "score": round(link.score, 3)}
        for each in analyses
        for link in each.bundle.links
        if (source := keys.get(_identity(link.source))) and (target := keys.get(_identity(link.target)))
    ]
    bundles = [bundle_json(result, base) for each in analyses if (result := each.result(with_symbols=False)).is_listed]
    removed = [
        {"id": former.id, "kind": former.kind.value, "bundle": shown_path(bundle.path, base), "text": former.text}
        for bundle, history in shown.items()
        for former in history.removed
    ]
    trace = {"schema": SCHEMA, "bundles": bundles, "items": items, "links": links}
    return trace | {"removed": removed} if shown else trace


def _change_json(item: Item, history: History) -> dict[str, Any]:
    former = history.reworded.get(item) or history.renumbered.get(item)
    return {"change": history.change_of(item), "was": former and {"id": former.id, "text": former.text}}


def _identity(item: Item) -> tuple[object, ...]:
    """A borrowed item may be another object for the same definition."""
    return item.span, item.kind, item.id


def _item_json(item: Item, home: str, base: str | None) -> dict[str, Any]:
    return {
        "id": item.id,
        "kind": item.kind.value,
        "bundle": shown_path(home, base),
        "path": shown_path(item.span.path, base),
        "line": item.span.line + 1,
        "text": item.text or item.title,
        "state": item.state.value if item.state else None,
    }
