"""What resolvers know of a project: its files, and the few of them that steer imports."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

from specloom.code.classify import Role, role_of
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.languages import language_of
from specloom.code.manifests import read_manifest

Target = tuple[Origin, str]


class Resolver(Protocol):
    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterable[Target]: ...


class Layout:
    """Remembers what it was asked, so that resolved imports can be kept until an answer changes."""

    def __init__(
        self, root: str, files: Sequence[str], text: Callable[[str], str | None], source: Callable[[str], SourceFile]
    ) -> None:
        self.root = root
        self._listing = files
        self._text, self._source = text, source
        self._texts: dict[str, str | None] = {}
        self._declares: dict[str, tuple[tuple[str, str], ...]] = {}
        self.files = frozenset(files)
        self.by_role: dict[Role, list[str]] = defaultdict(list)
        for path in sorted(files):
            self.by_role[role_of(path[len(root) :].lstrip("/"))].append(path)

    def revalidate(
        self, files: Sequence[str], text: Callable[[str], str | None], source: Callable[[str], SourceFile]
    ) -> bool:
        """Switches to a newer view of the project, and tells whether every answer given so far still holds."""
        self._text, self._source = text, source
        return (
            files == self._listing
            and all(text(path) == seen for path, seen in self._texts.items())
            and all(source(path).declares == seen for path, seen in self._declares.items())
        )

    @cached_property
    def folders(self) -> frozenset[str]:
        parents = {posixpath.dirname(path) for path in self.files}
        return frozenset(folder for parent in parents for folder in self.upwards(parent))

    @cached_property
    def sources(self) -> list[str]:
        """The source files that the project wrote, tests aside."""
        return [path for path in self.by_role[Role.PRODUCT] if language_of(path)]

    def named(self, *names: str) -> list[str]:
        endings = tuple(f"/{name}" for name in names)
        return [path for path in self.by_role[Role.PRODUCT] if path.endswith(endings)]

    def upwards(self, folder: str) -> Iterator[str]:
        """A folder and those above it, as far as the root."""
        while len(folder) > len(self.root):
            yield folder
            folder = posixpath.dirname(folder)
        yield self.root

    def text(self, path: str) -> str | None:
        if path not in self.files:
            return None
        if path not in self._texts:
            self._texts[path] = self._text(path)
        return self._texts[path]

    def required(self, manifests: Iterable[str]) -> set[str]:
        return {found.name for path in manifests for found in read_manifest(path, self.text(path) or "")}

    def declares(self, path: str) -> tuple[tuple[str, str], ...]:
        self._declares[path] = self._source(path).declares
        return self._declares[path]


def join(folder: str, *parts: str) -> str:
    return posixpath.normpath(posixpath.join(folder, *parts))
