"""Puts the report in the plan, and the verdict and overrides in its state."""

from collections.abc import Sequence
from typing import Any

from specloom.formats.loop.facts import Part
from specloom.formats.loop.gate.report import DriftReport, Line
from specloom.formats.loop.sections import find_sections
from specloom.formats.loop.state import OVERRIDES_KEY, VERDICT_KEY
from specloom.gates.overrides import Ruling, logged, now
from specloom.markdown import Outline
from specloom.model import Project, UserError
from specloom.text import Edit, Source, UnreadableError, paths
from specloom.text.disk import Revised
from specloom.text.json_text import JsonText

_ENTRY_SCHEMA = 1


def with_report(outline: Outline, report: DriftReport) -> tuple[Source, tuple[int, int]]:
    """The plan with its Drift check section replaced, and how that moves its lines."""
    if (fence := outline.open_fence()) is not None:
        where = f"{paths.name(outline.path)}:{fence + 1}"
        raise UserError(f"Did not save: the code block at {where} is never closed, so it hides what follows. Close it.")
    source, sections = outline.source, outline.derive(find_sections).get(Part.REPORT, ())

    def edits(body: str) -> list[Edit]:
        text = f"## {Part.REPORT.value}\n\n{body}"
        if not sections:
            return [source.append(text)]
        # The format's own checker pastes its report under a second heading of the same level.
        end = sections[0].lines.stop
        for section in sections[1:]:
            end = section.lines.stop if section.heading.line == end else end
        old = outline.lines_span(sections[0].heading.line, end)
        return [Edit(old, text + ("\n" if old.end_line + 1 == end < len(outline.lines) else ""))]

    growth = len(source.edited(edits(report.text("###"))).lines) - len(source.lines)
    moved = (sections[0].heading.line + 1, growth) if sections else (0, 0)
    return source.edited(edits(report.text("###", moved))), moved


def override_entries(lines: Sequence[Line], ruling: Ruling) -> list[dict[str, Any]]:
    """One for each category, as the format asks."""
    time, chosen = now(), set(ruling.newly_accepted)
    groups = [(line.category.label, [each for each in line.findings if each in chosen]) for line in lines]
    return [
        {
            "schema": _ENTRY_SCHEMA,
            "timestamp": time,
            "category": label,
            "justification": ruling.accepted[group[0]],
            "findings": logged(group),
        }
        for label, group in groups
        if group
    ]


def updated_state(path: str, project: Project, verdict: str | None, entries: list[dict[str, Any]]) -> Source:
    """Changes only the bytes of our two keys."""
    try:
        before = project.source(path)
        file = JsonText(before or Source(path, "{}\n"))
        old = file.get(file.top, OVERRIDES_KEY)
        if entries and not isinstance(old.data, list | None):
            raise UnreadableError(f"has a {OVERRIDES_KEY} at line {file.span(old).line + 1} that is not a list")
        if verdict:
            file = JsonText(file.source.edited([file.set(VERDICT_KEY, verdict.lower())]))
    except UnreadableError as error:
        raise UserError(
            f"Saved nothing: {paths.name(path)} {error.cause}. Correct the file, and run this again."
        ) from error
    return Revised(before, file.source.edited([file.append(OVERRIDES_KEY, entries)] if entries else []))
