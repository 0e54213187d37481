"""What one source file says, and where its imports lead."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple


class Place(NamedTuple):
    """A range in a file. Lines start at 0 and columns count code points."""

    line: int
    column: int
    end_line: int
    end_column: int


@dataclass(frozen=True, slots=True)
class Import:
    module: str
    """As written: `..store`, `./index.js`, `crate::a::B`, `java.util.*`."""
    place: Place
    names: tuple[str, ...] = ()
    """The names taken from the module."""
    scope: str = ""
    """The inline Rust module or the C# namespace that holds the import."""
    inline: bool = False
    """A qualified name in the code, which counts only if it names something known."""
    test_only: bool = False
    type_only: bool = False
    """Nothing of it is left at run time: `import type`, or an import under `if TYPE_CHECKING`."""


@dataclass(frozen=True, slots=True)
class Definition:
    name: str
    kind: str
    """`class`, `interface`, `enum`, `type`, `function`, `method`, `variable` or `module`."""
    place: Place
    exported: bool
    abstract: bool = False
    """An interface, trait, protocol or abstract class: something a test can stand in for."""


@lru_cache(maxsize=1)
def _line_breaks(text: str) -> list[int]:
    return [match.start() for match in re.finditer("\n", text)]


@dataclass(frozen=True, slots=True)
class Snippet:
    """A comment with its markers, or a test's name. The text is exactly what stands at the place."""

    text: str
    place: Place

    def place_of(self, start: int, end: int) -> Place:
        """The place of `text[start:end]`, which must lie on one line."""
        offsets = _line_breaks(self.text)
        breaks = bisect_left(offsets, start)
        column = start - offsets[breaks - 1] - 1 if breaks else self.place.column + start
        return Place(self.place.line + breaks, column, self.place.line + breaks, column + end - start)


@dataclass(frozen=True, slots=True)
class SourceFile:
    imports: tuple[Import, ...] = ()
    definitions: tuple[Definition, ...] = ()
    comments: tuple[Snippet, ...] = ()
    """Python docstrings are among them."""
    tests: tuple[Snippet, ...] = ()
    declares: tuple[tuple[str, str], ...] = ()
    """Java and C#: the namespace and name of each top-level type. TypeScript: each `declare module`."""
    mentions: frozenset[str] = frozenset()
    """Java and C#: the capitalised names used, which tell what an import of a whole namespace is for.
    Rust: the modules and aliases that the file introduces."""
    lines: int = 0
    generated: bool = False
    unread: str = ""
    """Why the imports were not read, if they were not."""


class Origin(StrEnum):
    PROJECT = "project"
    STANDARD = "standard"
    THIRD_PARTY = "third-party"
    UNRESOLVED = "unresolved"


@dataclass(frozen=True, slots=True)
class Dependency:
    """One thing that an import leads to."""

    statement: Import
    origin: Origin
    target: str
    """The absolute path of a project file or folder; otherwise the package's name."""
