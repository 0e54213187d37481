"""What resolvers know of a project: its files, and the few of them that steer imports."""

import posixpath
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Protocol

from specloom.code.classify import Role, role_in
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.languages import language_of
from specloom.code.manifests import read_manifest

Target = tuple[Origin, str]
Declared = tuple[tuple[str, str], ...]


class Resolver(Protocol):
    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterable[Target]: ...


class Layout:
    """Remembers what it was asked, so that resolved imports can be kept until an answer changes."""

    def __init__(
        self, root: str, files: Sequence[str], text: Callable[[str], str | None], declared: Callable[[str], Declared]
    ) -> None:
        self.root = root
        self.read_through(text, declared)
        self._texts: dict[str, str | None] = {}
        self._declares: dict[str, Declared] = {}
        self.files = frozenset(files)
        self.in_order = sorted(files)
        self.by_role: dict[Role, list[str]] = defaultdict(list)
        for path in self.in_order:
            self.by_role[role_in(root, path)].append(path)

    def read_through(self, text: Callable[[str], str | None], declared: Callable[[str], Declared]) -> None:
        self._text, self._declared = text, declared

    def has_read(self, path: str) -> bool:
        return path in self._texts or path in self._declares

    def holds(self, path: str) -> bool:
        """Whether the answers given about a file are still right."""
        has_same_text = path not in self._texts or self._text(path) == self._texts[path]
        return has_same_text and (path not in self._declares or self._declared(path) == self._declares[path])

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

    def declares(self, path: str) -> Declared:
        self._declares[path] = self._declared(path)
        return self._declares[path]


def starting_with(prefix: str, files: Sequence[str]) -> Sequence[str]:
    """Of sorted paths."""
    return files[bisect_left(files, prefix) : bisect_left(files, prefix + "\U0010ffff")]
