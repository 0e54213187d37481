"""New text for a plan, written the way that its author writes."""

import re
import textwrap
from collections.abc import Iterable, Mapping

from specloom.formats.loop.facts import LoopPlan, Part, PlanTask
from specloom.markdown import BlockKind, Section, Table
from specloom.markdown.writing import add_row, row_text
from specloom.text import Edit, Span, regex

_EMPTY_CELL = "—"
_DECORATION = regex(r"( *(?:[-*+] )?)(\*\*|)[A-Z][\w -]+(\*\*:|:\*\*|:) ?")


def add_to_task(plan: LoopPlan, task: PlanTask, *fields: tuple[str, str]) -> Edit:
    """Adds labelled lines at a task's end."""
    outline, extent = plan.outline, task.item.extent
    first, last = outline.block_at(extent.line), outline.block_at(extent.end_line)
    if first and first.kind is BlockKind.ROW:
        return add_to_cell(plan, last_cell(plan, extent.line), "; ".join(f"{key}: {value}" for key, value in fields))
    prefix, opening, closing = _decoration(plan, task)
    if first and first.kind is BlockKind.ITEM and len(prefix) - len(prefix.lstrip()) <= first.indent:
        prefix = " " * first.column + "- "
    # A plain line would become part of a table or list that it follows.
    gap = "\n" if last and last.kind in (BlockKind.ROW, BlockKind.ITEM) and not prefix else ""
    text = "\n".join(f"{prefix}{opening}{key}{closing} {value}" for key, value in fields)
    return outline.source.insert_after(extent.end_line, gap + text)


def _decoration(plan: LoopPlan, task: PlanTask) -> tuple[str, str, str]:
    labels = (
        plan.outline.lines[span.line][: span.column] for each in (task, *plan.tasks) for span, _ in each.fields.values()
    )
    match = next(filter(None, map(_DECORATION.fullmatch, labels)), None)
    return (match[1], match[2], match[3]) if match else ("", "", ":")


def last_cell(plan: LoopPlan, line: int) -> Span:
    row = plan.outline.block_at(line)
    column, text = row.cells[-1] if row and row.cells else (0, plan.outline.lines[line])
    return Span.on_line(plan.outline.path, line, column, column + len(text))


def add_to_cell(plan: LoopPlan, cell: Span, text: str) -> Edit:
    if plan.outline.source.slice(cell).strip("—–- "):
        return Edit(Span.point(cell.path, *cell.end), f"; {text}")
    return Edit(cell, text if cell.end_column > cell.column else f"{text} ")


def new_row(columns: Iterable[str], cells: Mapping[str, str]) -> str:
    return row_text(cells.get(column) or _EMPTY_CELL for column in columns)


def add_to_table(table: Table, cells: Mapping[str, str]) -> Edit:
    by_index = {index: cells.get(name, "") for index, name in enumerate(table.columns)}
    return add_row(table.outline, [table.header, *table.body][-1], by_index, _EMPTY_CELL)


def add_to_section(plan: LoopPlan, section: Section, text: str) -> Edit:
    """Takes the place of a stub or an "N/A", or else follows the section's last line."""
    outline = plan.outline
    used = [line for line in section.lines if outline.lines[line].strip(" -") or outline.fence_at(line)]
    if len(used) == 1 and (not section.is_written or re.match(r"\W*(?:N/A|None)\b", outline.lines[used[0]])):
        return Edit(outline.source.line_span(used[0]), text)
    label = outline.block_at(section.heading.line)
    if label and label.kind is BlockKind.ITEM and used:  # Only what is nested in a bullet is under its label.
        return outline.source.insert_after(used[-1], textwrap.indent(text, " " * label.column))
    last = outline.block_at(used[-1]) if used else None
    continues_list = last and last.kind is BlockKind.ITEM and text.startswith("- ")
    if last and continues_list and last.marker in "*+":
        text = last.marker + text[1:]
    return outline.source.insert_after(
        used[-1] if used else section.heading.line, text if continues_list else "\n" + text
    )


def add_under(plan: LoopPlan, part: Part, parent: Part, text: str) -> Edit:
    """Adds to a subsection, and makes whatever of it and its section is missing."""
    if sections := plan.sections.get(part):
        return add_to_section(plan, sections[0], text)
    return add_to_part(plan, parent, f"### {part.value}\n\n{text}")


def add_to_part(plan: LoopPlan, part: Part, text: str) -> Edit:
    if sections := plan.sections.get(part):
        return add_to_section(plan, sections[0], text)
    if reports := plan.sections.get(Part.REPORT):
        return Edit(Span.point(plan.outline.path, reports[0].heading.line), f"## {part.value}\n\n{text}\n\n")
    return plan.outline.source.append(f"## {part.value}\n\n{text}")
