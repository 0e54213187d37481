"""The facts of a loop plan: its tasks, the state beside it, and who runs what in which order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from typing import NamedTuple

from specloom.markdown import Field, Outline, Section, Table
from specloom.model import Item, Task
from specloom.text import Span

MAIN_SESSION = "main session"


class Rigor(StrEnum):
    MINIMAL = "minimal"
    TDD_ONLY = "tdd-only"
    FULL = "full"


class Part(Enum):
    """The sections and subsections that the rules know."""

    STATEMENT = "Task statement"
    GOAL = "Goal & success criteria"
    CANDIDATES = "Refactoring candidates"
    CLARIFICATIONS = "Clarifications"
    RESEARCH = "Research findings"
    PLAN = "Plan"
    ARCHITECTURE = "Architecture & clean-code design"
    TEST_PLAN = "Test plan"
    TEST_INVENTORY = "Test file inventory"
    ORCHESTRATION = "Orchestration design"
    PIPELINE = "Pipeline DAG"
    WORKTREES = "Worktree strategy"
    MISSING_TOOLING = "Missing tooling"
    REPORT = "Drift check"


class Label(StrEnum):
    TEST_FILES = "Test files"
    ASSERTIONS = "Test assertions"
    BEHAVIORS = "Test behaviors"
    TDD = "TDD"
    CROSS_VENDOR = "Cross-vendor validation"


@dataclass(eq=False)
class PlanTask(Task):
    """Its lines are its section, and its row in a task table."""

    test_files: Sequence[Field] = ()
    opt_out: Field | None = None  # The reason after `TDD: skipped`, which may be empty.
    adrs: list[Field] = field(default_factory=list)  # Each as `ADR-0004`, however it is written.


@dataclass(eq=False)
class Adr:
    id: str
    item: Item
    titles: list[str]  # From its file, the table, the state and its slug.
    status: str
    in_table: bool
    created: Span | None  # Its entry in `adrs_created`, unless that is skipped.


class Agent(NamedTuple):
    name: str
    span: Span
    tools: tuple[str, ...]
    model: str
    description: str


@dataclass(eq=False)
class Assignment:
    """A row of the Task → agent table."""

    span: Span
    title: str
    task: PlanTask | None
    agents: list[Field]
    stack: str
    notes: Field | None  # None when the table has no such column.
    is_isolated: bool


@dataclass
class Pipeline:
    """The order of the tasks. A set of tasks is a bit mask of their positions, so that large plans stay fast."""

    ordered_with: Mapping[PlanTask, int] = field(default_factory=dict)  # Those that reach it, or that it reaches.
    stated_parallel: Mapping[PlanTask, int] = field(default_factory=dict)
    placed: int = 0  # Those whose place is given, so that two of them with no order are parallel.
    isolated: int = 0  # Those that Worktree strategy marks.
    drawings: Sequence[range] = ()  # Their lines.
    unreadable: Field | None = None  # A drawing that cannot be read, and why.


class Candidate(NamedTuple):
    span: Span
    location: str
    path: str
    risk: str
    suggestion: str
    scope: str  # Of the characterization tests that it suggests.


class Choice(Enum):
    PREREQUISITE = "Address-as-prereq"
    AFTER = "Address-after"
    DEBT = "Document-as-tech-debt"


@dataclass(eq=False)
class RefactoringRow:
    span: Span
    location: str
    path: str
    candidate: Candidate | None
    risk: str
    decision: str
    choice: Choice | None
    test_plan: str
    adr: Field | None


@dataclass(frozen=True)
class PlanState:
    """What the rules read of `<slug>.state.json`."""

    rigor: Rigor | None = None
    unknown_rigor: Field | None = None
    goal: str = ""
    truths: Sequence[Field] | None = None  # None when `must_haves` is null.
    phase: str = ""


@dataclass(eq=False)
class LoopPlan:
    outline: Outline  # With its Drift check section blanked.
    title: Span
    sections: Mapping[Part, Sequence[Section]]
    state_path: str
    state: PlanState | None = None
    why_no_state: str = ""
    overrides: Sequence[tuple[str, object]] = ()  # Each one's reason and findings.
    agents: Mapping[str, Agent] | None = None
    why_no_agents: str = ""
    why_no_root: str = ""
    is_free_form: bool = False  # An edition with no fixed headings or fields.
    is_draft: bool = False  # It has no tasks yet, and nobody has asked for a verdict.
    tasks: list[PlanTask] = field(default_factory=list)
    clarifications: list[Item] = field(default_factory=list)
    research: list[Item] = field(default_factory=list)
    maybe_cited: set[Item] = field(default_factory=set)  # A citation fits these too, as their numbers restart.
    cited_truths: set[int] = field(default_factory=set)  # The must-haves that tasks name by number, from 1.
    adrs: dict[str, Adr] = field(default_factory=dict)
    adr_table: Table | None = None
    assignments: list[Assignment] = field(default_factory=list)
    agent_table: Table | None = None
    pipeline: Pipeline = field(default_factory=Pipeline)
    test_inventory: list[Field] = field(default_factory=list)
    candidates: list[Candidate] = field(default_factory=list)
    refactorings: list[RefactoringRow] = field(default_factory=list)
    refactoring_table: Table | None = None

    @property
    def rigor(self) -> Rigor:
        return (self.state and self.state.rigor) or Rigor.TDD_ONLY

    def reaches(self, tier: Rigor) -> bool:
        return list(Rigor).index(self.rigor) >= list(Rigor).index(tier)

    def written(self, part: Part) -> Section | None:
        return next((section for section in self.sections.get(part, ()) if section.is_written), None)

    def is_in(self, line: int, *parts: Part) -> bool:
        return any(line in section.lines for part in parts for section in self.sections.get(part, ()))

    def place(self, *parts: Part) -> Span:
        """The heading of the first of these parts that the plan has, or else its title."""
        return next((section.heading for part in parts for section in self.sections.get(part, ())), self.title)
