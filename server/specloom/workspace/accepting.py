"""Records that stale links were looked at."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from specloom.history.editions import full_texts, spelling_key
from specloom.history.reviewed import Record, folder_of, read_reviews, superseded
from specloom.model import Analysis, Bundle, UserError
from specloom.model.history import History, StaleComments
from specloom.text import Source, place_label, place_name
from specloom.text.disk import Revised
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save


class Doubt(NamedTuple):
    """One item, line or comment that is to be held against one wording."""

    id: str
    wording: str
    was: str
    label: str  # Of what cites it.
    text: str
    names: frozenset[str]  # The IDs that choose it.
    has_moved: bool = False  # Its item has another ID, and a fix follows it there.


class Accepted(NamedTuple):
    bundle: str
    id: str
    checked: list[str]
    file: str


def doubts_of(bundle: Bundle) -> Iterator[Doubt]:
    texts, history = full_texts(bundle), bundle.fact(History) or History("")
    for stale in history.stale:
        source, target = stale.link.source, stale.link.target
        yield Doubt(target.id, texts[target], stale.was.text, source.label, texts[source], _keys(target.id, source.id))
    for shift in history.shifts:
        holder, span = shift.citation.source, shift.citation.span
        label = holder.label if holder else place_name(span)
        targets = [each.target for each, _, _ in shift.moves if each.target]
        names = _keys(*(each.id for each in (*targets, holder) if each))
        yield from (Doubt(each.id, texts[each], "", label, shift.holder, names, bool(shift.now)) for each in targets)
    for comment in (bundle.fact(StaleComments) or StaleComments(())).found:
        meant, label = comment.meant, place_label(comment.span, bundle.root)
        yield Doubt(meant.id, meant.text, "", label, comment.line, _keys(meant.id), comment.has_moved)


def chosen(bundle: Bundle, ids: Collection[str]) -> list[Doubt]:
    """A citation whose item has moved is wrong, and accepting it loses the fix. Only an ID of its own chooses it."""
    doubts = list(doubts_of(bundle))
    keys = _keys(*ids)
    unclaimed = keys.difference(*(each.names for each in doubts if not each.has_moved))
    return [each for each in doubts if (each.names & unclaimed if each.has_moved else each.names & keys or not ids)]


def accept(workspace: Workspace, analysis: Analysis, doubts: Collection[Doubt]) -> list[Accepted]:
    bundle = analysis.bundle
    view = workspace.view(bundle.path)
    folder, standing = folder_of(bundle.path, view), full_texts(bundle).values()
    by_wording: dict[tuple[str, str], list[Doubt]] = defaultdict(list)
    for each in doubts:
        by_wording[each.id, each.wording].append(each)
    accepted = []
    for (id_, wording), own in by_wording.items():
        record = Record(id_, wording, tuple(each.text for each in own))
        older = list(superseded(read_reviews(bundle.path, view), record, [each.was for each in own], standing))
        _write(workspace, source := record.source(folder))
        for path, rest in older:
            if rest.checked:
                _write(workspace, rest.source(folder))
            if path != source.path:
                _remove(workspace, path)
        accepted.append(Accepted(bundle.path, id_, list(dict.fromkeys(each.label for each in own)), source.path))
    return accepted


def _write(workspace: Workspace, source: Source) -> None:
    if not workspace.view(source.path).exists(source.path):
        save(workspace, Revised(None, source))
    elif not (held := workspace.read(source.path)) or held.lines != source.lines:
        raise UserError(f"Did not write {source.path}: it holds something else. Remove it, or upgrade specloom.")


def _remove(workspace: Workspace, path: str) -> None:
    try:
        os.remove(path)
    except OSError as error:
        raise UserError(f"Could not remove the older record {path}: {error.strerror}. Remove it by hand.") from error
    workspace.changed_on_disk([path])


def _keys(*ids: str) -> frozenset[str]:
    return frozenset(map(spelling_key, ids))
