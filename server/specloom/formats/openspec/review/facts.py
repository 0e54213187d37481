"""What the review of a change's task plan needs to know."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from specloom.formats.openspec.facts import BrokenSettings
from specloom.markdown import Field
from specloom.model import Item, State, Tag, Task
from specloom.text import Span
from specloom.text.words import percent


@dataclass(frozen=True)
class Switches:
    """The review's keys under `rules:` in `config.yaml`."""

    block_inconsistency: bool = True
    report_coverage: bool = True
    max_markers: int = 3
    tdd: bool = False
    traceability: bool = False
    parallel_markers: bool = False
    sub_artifacts: bool = False
    enforce_constitution: bool = True
    constitution_path: str = "openspec/memory/constitution.md"
    block_checklist: bool = True


class Pipeline(StrEnum):
    FULL = "full"
    ACCELERATED = "accelerated"


def tag_text(owner: str, name: str) -> str:
    """A tag stands in backticks, so it can hold none."""
    return f"{owner}/{name.replace('`', '')}"


class SpecTag(NamedTuple):
    span: Span  # All of it, without backticks.
    written: str
    target: Item | None
    correction: str | None = None  # The exact tag, where the target was found only by similarity.
    is_dangling: bool = False  # It has the form of a tag, and names nothing.


@dataclass(eq=False, kw_only=True)
class PlannedTask(Task):
    """Its fields go by lower-case label: "spec", "verification", "run", "expected", "story", "files" ..."""

    wording: str  # Its text with that of its plain sub-bullets, without tags and verification.
    last_line: int  # Of its own text and fields, before any subtask.
    tags: Sequence[SpecTag] = ()


class ChecklistItem(NamedTuple):
    span: Span
    text: str
    state: State


@dataclass(eq=False)
class PlanReview:
    """The fact of a change that is held to the review."""

    anchor: Span
    switches: Switches
    pipeline: Pipeline
    broken_settings: BrokenSettings | None = None
    is_gate: bool = False  # A verdict was asked for, so the plan is meant to be finished.
    tasks: list[PlannedTask] = field(default_factory=list)
    requirements: dict[Item, str] = field(default_factory=dict)  # Those of the deltas, with their capability.
    removed: set[Item] = field(default_factory=set)
    criteria: list[Item] = field(default_factory=list)  # The proposal's success criteria.
    deferred: list[Field] = field(default_factory=list)
    risks_text: str = ""
    principles: list[Item] = field(default_factory=list)
    constitution_problem: str | None = None
    checklist: list[ChecklistItem] = field(default_factory=list)

    @property
    def has_tags(self) -> bool:
        return any(task.tags for task in self.tasks)

    def tag_of(self, requirement: Item) -> str:
        return tag_text(self.requirements[requirement], requirement.id)

    def tagged(self) -> set[Item]:
        """What the tags name. Naming a scenario names its requirement, and a stub's tag does not count."""
        written = (task for task in self.tasks if Tag.STUB not in task.item.tags)
        return {tag.target.parent or tag.target for task in written for tag in task.tags if tag.target}

    def coverage(self) -> tuple[int, int]:
        """How many requirements of the deltas a tag names, and how many there are."""
        return len(self.tagged().intersection(self.requirements)), len(self.requirements)

    def percent_covered(self) -> int | None:
        covered, total = self.coverage()
        return percent(covered / total) if total else None


class Freshness(StrEnum):
    """Each value completes the sentence "tasks.md ..."."""

    SAME = "is unchanged"
    TICKED = "differs only in ticked boxes, which is progress"
    EDITED = "has been edited since"
    GONE = "no longer exists"
    NEW = "was not part of the review"


class ReviewedFile(NamedTuple):
    span: Span  # Where the review lists it.
    path: str
    freshness: Freshness

    @property
    def is_stale(self) -> bool:
        return self.freshness not in (Freshness.SAME, Freshness.TICKED)


@dataclass(frozen=True)
class SavedReview:
    """The fact of a change that has a `plan-review.md`."""

    span: Span  # Its status, or what is wrong with it.
    problem: str | None = None  # Completes the sentence "plan-review.md ...".
    is_approved: bool = False
    files: Sequence[ReviewedFile] = ()
    overrides: Sequence[tuple[str, object]] = ()  # Each reason, with the findings as they were logged.
