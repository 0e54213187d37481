"""What every gate is asked and answers, whichever front end runs it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from specloom.reports.check_json import check_json
from specloom.text.source import Source
from specloom.workspace.analysis import Result


@dataclass(frozen=True)
class GateRequest:
    target: str  # An absolute path. From an editor, the file that is being edited.
    base: str  # The folder that the report's paths are relative to.
    strict: bool = False
    save: bool = False
    override: str | None = None
    surface: str = "cli"  # Or "editor".
    extra: Mapping[str, Any] = field(default_factory=dict)  # The gate's own arguments, named as in the editor command.


@dataclass(frozen=True)
class GateResult:
    verdict: str
    blocked: bool
    report: str  # Markdown, with the repository's text made harmless.
    results: Sequence[Result]
    extra: Mapping[str, Any] = field(default_factory=dict)  # More keys for the JSON.
    writes: Sequence[Source] = ()  # Files to save. The front end writes them, as only it knows of unsaved buffers.

    def json(self, base: str | None) -> dict[str, Any]:
        return {**check_json(self.results, base), "verdict": self.verdict, "blocked": self.blocked, **self.extra}
