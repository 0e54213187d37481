"""Specs made of named requirements, and the changes that edit them with deltas."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from specloom.model import Item, Kind
from specloom.text import Source, Span


class Operation(StrEnum):
    ADDED = "ADDED"
    MODIFIED = "MODIFIED"
    REMOVED = "REMOVED"
    RENAMED = "RENAMED"


def folded(name: str) -> str:
    """Equal for names that differ only in case and spacing, which OpenSpec holds to be different."""
    return " ".join(name.lower().split())


class Part(NamedTuple):
    title: str
    span: Span  # Its heading line.
    extent: Span
    text: str
    operation: Operation | None = None


class Scenario(NamedTuple):
    item: Item
    is_empty: bool


@dataclass(frozen=True, eq=False, slots=True)
class Requirement:
    item: Item
    section: Part | None
    body: str
    scenarios: Sequence[Scenario] = ()
    is_labelled: bool = True  # False for a heading without `Requirement:`, which only a main spec counts.

    @property
    def name(self) -> str:
        return self.item.id

    @property
    def span(self) -> Span:
        return self.item.span

    @property
    def operation(self) -> Operation | None:
        return self.section.operation if self.section else None

    @property
    def has_scenario(self) -> bool:
        return not all(scenario.is_empty for scenario in self.scenarios)


class Name(NamedTuple):
    name: str
    span: Span


class Miswritten(NamedTuple):
    """A line that is meant to open a requirement or a scenario, and that OpenSpec does not take for one."""

    kind: Kind
    span: Span
    heading: str  # What it should be.


class Misread(NamedTuple):
    """A line that OpenSpec reads otherwise than a person does."""

    span: Span
    taken_for: str  # A line that means to us what this one means to OpenSpec.
    plain: str | None = None  # How to write it. None for a heading in a comment.


class Rename(NamedTuple):
    old: Name
    new: Name


@dataclass(eq=False)
class SpecFile:
    """A main spec or a delta."""

    source: Source
    title: Span | None = None
    purpose: Part | None = None
    listing: Part | None = None  # `## Requirements`
    delta_sections: list[Part] = field(default_factory=list)
    requirements: list[Requirement] = field(default_factory=list)  # Wherever they stand.
    renames: list[Rename] = field(default_factory=list)
    unpaired: list[tuple[str, Name]] = field(default_factory=list)  # Each with its "FROM" or "TO".
    stray_headings: list[Name] = field(default_factory=list)
    miswritten: list[Miswritten] = field(default_factory=list)
    splitting: list[Name] = field(default_factory=list)  # Headings that, merged, leave a requirement no scenario.
    fenced: Collection[int] = ()
    misread: list[Misread] = field(default_factory=list)
    literal: "SpecFile | None" = None  # As OpenSpec reads it, where any line is misread.

    @property
    def path(self) -> str:
        return self.source.path

    def under(self, *operations: Operation) -> list[Requirement]:
        return [each for each in self.requirements if each.operation in operations]

    def listed(self) -> list[Requirement]:
        """The requirements that count in a main spec."""
        return [each for each in self.requirements if self.listing and each.section is self.listing]

    def in_force(self) -> list[Requirement]:
        """The requirements that have to be stated in full, wherever they stand."""
        return [each for each in self.requirements if each.operation not in (Operation.REMOVED, Operation.RENAMED)]

    def entries(self) -> list[Requirement]:
        """The requirements that count in a delta."""
        return self.under(Operation.ADDED, Operation.MODIFIED, Operation.REMOVED)

    def named(self, name: str) -> Requirement | None:
        return self._by_name.get(name)

    @cached_property
    def _by_name(self) -> dict[str, Requirement]:
        return {each.name: each for each in reversed(self.requirements) if each.is_labelled}

    def block(self, requirement: Requirement) -> list[str]:
        extent = requirement.item.extent
        return [line.rstrip() for line in self.source.lines[extent.line : extent.end_line + 1]]

    def verbatim(self, requirement: Requirement) -> str:
        """The text that OpenSpec compares: all up to the next requirement or section."""
        lines, start = self.source.lines, requirement.span.line
        ends = (
            number
            for number in range(start + 1, len(lines))
            if number in self._starts or (lines[number].startswith("## ") and number not in self.fenced)
        )
        return "\n".join(lines[start : next(ends, len(lines))]).strip()

    @cached_property
    def _starts(self) -> set[int]:
        return {each.span.line for each in self.requirements if each.is_labelled}

    @cached_property
    def mergeable(self) -> dict[str, Requirement]:
        """The requirements of a main spec that a delta can name."""
        return {each.name: each for each in self.listed() if each.is_labelled}

    @cached_property
    def is_malformed(self) -> bool:
        """Whether nothing can be merged into this main spec."""
        return bool(self.delta_sections) or len(self.mergeable) < sum(each.is_labelled for each in self.requirements)

    @cached_property
    def incomplete(self) -> set[Requirement]:
        """What a delta has to replace for this main spec to be valid. A bare heading goes with the one above it."""
        found, holder = set(), None
        for each in self.listed():
            holder = each if each.is_labelled else holder
            if not each.has_scenario or (each.is_labelled and not each.body):
                found.add(holder or each)
        return found

    @cached_property
    def brought_in(self) -> dict[str, Span]:
        """The names that a delta adds, or renames to."""
        return dict([*((each.name, each.span) for each in self.under(Operation.ADDED)), *(e.new for e in self.renames)])


class SpecFiles(NamedTuple):
    """The fact that main specs and changes share, for the rules that apply to both."""

    main: SpecFile | None = None
    deltas: Sequence["Delta"] = ()


@dataclass(frozen=True)
class MainSpec:
    """The fact of a bundle that is one capability's current spec."""

    file: SpecFile


class Rival(NamedTuple):
    """Another open change's delta to the same capability."""

    change: str
    file: SpecFile


@dataclass(frozen=True, eq=False)
class Delta:
    capability: str
    file: SpecFile
    base: SpecFile | None  # The main spec.
    base_problem: str | None = None  # Why it is not known what the main spec holds.
    rivals: Sequence[Rival] = ()

    def former_name(self, name: str) -> str:
        """What a requirement was called before this delta's renames."""
        for old, new in reversed(self.file.renames):
            if new.name == name:
                name = old.name
        return name

    def original(self, name: str) -> Requirement | None:
        """The main spec's version of a requirement, whether or not a rename has been applied there."""
        return (self.base.named(self.former_name(name)) or self.base.named(name)) if self.base else None

    def awaited(self) -> dict[str, Rival]:
        """The names that other open changes bring in."""
        return {name: rival for rival in reversed(self.rivals) for name in rival.file.brought_in}

    def literal(self) -> "Delta | None":
        """As OpenSpec reads it, if that differs."""
        file, base = self.file.literal, self.base and self.base.literal
        return replace(self, file=file or self.file, base=base or self.base) if file or base else None


class Metadata(NamedTuple):
    """A change's `.openspec.yaml`."""

    path: str
    source: Source | None = None
    schema: str | None = None
    skip_specs: Span | None = None  # Where it is set, unless that is to a plain false.
    problem: str | None = None  # Completes the sentence ".openspec.yaml ...".
    retires: bool = False  # `retire_capabilities`


class NumberedTask(NamedTuple):
    item: Item
    group: str  # The number of its `## 2. Title`.


@dataclass(eq=False)
class Change:
    """The fact of a bundle that is a proposed change."""

    anchor: Span  # Where a finding about the whole change goes.
    metadata: Metadata
    deltas: list[Delta] = field(default_factory=list)
    spec_files: list[str] = field(default_factory=list)  # Every file under its `specs/`.
    misplaced: list[Span] = field(default_factory=list)  # Deltas in files that are never merged.
    wrapped: list[str] = field(default_factory=list)  # The changes inside a folder that is none itself.
    is_in_archive: bool = False  # The archive has the folder that it would be moved to.
    remains_of: str | None = None  # The archived change that has this one's name, and took its proposal along.
    proposal: Source | None = None
    why: Part | None = None
    what_changes: Part | None = None
    numbered_tasks: list[NumberedTask] = field(default_factory=list)
    plain_steps: list[Span] = field(default_factory=list)  # The list items of a task file that has no checkbox.


@dataclass(frozen=True)
class ArchivedChange:
    """The fact of a change that was merged."""


@dataclass(frozen=True)
class BrokenSettings:
    """The fact of a project whose `config.yaml` cannot be used."""

    span: Span
    message: str
