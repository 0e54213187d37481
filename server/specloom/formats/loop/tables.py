"""Tables whose columns are known by their headers."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from specloom.formats.loop.facts import Table, Text
from specloom.markdown.blocks import Block, BlockKind
from specloom.markdown.outline import Outline, strip_markup
from specloom.text.span import Span


class Row(NamedTuple):
    block: Block
    span: Span
    cells: dict[str, Text]

    def text(self, column: str) -> str:
        return self.cells[column].text if column in self.cells else ""


def cell_text(written: str) -> str:
    """Empty for a dash."""
    text = strip_markup(re.sub(r"<br ?/?>", " ", written))
    return text if text.strip("—–- ") else ""


def tables(outline: Outline, blocks: Iterable[Block], columns: Mapping[str, str]) -> Iterator[tuple[Table, list[Row]]]:
    """`columns` gives a pattern for the header of each column that is wanted. A header takes the first that fits."""
    bodies: dict[Block, list[Block]] = {}
    for block in blocks:
        if block.kind is BlockKind.ROW:
            bodies.setdefault(block.header or block, []).extend([block] if block.header else [])
    for header, body in bodies.items():
        names: list[str] = []
        for cell in header.cells:
            title = cell_text(cell.text)
            fits = (name for name, words in columns.items() if name not in names and re.match(words, title, re.I))
            names.append(next(fits, ""))
        last_line = body[-1].line if body else header.line + 1
        yield Table(tuple(names), last_line), [_row(outline, block, names) for block in body]


def _row(outline: Outline, block: Block, names: list[str]) -> Row:
    cells = {
        name: Text(Span.on_line(outline.path, block.line, column, column + len(text)), cell_text(text))
        for name, (column, text) in zip(names, block.cells, strict=False)
        if name
    }
    return Row(block, outline.source.line_span(block.line), cells)
