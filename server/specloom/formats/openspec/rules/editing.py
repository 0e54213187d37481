"""Edits that several Structure rules offer."""

from specloom.formats.openspec.facts import Requirement, SpecFile
from specloom.text.source import Source
from specloom.text.span import Edit, Span


def delete_lines(source: Source, extent: Span) -> Edit:
    """Removes whole lines, with the blank ones after them."""
    end = extent.end_line + 1
    while end < len(source.lines) - 1 and not source.lines[end].strip():
        end += 1
    if end < len(source.lines):
        return Edit(Span(source.path, extent.line, 0, end, 0), "")
    return Edit(Span(source.path, extent.line, 0, extent.end_line, len(source.lines[extent.end_line])), "")


def insert_before(span: Span, text: str) -> Edit:
    return Edit(Span.point(span.path, span.line), text + "\n\n")


def move_after(file: SpecFile, requirement: Requirement, line: int) -> tuple[Edit, Edit]:
    text = "\n".join(file.block(requirement))
    return delete_lines(file.source, requirement.item.extent), file.source.insert_after(line, "\n" + text)
