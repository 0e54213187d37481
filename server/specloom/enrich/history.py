"""Adds what has changed since a commit, which is HEAD unless the user names another."""

from collections import OrderedDict
from collections.abc import Collection, Hashable

from specloom.code.git import GitError, repository_at
from specloom.code.git_snapshot import Snapshot, snapshot
from specloom.enrich.base import Enricher
from specloom.enrich.changes import Comparison
from specloom.enrich.past_project import read_past
from specloom.enrich.versions import Past, full_texts, summarise
from specloom.model.bundle import Bundle
from specloom.model.history import CAN_GO_STALE, History, wording_diff
from specloom.model.items import Note
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.limits import UnreadableError

_KEPT_BUNDLES = 16
_pasts: OrderedDict[Hashable, Past | None] = OrderedDict()


def add_history(bundle: Bundle, project: Project) -> None:
    targets = [each.target for each in bundle.links] + [each.target for each in bundle.citations if each.target]
    watched = {item.span.path for item in targets if item.kind in CAN_GO_STALE}
    if bundle.is_archived or not watched:
        return
    history = history_of(bundle, project, watched)
    bundle.add_fact(history)
    if history.reworded:
        _add_notes(bundle, history)


def history_of(bundle: Bundle, project: Project, watched: Collection[str]) -> History:
    """Empty unless one of the watched files differs from the commit."""
    since = project.options.since
    project.depend_on("git")
    try:
        before = _snapshot(bundle, project)
        changed = frozenset(each.path for each in bundle.documents if not before.equals(each.outline.source))
        past = None if changed.isdisjoint(watched) else _past(bundle, project, before, changed)
    except GitError as error:
        return History(since, unavailable=str(error))
    except UnreadableError as error:
        return History(since, unavailable=f"a document, as of {since}, {error.cause}")
    return Comparison(bundle, past).history(since) if past else History(since)


def _snapshot(bundle: Bundle, project: Project) -> Snapshot:
    since = project.options.since
    if not (repository := repository_at(project.boundary, bundle.path)):
        raise GitError("the project is not in a git repository")
    if not (commit := repository.commit(since)):
        raise GitError("the git repository has no commit yet" if since == "HEAD" else f"git has no revision {since}")
    return snapshot(repository, commit)


def _past(bundle: Bundle, project: Project, before: Snapshot, changed: frozenset[str]) -> Past | None:
    """Read once for each commit, since typing does not change the past."""
    key = (before.commit, bundle.path, *(each.path for each in bundle.documents), repr(bundle.config))
    if key not in _pasts:
        old = read_past(bundle, project, before, changed)
        if old and old.unreadable:
            broken = old.unreadable[0]
            raise GitError(f"{paths.name(broken.path)}, as of {project.options.since}, {broken.cause}")
        _pasts[key] = summarise(old) if old else None
        if len(_pasts) > _KEPT_BUNDLES:
            _pasts.popitem(last=False)
    _pasts.move_to_end(key)
    return _pasts[key]


def _add_notes(bundle: Bundle, history: History) -> None:
    texts = full_texts(bundle)
    reworded = {item: former for item, former in history.reworded.items() if item.kind in CAN_GO_STALE}
    diffs = {item: wording_diff(former.text, texts[item]) for item, former in reworded.items()}
    for item, diff in diffs.items():
        bundle.notes.setdefault(item, []).append(Note(f"Changed since {history.since}", diff, is_diff=True))
    for link in history.stale:
        label = f"{link.target.label} has changed since {history.since}"
        bundle.notes.setdefault(link.source, []).append(Note(label, diffs[link.target], is_diff=True))


ENRICHER = Enricher("stale-link", 60, add_history)
