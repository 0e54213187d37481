"""Places and imports in the code, in the terms of the document that it is held to."""

from typing import NamedTuple

from specloom.code.languages import language_of
from specloom.text import Span

TELL_TYPES = ("javascript", "python")  # The families in which an import shows whether it is of types alone.


class Spot(NamedTuple):
    """Where a file lies, in the document's terms."""

    component: str | None  # The innermost component that holds it.
    names: frozenset[str]  # Every name that holds it.
    parts: frozenset[tuple[str, str]] = frozenset()  # Names whose children are kept apart, each with the child here.

    def crossed(self, other: "Spot") -> frozenset[str]:
        """The names that have this in one child, and the other in another."""
        others = dict(other.parts)
        return frozenset(name for name, part in dict(self.parts).items() if others.get(name, part) != part)


NOWHERE = Spot(None, frozenset())


class Use(NamedTuple):
    """An import that leaves its component."""

    span: Span
    written: str
    source: Spot
    target: Spot | None  # None for a package.
    path: str  # The file or folder imported, or the package's name.
    names: tuple[str, ...] = ()
    is_standard: bool = False
    may_be_types: bool = False  # It is of types only, or the language does not tell.
    is_own_index: bool = False  # Of the index file of a folder that holds the importer.
    is_from_tooling: bool = False  # The importer configures a tool, as `vite.config.ts` does.
    crossed: frozenset[str] = frozenset()  # The names from one of whose children it reaches into another.

    @property
    def is_third_party(self) -> bool:
        return self.target is None and not self.is_standard


def tells_types(path: str) -> bool:
    language = language_of(path)
    return language is not None and language.family in TELL_TYPES


class Symbol(NamedTuple):
    name: str
    kind: str
    span: Span
    exported: bool
    abstract: bool
