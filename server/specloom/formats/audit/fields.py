"""Labelled values and table cells, in the shapes that people write them."""

import re
from collections.abc import Iterator, Mapping

from specloom.formats.audit.facts import Field
from specloom.markdown.blocks import Block, BlockKind, Cell
from specloom.markdown.outline import Outline, strip_markup
from specloom.text.span import Span

_KEY = re.compile(r"([A-Za-z][\w -]{0,30}):(?= |$)")
_BOLD_LABEL = re.compile(r"(?:\*\*|__)([A-Za-z][\w ()/&-]{0,40}?)(?::(?:\*\*|__)|(?:\*\*|__) ?:)")
_PLAIN_LABEL = re.compile(r"([A-Za-z][A-Za-z -]{0,24}):(?= |$)")
_MARKER = re.compile(r"[ >]*+(?:[-*+] +)?")
_SEPARATORS = "|·•,;"
_WRAPPING = " \"'`*"


def front_matter_fields(outline: Outline) -> Iterator[tuple[str, Field]]:
    """Read by line rather than as YAML, so that a half-typed line costs only itself."""
    lines = outline.source.lines
    starts = [(number, key) for number in outline.front_matter if (key := _KEY.match(lines[number]))]
    ends = [*(number for number, _ in starts[1:]), outline.front_matter.stop]
    for (number, key), end in zip(starts, ends, strict=False):
        last = max(n for n in range(number, end) if lines[n].strip() and not lines[n].lstrip().startswith("#"))
        yield key[1], _value(outline, Span(outline.path, number, key.end(), last, len(lines[last].partition(" #")[0])))


def line_fields(outline: Outline, start: int, end: int) -> Iterator[tuple[str, Field]]:
    """`**Label:** value`, bulleted or not, and `| Label | value |`. A value goes on in the lines nested under it."""
    for block in outline.blocks_in(start, end):
        if len(block.cells) == 2:
            yield strip_markup(block.cells[0].text).rstrip(":"), cell_field(outline, block, block.cells[1])
        elif block.kind in (BlockKind.ITEM, BlockKind.PARAGRAPH):
            yield from _block_fields(outline, block, end)


def _block_fields(outline: Outline, block: Block, limit: int) -> Iterator[tuple[str, Field]]:
    labels = [(number, label) for number in range(block.line, block.end) for label in _labels(outline.lines[number])]
    for index, (number, label) in enumerate(labels):
        last, column = (_end_of_value(outline, block, number, label.end(), limit), None)
        if index + 1 < len(labels):
            line, following = labels[index + 1]
            before = outline.lines[line][: following.start()].rstrip(" " + _SEPARATORS)
            last, column = (line, len(before)) if line == number else (line - 1, None)
        end = len(outline.lines[last].rstrip(" \\")) if column is None else column
        yield label[1].strip(), _value(outline, Span(outline.path, number, label.end(), last, end))


def _labels(line: str) -> list[re.Match[str]]:
    marker = _MARKER.match(line)
    start = marker.end() if marker else 0
    first = _BOLD_LABEL.match(line, start) or _PLAIN_LABEL.match(line, start)
    if first is None:
        return []
    others = _BOLD_LABEL.finditer(line, first.end())
    return [first, *(each for each in others if line[: each.start()].rstrip()[-1] in _SEPARATORS)]


def _end_of_value(outline: Outline, block: Block, line: int, column: int, limit: int) -> int:
    """A label with nothing after it introduces the list or paragraph below."""
    last = block.extent - 1
    if block.kind is BlockKind.PARAGRAPH and line == last and not outline.lines[line][column:].strip():
        for below in outline.blocks_in(block.end, limit):
            is_next_field = not below.parent and _BOLD_LABEL.match(outline.first_line(below))
            if below.level or is_next_field:
                break
            last = below.end - 1
    return last


def _value(outline: Outline, span: Span) -> Field:
    source = outline.source
    span = span._replace(end_column=max(span.column, span.end_column)) if span.line == span.end_line else span
    text = source.slice(span)
    if span.line == span.end_line:
        start = span.column + len(text) - len(text.lstrip(_WRAPPING))
        span = span._replace(column=start, end_column=start + len(text.strip(_WRAPPING)))
    return Field(strip_markup(text).strip(_WRAPPING), span)


def header_fields(outline: Outline) -> dict[str, Field]:
    """Front matter, then labelled lines, by lower-case label. The first of each stands."""
    found: dict[str, Field] = {}
    for label, value in (*front_matter_fields(outline), *line_fields(outline, 0, len(outline.lines))):
        found.setdefault(re.sub(r"[_-]", " ", label.lower()), value)
    return found


def cell_field(outline: Outline, row: Block, cell: Cell) -> Field:
    return _value(outline, Span.on_line(outline.path, row.line, cell.column, cell.column + len(cell.text)))


def table_rows(outline: Outline, title: re.Pattern[str], columns: Mapping[str, str]) -> Iterator[dict[str, Field]]:
    """The rows of the tables under a heading or a bold line with this title, by the columns that `columns` finds."""
    found: dict[str, int] = {}
    previous = None
    for block in outline.blocks:
        if block.cells and block.header is None:
            above = [*block.headings(), *([previous] if previous and previous.end - previous.line == 1 else [])]
            is_wanted = any(title.search(outline.title(each)) for each in above if not each.cells)
            found = column_indexes(block, columns) if is_wanted else {}
        elif block.cells and found and not block.cells[0].text.startswith("~~"):
            cells = {name: block.cells[index] for name, index in found.items() if index < len(block.cells)}
            yield {name: cell_field(outline, block, cell) for name, cell in cells.items()}
        previous = block


def column_indexes(header: Block, columns: Mapping[str, str]) -> dict[str, int]:
    found: dict[str, int] = {}
    for index, cell in enumerate(header.cells):
        title = strip_markup(cell.text).lower()
        if name := next((name for name, pattern in columns.items() if re.search(pattern, title)), None):
            found.setdefault(name, index)
    return found
