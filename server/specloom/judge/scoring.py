"""Scores a model on small bundles with planted contradictions, and on clean ones that look alike.

The bundles go through the same asking and locating as a user's own.
"""

import tempfile
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from specloom.judge.folder import forget_own
from specloom.model import Finding, Result
from specloom.text import Source, Span, paths


class Case(NamedTuple):
    name: str
    documents: dict[str, str]
    planted: Sequence[str] = ()  # Words of the two statements that conflict. A control has none.

    def is_planted(self, finding: Finding) -> bool:
        spans = [finding.span, *(each.span for each in finding.related)]
        return bool(self.planted) and all(any(words in self._lines(span) for span in spans) for words in self.planted)

    def _lines(self, span: Span) -> str:
        lines = Source(span.path, self.documents[paths.name(span.path)]).lines
        return "\n".join(lines[span.line : span.end_line + 1])


@cache
def cases() -> dict[str, Case]:
    """Each entry gives a planted case, and a control that differs from it in one statement."""
    found = {}
    for name, entry in tomllib.loads(files(__package__).joinpath("cases.toml").read_text(encoding="utf-8")).items():
        for kind, planted in (("planted", (entry["against"], entry["planted"])), ("control", ())):
            documents = {
                f"{role}.md": entry[role].replace("{}", entry[kind])
                for role in ("prd", "design", "tasks")
                if role in entry
            }
            found[f"{name}-{kind}"] = Case(f"{name}-{kind}", documents, planted)
    return found


@contextmanager
def labelled_cases() -> Iterator[str]:
    """A scratch project that holds them all."""
    with tempfile.TemporaryDirectory(prefix="specloom-") as folder:
        (Path(folder) / "specloom.toml").touch()  # No configuration from further up applies.
        for case in cases().values():
            for name, text in case.documents.items():
                path = Path(folder, "docs", "specs", case.name, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode())
        try:
            yield paths.normal(folder)
        finally:
            for name in cases():
                forget_own(paths.normal(Path(folder, "docs", "specs", name)))


def score_json(results: Sequence[Result]) -> dict[str, Any]:
    rows = [_row(cases()[paths.name(result.path)], result) for result in results]
    outcomes = Counter(row["outcome"] for row in rows)
    planted = sum(row["planted"] for row in rows)
    return {
        "labels": "model-labelled",
        "planted": planted,
        "found": outcomes["found"],
        "controls": len(rows) - planted,
        "quiet": outcomes["quiet"],
        "false_alarms": sum(row["false_alarms"] for row in rows),
        "unanswered": outcomes["not checked"],
        "cases": rows,
    }


def _row(case: Case, result: Result) -> dict[str, Any]:
    false_alarms = sum(not case.is_planted(finding) for finding in result.findings)
    if false_alarms < len(result.findings):
        outcome = "found"
    elif false_alarms and not case.planted:
        outcome = "false alarm"
    else:
        outcome = "not checked" if result.not_checked else "missed" if case.planted else "quiet"
    return {"name": case.name, "planted": bool(case.planted), "outcome": outcome, "false_alarms": false_alarms}
