"""A project in which one bundle's documents are as they once were."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeVar, cast

from specloom.markdown import Outline
from specloom.model import Bundle, Project
from specloom.text import Source, UnreadableError, paths

Reread = Callable[[Project], Bundle]  # Reads the same bundle from another project.
T = TypeVar("T")


class PastTexts(Protocol):
    def has(self, path: str) -> bool: ...

    def source(self, path: str) -> Source | None: ...


class _PastProject:
    """The bundle's own documents come from the commit. Every other question is answered as of today."""

    def __init__(
        self, project: Project, snapshot: PastTexts, changed: frozenset[str], like: Mapping[str, Outline]
    ) -> None:
        self._project = project
        self._snapshot = snapshot
        self._changed = changed
        self._like = like
        self._outlines: dict[str, Outline | None] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._project, name)

    def source(self, path: str) -> Source | None:
        return (self._snapshot if path in self._changed else self._project).source(path)

    def outline(self, path: str) -> Outline | None:
        if path not in self._changed:
            return self._project.outline(path)
        if path not in self._outlines:
            source, like = self.source(path), self._like.get(path)
            is_same = source and like and source.text == like.source.text
            self._outlines[path] = like if is_same else Outline(source, like) if source else None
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

    def follower(self, slot: tuple[str, str], make: object) -> None:
        """Only the documents of the past are wanted, and today's code is not held to them."""

    def _is_new(self, path: str) -> bool:
        return path in self._changed and not self._snapshot.has(path)


def as_of(
    project: Project, snapshot: PastTexts, changed: frozenset[str], like: Mapping[str, Outline] | None = None
) -> Project:
    """`changed` are the bundle's documents that may differ from the commit. Parsing is spared where they are `like`."""
    return cast(Project, _PastProject(project, snapshot, changed, like or {}))
