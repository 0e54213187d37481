"""The fact of a feature that is built from micro specs, and audited one group of them at a time."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from specloom.markdown import Field
from specloom.model import Citation, Intent, Item, PathMention, State, Task
from specloom.text import Span, paths

REPORT_VERSION = 1
FINDING_FIELDS = (
    "Severity",
    "Conviction",
    "File",
    "Requirement",
    "Classification",
    "Description",
    "Reasoning Trace",
    "Suggested Fix",
    "Status",
)
NO_REQUIREMENT = "general quality"


class Mode(StrEnum):
    GREENFIELD = "greenfield"
    BROWNFIELD = "brownfield"  # Only the files in File Operations tables are examined.
    LOWFIELD = "lowfield"  # Not software, so imports and dependencies mean nothing.


class Action(StrEnum):
    CREATE = "Create"
    MODIFY = "Modify"
    DELETE = "Delete"


class Status(StrEnum):
    OPEN = "Open"
    FIXED = "Fixed"
    NEW_SPEC = "New Spec"
    DESIGN_INPUT = "Design Input"


@dataclass(frozen=True, slots=True, kw_only=True)
class Operation(PathMention):
    """One path in a File Operations table. Its intent is `MENTION` where the cell names no action."""

    action_cell: Field
    target: str = ""  # Absolute. It may be a folder or a pattern.
    files: tuple[str, ...] = ()  # The files that it stands for.
    unknown: str = ""  # Why its presence cannot be told, if it cannot.

    @property
    def action(self) -> Action | None:
        return {Intent.CREATE: Action.CREATE, Intent.MODIFY: Action.MODIFY, Intent.REMOVE: Action.DELETE}.get(
            self.intent
        )

    def covers(self, path: str) -> bool:
        """Whether it names a file, which need not exist, by its path, its folder or a pattern."""
        if "*" not in self.target:
            return paths.is_within(path, self.target)
        return fnmatchcase(path, self.target.replace("[", "[[]").replace("**/", "*"))


@dataclass(eq=False, kw_only=True)
class MicroSpec(Task):
    """A task that is a whole file. Its fields are `id`, `group`, `status` and `requirements`."""

    group: int | None  # Its own, or failing that the plan's.
    claims: Sequence[Item]  # The requirements that it says it builds.
    paths: Sequence[Operation] = ()

    @property
    def id(self) -> str:
        return self.item.id

    @property
    def path(self) -> str:
        return self.item.span.path

    @property
    def is_implemented(self) -> bool:
        return self.item.state is State.DONE

    @cached_property
    def by_action(self) -> dict[Action, list[Operation]]:
        return {action: [each for each in self.paths if each.action is action] for action in Action}

    @property
    def status(self) -> str:
        return self.fields["status"].value if "status" in self.fields else "not stated"


class PlanRow(NamedTuple):
    name: Field
    group: int | None
    group_cell: Field | None
    citations: Sequence[Citation] = ()
    spec: MicroSpec | None = None


class Ban(NamedTuple):
    """An entry under Forbidden Dependencies."""

    name: str  # Empty for one that describes packages and names none, such as "Any ORM".
    span: Span
    text: str
    entry: Span  # The whole bullet or row, which may ban several.


class BannedUse(NamedTuple):
    ban: Ban
    span: Span
    written: str
    in_manifest: bool
    exact: bool


class Name(NamedTuple):
    """A path or symbol that a design decision names."""

    written: str
    span: Span
    is_path: bool
    found: str | None = None  # The file that it is, or is in.
    namesakes: tuple[str, ...] = ()


class Decision(NamedTuple):
    item: Item
    requirements: Sequence[Item]  # Those that it cites.
    groups: frozenset[int]  # Those whose micro specs cite it or claim one of its requirements.
    is_due: bool  # The code should show it by now.
    names: Sequence[Name] = ()  # Sought only when it is due.


class Change(NamedTuple):
    path: str
    action: Action  # An uncommitted file counts as modified, also when it is new.

    @property
    def verb(self) -> str:
        return {Action.CREATE: "created", Action.DELETE: "deleted"}.get(self.action, "changed")


class Branch(NamedTuple):
    base: str = ""  # The merge base with the default branch.
    unlisted: Sequence[Change] = ()  # Changed source files that no File Operations table has.
    gap: str = ""  # What was not compared, and why.


class Touch(NamedTuple):
    """What git shows of a file that a micro spec says it modifies."""

    is_changed: bool | None  # None where git cannot tell.
    evidence: str


class SavedFinding(NamedTuple):
    id: str
    span: Span  # Its heading.
    extent: Span
    fields: Mapping[str, Field]  # By the names in FINDING_FIELDS; others as written.
    status: Status
    is_caution: bool
    fingerprint: str  # Empty for one that specloom did not write.


class SavedReport(NamedTuple):
    path: str
    title: Span
    fields: Mapping[str, Field]  # Of its header, in lower case.
    findings: Sequence[SavedFinding]

    @property
    def open(self) -> list[SavedFinding]:
        return [each for each in self.findings if each.status is Status.OPEN and not each.is_caution]


@dataclass(eq=False)
class Audit:
    folder: str
    root: str
    mode: Mode
    specs: Sequence[MicroSpec]  # In the order that they are built.
    plan: Sequence[PlanRow] | None  # None without a Micro-Spec Plan table.
    missing: Sequence[str] = ()  # Why design.md or spec.md cannot be used.
    unread_mode: Field | None = None  # A `Mode:` line that names no mode.
    decisions: Sequence[Decision] = ()
    bans: Sequence[Ban] = ()
    banned_uses: Sequence[BannedUse] = ()
    unread_code: Mapping[str, str] = field(default_factory=dict)  # Files whose imports are unknown, with the reason.
    context: Sequence[str] = ()  # The constitution and northstar.md, where they exist.
    branch: Branch = field(default_factory=Branch)
    touches: Mapping[Operation, Touch] = field(default_factory=dict)  # Only in the gate.
    reports: Mapping[str, SavedReport] = field(default_factory=dict)  # By scope, such as `group-1`.
    later_reports: Mapping[str, Span] = field(default_factory=dict)  # The title of each A3 report, by scope.

    def group(self, number: int) -> list[MicroSpec]:
        return [spec for spec in self.specs if spec.group == number]

    @cached_property
    def groups(self) -> list[int]:
        return sorted({spec.group for spec in self.specs if spec.group is not None})

    @cached_property
    def built_groups(self) -> list[int]:
        """Those that can be audited. Any other is still being built, which is no fault."""
        unbuilt = {spec.group for spec in self.specs if not spec.is_implemented}
        return [number for number in self.groups if number not in unbuilt]

    @cached_property
    def built_specs(self) -> list[MicroSpec]:
        return [] if self.missing else [spec for spec in self.specs if spec.group in self.built_groups]

    def report_path(self, scope: str) -> str:
        return f"{self.folder}/audits/{scope}-a1.md"

    def shown(self, path: str) -> str:
        """A document from the feature's folder, and any other file from the root."""
        is_document = paths.is_within(path, self.folder) and path.lower().endswith(".md")
        return paths.relative(path, self.folder if is_document else self.root)

    def cited(self, span: Span) -> str:
        return f"{self.shown(span.path)}:{span.line + 1}"


def files_of(specs: Iterable[MicroSpec]) -> list[str]:
    """The existing files in the File Operations tables of some micro specs."""
    return list(dict.fromkeys(file for spec in specs for operation in spec.paths for file in operation.files))


def group_number(text: str) -> int | None:
    """The number of `1`, `group-1` or `1 (core)`."""
    match = re.fullmatch(r"(?:g(?:roup)?[ _-]?)?([0-9]{1,6})(?:[ :] *[^\d\s].*)?", text.strip(), re.IGNORECASE)
    return int(match[1]) if match else None
