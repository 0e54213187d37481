"""The `CodeMap`: what the code does, in the terms of the document that it is held to."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from specloom.boundaries.facts import Architecture, LayoutEntry, Topic
from specloom.code.languages import Language, language_of
from specloom.markdown import Field
from specloom.model import Item
from specloom.text import Span


class Spot(NamedTuple):
    """Where a file lies, in the document's terms."""

    component: str | None  # The innermost component that holds it.
    names: frozenset[str]  # Every name that holds it.
    parts: frozenset[tuple[str, str]] = frozenset()  # Names whose children are kept apart, each with the child here.


class Use(NamedTuple):
    """An import that leaves its component."""

    span: Span
    written: str
    source: Spot
    target: Spot | None  # None for a package.
    path: str  # The file or folder imported, or the package's name.
    names: tuple[str, ...] = ()
    is_standard: bool = False
    type_only: bool = False

    @property
    def is_third_party(self) -> bool:
        return self.target is None and not self.is_standard


class Symbol(NamedTuple):
    name: str
    kind: str
    span: Span
    exported: bool
    abstract: bool


@dataclass(frozen=True, eq=False, slots=True)
class Module:
    """One source file."""

    path: str
    spot: Spot
    lines: int
    uses: tuple[Use, ...]
    symbols: tuple[Symbol, ...]
    imported_names: frozenset[str]
    debts: tuple[Field, ...]  # TODO, FIXME and HACK comments.
    disabled_code: tuple[Field, ...]
    unresolved: tuple[Field, ...]  # Imports that lead nowhere that we can find.
    unread: str  # Why its imports are unknown, if they are.


@dataclass(eq=False)
class CodeMap:
    root: str
    home: str  # The part of the project that the document is about.
    places: Mapping[str, tuple[str, ...]]  # The folders and files that each name stands for; empty if none.
    modules: Sequence[Module]
    undocumented: Mapping[str, Sequence[Module]] = field(default_factory=dict)  # By folder or lone file.
    absent: Sequence[LayoutEntry] = ()
    packages: frozenset[str] = frozenset()  # What the manifests require.
    development: frozenset[str] = frozenset()  # Those of them that only development needs.
    tested: frozenset[str] = frozenset()  # The subjects of claims that test code mentions.
    on_request: bool = False  # The user asked for a verdict, so nothing is held back.

    @cached_property
    def placed(self) -> list[Module]:
        """The modules that lie in something that the document names."""
        return [module for module in self.modules if module.spot.names]

    @cached_property
    def uses(self) -> list[Use]:
        return [use for module in self.modules for use in module.uses]

    @cached_property
    def edges(self) -> dict[tuple[str, str], list[Use]]:
        """The actual dependencies between components. A component and one nested in it have none."""
        edges = defaultdict(list)
        for use in self.uses:
            source, target = use.source.component, use.target and use.target.component
            if source and target and use.target and source not in use.target.names and target not in use.source.names:
                edges[source, target].append(use)
        return dict(edges)

    @cached_property
    def package_uses(self) -> list[Use]:
        """One import for each way in which a package is imported."""
        return list({(use.path, use.written, use.names): use for use in self.uses if use.target is None}.values())

    @cached_property
    def with_gaps(self) -> list[Module]:
        """The modules of which some imports, or all, are unknown."""
        return [module for module in self.modules if module.unread or module.unresolved]

    def languages_in(self, name: str) -> set[Language]:
        return {language for module in self.within(name) if (language := language_of(module.path))}

    def within(self, name: str) -> list[Module]:
        return self._by_name.get(name, [])

    @cached_property
    def _by_name(self) -> dict[str, list[Module]]:
        found = defaultdict(list)
        for module in self.modules:
            for name in module.spot.names:
                found[name].append(module)
        return found


@dataclass(frozen=True)
class Implementation:
    """A design, and the code that is held to it."""

    architecture: Architecture | None  # None for a project that is not software.
    root: str
    files: Sequence[str]
    decisions: Mapping[Item, Sequence[str]]  # Those that the code should show by now, with any files traced to each.

    @property
    def sections(self) -> Mapping[Topic, Span]:
        return self.architecture.sections if self.architecture else {}
