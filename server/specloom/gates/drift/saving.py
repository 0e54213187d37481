"""Puts the report in the plan, and the verdict and overrides in its state."""

from collections.abc import Sequence
from typing import Any

from specloom.dialects.loop.json_text import JsonText
from specloom.dialects.loop.sections import find_sections
from specloom.dialects.loop.state import OVERRIDES_KEY, VERDICT_KEY
from specloom.gates.drift.categories import Line
from specloom.gates.drift.report import TITLE, DriftReport
from specloom.gates.overrides import logged, now
from specloom.markdown.outline import Outline
from specloom.model.findings import Finding, UserError
from specloom.model.loop_plan import Part, unclosed_fence
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.limits import UnreadableError
from specloom.text.source import Source
from specloom.text.span import Edit

_ENTRY_SCHEMA = 1


def with_report(outline: Outline, report: DriftReport) -> tuple[Source, str]:
    """The plan with its Drift check section replaced, and the report with the line numbers of that text."""
    if (fence := unclosed_fence(outline)) is not None:
        where = f"{paths.name(outline.path)}:{fence + 1}"
        raise UserError(f"Did not save: the code block at {where} is never closed, so it hides what follows. Close it.")
    source, sections = outline.source, outline.derive(find_sections).get(Part.REPORT, ())

    def edits(body: str) -> list[Edit]:
        text = f"## {Part.REPORT.value}\n\n### {TITLE}\n\n{body}"
        if not sections:
            return [source.append(text)]
        # The format's own checker pastes its report under a second heading of the same level.
        end = sections[0].lines.stop
        for section in sections[1:]:
            end = section.lines.stop if section.heading.line == end else end
        old = outline.lines_span(sections[0].heading.line, end)
        return [Edit(old, text + ("\n" if old.end_line + 1 == end < len(outline.lines) else ""))]

    growth = len(source.edited(edits(report.body())).lines) - len(source.lines)
    body = report.body((sections[0].heading.line + 1, growth) if sections else (0, 0))
    return source.edited(edits(body)), body


def override_entries(lines: Sequence[Line], findings: Sequence[Finding], reason: str) -> list[dict[str, Any]]:
    """One for each category, as the format asks."""
    time, chosen = now(), set(findings)
    groups = [(line.category.label, [each for each in line.findings if each in chosen]) for line in lines]
    return [
        {
            "schema": _ENTRY_SCHEMA,
            "timestamp": time,
            "category": label,
            "justification": reason,
            "findings": logged(group),
        }
        for label, group in groups
        if group
    ]


def updated_state(path: str, project: Project, verdict: str | None, entries: list[dict[str, Any]]) -> Source:
    """Changes only the bytes of our two keys."""
    try:
        file = JsonText(project.source(path) or Source(path, "{}\n"))
        old = file.get(file.top, OVERRIDES_KEY)
        if entries and not isinstance(old.data, list | None):
            raise UnreadableError(f"has a {OVERRIDES_KEY} at line {file.span(old).line + 1} that is not a list")
        if verdict:
            file = JsonText(file.source.edited([file.set(VERDICT_KEY, verdict.lower())]))
    except UnreadableError as error:
        raise UserError(
            f"Saved nothing: {paths.name(path)} {error.cause}. Correct the file, and run this again."
        ) from error
    return file.source.edited([file.append(OVERRIDES_KEY, entries)] if entries else [])
