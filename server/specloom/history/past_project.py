"""Lets a reader read a bundle as it was in an earlier commit."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

from specloom.git.snapshot import Snapshot
from specloom.markdown.outline import Outline
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.limits import UnreadableError
from specloom.text.source import Source

T = TypeVar("T")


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
