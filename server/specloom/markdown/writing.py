"""Edits and text that keep Markdown well formed."""

import re
from collections.abc import Iterable, Mapping

from specloom.markdown.blocks import Block
from specloom.markdown.fields import Field
from specloom.markdown.outline import Outline
from specloom.text import Edit, Source, Span, one_line, printable


def code_span(text: str) -> str:
    """Shows any text as it is, on one line."""
    fence, padding = _backticks(text, 1), " " if "`" in text else ""
    return f"{fence}{padding}{one_line(text)}{padding}{fence}" if text else ""


def code_block(text: str, language: str) -> str:
    fence = _backticks(text, 3)
    return f"{fence}{language}\n{printable(text)}\n{fence}"


def _backticks(text: str, fewest: int) -> str:
    """More than any run of them in the text."""
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def row_text(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def add_row(outline: Outline, below: Block, cells: Mapping[int, str], filler: str = "") -> Edit:
    """A row under another, or under a header. `cells` are by column, and the rest get the filler."""
    texts = (cells.get(index) or filler for index in range(len((below.header or below).cells)))
    return outline.source.insert_after(below.line + (below.header is None), " " * below.indent + row_text(texts))


def remove_row(source: Source, line: int) -> Edit:
    """With the line end before it, since a row always has a line above and may be the last of its file."""
    return Edit(Span(source.path, line - 1, len(source.lines[line - 1]), line, len(source.lines[line])), "")


def set_value(field: Field, text: str) -> Edit:
    return Edit(field.span, text if field.span.start != field.span.end else f" {text}")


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
