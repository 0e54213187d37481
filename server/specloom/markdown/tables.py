"""Tables whose columns are known by their headers."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from specloom.markdown.blocks import Block
from specloom.markdown.fields import Field, bare_value
from specloom.markdown.outline import Outline, strip_markup
from specloom.markdown.sections import Titles
from specloom.text import Span


class Row(NamedTuple):
    block: Block
    span: Span
    cells: dict[str, Field]  # By column. A span is the whole cell.

    @property
    def is_struck(self) -> bool:
        return self.block.cells[0].text.startswith("~~")

    def text(self, column: str) -> str:
        return self.cells[column].value if column in self.cells else ""

    def written(self, column: str) -> str:
        """With its markup."""
        start = self.cells[column].span.column if column in self.cells else None
        return next((cell.text for cell in self.block.cells if cell.column == start), "")


class Table(NamedTuple):
    outline: Outline
    header: Block
    body: Sequence[Block]
    columns: tuple[str, ...]  # The name of each; empty for one that was not asked for.

    @property
    def rows(self) -> list[Row]:
        return [Row(block, self.outline.source.line_span(block.line), self._cells(block)) for block in self.body]

    def _cells(self, row: Block) -> dict[str, Field]:
        named = enumerate(zip(self.columns, row.cells, strict=False))
        return {name: Field(self.outline.cell_span(row, n), cell_text(cell.text)) for n, (name, cell) in named if name}


def cell_text(written: str) -> str:
    """Without markup, and empty for a dash."""
    text = strip_markup(re.sub(r"<br ?/?>", " ", written))
    return text if text.strip("—–- ") else ""


def tables_of(outline: Outline, blocks: Iterable[Block], columns: Titles[str]) -> Iterator[Table]:
    """Each header takes the first name that fits it and is still free."""
    bodies: dict[Block, list[Block]] = {}
    for block in (each for each in blocks if each.cells):
        bodies.setdefault(block.header or block, []).extend([block] if block.header else [])
    for header, body in bodies.items():
        names: list[str] = []
        for cell in header.cells:
            names.append(next((name for name in columns.names(cell_text(cell.text)) if name not in names), ""))
        yield Table(outline, header, body, tuple(names))


def rows_under(outline: Outline, title: re.Pattern[str], columns: Titles[str]) -> Iterator[Row]:
    """The rows that are not struck through, of the tables under a heading or a single line with this title."""
    for table in tables_of(outline, outline.blocks, columns):
        before = outline.block_before(table.header)
        above = [*table.header.headings(), *([before] if before and before.end - before.line == 1 else [])]
        if any(title.search(outline.title(each)) for each in above if not each.cells):
            yield from (row for row in table.rows if not row.is_struck)


def bare_cells(outline: Outline, row: Row) -> dict[str, Field]:
    """With spans that leave out the marks around each value, for an edit that keeps those."""
    return {name: bare_value(outline, cell.span) for name, cell in row.cells.items()}
