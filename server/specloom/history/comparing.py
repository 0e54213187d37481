"""Adds what has changed since a commit, which is HEAD unless the user names another."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, cast

from specloom.git.branch import base_of
from specloom.git.repository import GitError, Repository, repository_at
from specloom.git.snapshot import Snapshot
from specloom.history.changes import Comparison, Past, full_texts, summarise
from specloom.markdown import Outline
from specloom.model import Bundle, Note, Project, Role, Stage
from specloom.model.history import CAN_GO_STALE, History, wording_diff
from specloom.text import Source, UnreadableError, paths

Reread = Callable[[Project], Bundle]  # Reads the same bundle from another project.
_KEPT_BUNDLES = 16
_KEPT_COMMITS = 4
T = TypeVar("T")


def add_history(bundle: Bundle, project: Project, read: Reread) -> None:
    targets = [each.target for each in bundle.links] + [each.target for each in bundle.citations if each.target]
    watched = {item.span.path for item in targets if item.kind in CAN_GO_STALE}
    if bundle.is_archived or not watched:
        return
    history = history_of(bundle, project, watched, read)
    bundle.add_fact(history)
    if history.reworded:
        _add_notes(bundle, history)


def reopen_if_revised(bundle: Bundle, project: Project) -> None:
    """Its ticks were for the requirements as they stood. Where git cannot tell, they are taken at their word."""
    if bundle.stage is not Stage.DONE or bundle.is_archived or not bundle.tasks:
        return
    project.depend_on("git")
    with suppress(GitError):
        before = _snapshot(bundle, project)
        stated = (each.outline.source for each in bundle.documents if each.role is Role.REQUIREMENTS)
        if any(before.has(source.path) and not before.equals(source) for source in stated):
            bundle.stage = Stage.BUILDING


def history_of(bundle: Bundle, project: Project, watched: Collection[str], read: Reread) -> History:
    """Empty unless one of the watched files differs from the commit."""
    since = project.options.since
    project.depend_on("git")
    try:
        before = _snapshot(bundle, project)
        changed = frozenset(each.path for each in bundle.documents if not before.equals(each.outline.source))
        past = None if changed.isdisjoint(watched) else _past(bundle, project, before, changed, read)
    except GitError as error:
        return History(since, unavailable=str(error))
    except UnreadableError as error:
        return History(since, unavailable=f"a document, as of {since}, {error.cause}")
    return replace(Comparison(bundle, past).history(since) if past else History(since), is_edited=bool(changed))


def _snapshot(bundle: Bundle, project: Project) -> Snapshot:
    since = project.options.since
    if not (repository := repository_at(project.boundary, bundle.path)):
        raise GitError("the project is not in a git repository")
    if not (commit := base_of(repository, since)):
        raise GitError("the git repository has no commit yet" if since == "HEAD" else f"git has no revision {since}")
    return snapshot_at(repository, commit, project)


def snapshot_at(repository: Repository, commit: str, project: Project) -> Snapshot:
    return project.remembered("snapshot", (repository, commit), partial(Snapshot, repository, commit), _KEPT_COMMITS)


def _past(bundle: Bundle, project: Project, before: Snapshot, changed: frozenset[str], read: Reread) -> Past:
    """Read once for each commit, since typing does not change the past."""

    def compute() -> Past:
        old = read(as_of(project, before, changed))
        for broken in old.unreadable:
            raise GitError(f"{paths.name(broken.path)}, as of {project.options.since}, {broken.cause}")
        return summarise(old)

    key = (before.commit, bundle.path, *(each.path for each in bundle.documents), repr(bundle.config))
    return project.remembered("past", key, compute, _KEPT_BUNDLES)


def _add_notes(bundle: Bundle, history: History) -> None:
    texts = full_texts(bundle)
    reworded = {item: former for item, former in history.reworded.items() if item.kind in CAN_GO_STALE}
    diffs = {item: wording_diff(former.text, texts[item]) for item, former in reworded.items()}
    for item, diff in diffs.items():
        bundle.notes.setdefault(item, []).append(Note(f"Changed since {history.since}", diff, is_diff=True))
    for link in history.stale:
        label = f"{link.target.label} has changed since {history.since}"
        bundle.notes.setdefault(link.source, []).append(Note(label, diffs[link.target], is_diff=True))


class _PastProject:
    """The bundle's own documents come from the commit. Every other question is answered as of today."""

    def __init__(self, project: Project, snapshot: Snapshot, changed: frozenset[str]) -> None:
        self._project = project
        self._snapshot = snapshot
        self._changed = changed
        self._outlines: dict[str, Outline | None] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._project, name)

    def source(self, path: str) -> Source | None:
        return (self._snapshot if path in self._changed else self._project).source(path)

    def outline(self, path: str) -> Outline | None:
        if path not in self._changed:
            return self._project.outline(path)
        if path not in self._outlines:
            self._outlines[path] = Outline(source) if (source := self.source(path)) else None
        return self._outlines[path]

    def text(self, path: str) -> str | None:
        return self.derived(path, lambda source: source.text) if path in self._changed else self._project.text(path)

    def derived(self, path: str, compute: Callable[[Source], T]) -> T | None:
        if path not in self._changed:
            return self._project.derived(path, compute)
        try:
            return compute(source) if (source := self.source(path)) else None
        except UnreadableError:
            return None

    def exists(self, path: str) -> bool:
        return self._snapshot.has(path) if path in self._changed else self._project.exists(path)

    def children(self, folder: str) -> Sequence[str]:
        """Without the new documents, so that a new `prd.v2.md` is compared with the `prd.md` that it replaces."""
        return [name for name in self._project.children(folder) if not self._is_new(paths.join(folder, name))]

    def files_under(self, folder: str) -> Sequence[str]:
        return [path for path in self._project.files_under(folder) if not self._is_new(path)]

    def _is_new(self, path: str) -> bool:
        return path in self._changed and not self._snapshot.has(path)


def as_of(project: Project, snapshot: Snapshot, changed: frozenset[str]) -> Project:
    """`changed` are the bundle's documents that differ from the commit."""
    return cast(Project, _PastProject(project, snapshot, changed))
