"""What every gate is asked and answers, whichever front end runs it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from specloom.gates.overrides import Blocking, Ruling
from specloom.model import Analysis, Finding, Location, Project, Result
from specloom.reports.check_json import check_json
from specloom.rules.registry import Rule
from specloom.text import Source, Surface, paths


@dataclass(frozen=True)
class GateRequest:
    target: str  # An absolute path. From an editor, the file that is being edited.
    base: str  # The folder that the report's paths are relative to.
    strict: bool = False
    save: bool = False
    override: str | None = None
    surface: Surface = "cli"
    extra: Mapping[str, Any] = field(default_factory=dict)  # The gate's own arguments, named as in the editor command.


@dataclass(frozen=True)
class GateResult:
    verdict: str
    blocked: bool
    report: str  # Markdown, with the repository's text made harmless. A `Placed` knows the lines that it names.
    results: Sequence[Result]
    extra: Mapping[str, Any] = field(default_factory=dict)  # More keys for the JSON.
    writes: Sequence[Source] = ()  # Files to save. The front end writes them, as only it knows of unsaved buffers.
    remark: str = ""  # For the user, and no part of the report.
    error: str = ""  # Why the report has no verdict.
    rejected: Sequence[Finding] = ()  # What blocks, for an editor to underline.

    def json(self, base: str | None) -> dict[str, Any]:
        return {**check_json(self.results, base), "verdict": self.verdict, "blocked": self.blocked, **self.extra}


class Engine(Protocol):
    """What a gate may ask of the workspace."""

    def view(self, path: str) -> Project: ...

    def discover(self, *places: str) -> None: ...

    def locations(self) -> list[Location]: ...

    def location_of(self, path: str) -> Location | None: ...

    def analysis(self, location: Location) -> Analysis: ...


class Gate(ABC):
    """One run of a gate. The driver calls its methods in the order that they stand in; any may raise UserError."""

    @staticmethod
    def find(argument: str, here: str) -> str:
        """The target that a command line's argument names."""
        return paths.as_stored(argument)

    @classmethod
    def named(cls, request: GateRequest, project: Project) -> list[str]:
        """The files and folders to read as specs on weaker evidence."""
        return [request.target]

    def __init__(self, request: GateRequest, engine: Engine, reader: str) -> None:
        self.request, self.engine, self.reader = request, engine, reader

    def analysis(self, path: str) -> Analysis:
        return self.engine.analysis(Location(path, self.reader))

    def shown(self, path: str) -> str:
        return paths.relative(path, self.request.base)

    @abstractmethod
    def resolve(self) -> list[Analysis]:
        """The bundles that the verdict is about."""

    @abstractmethod
    def rests_on(self, rule: Rule) -> bool:
        """Whether the verdict does. If so, no ignore comment hides the rule, and it is named when turned off."""

    def select(self, analyses: Sequence[Analysis]) -> Blocking | None:
        """What blocks, in a gate that can be overridden."""
        return None

    @abstractmethod
    def conclude(self, analyses: Sequence[Analysis], ruling: Ruling) -> GateResult:
        """The verdict, its report and the files to save."""
