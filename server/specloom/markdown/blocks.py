"""Headings, list items, paragraphs and table rows, in document order."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from specloom.text import MAX_LIST_DEPTH, MAX_TABLE_CELLS, LimitError, regex

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# An unindented heading or list item closes all that is open, so the text between two of them parses alone.
_CHUNK_START = regex(r"#{1,6} |[-*+] |\d{1,3}[.)] ")
# People leave out the space in `###Title`, `-[ ] Task` and, before CJK text, `1.当`.
_TIGHT = r"#{2,6}(?=[^\s#])|[-*+](?=\[.?\])|\d{1,3}[.,](?=[\u3040-\u9fff\uac00-\ud7af])"
_TIGHT_MARKER = regex(rf"^ *(?:{_TIGHT})", re.MULTILINE)
# A line that starts like this is text whatever is around it: it opens no list, heading or rule.
_TEXT = r"(?:[^\W\d_]|[`\[|>(\"']|\*\*\w)"
_PLAIN_CHUNK = regex(rf"(?:(#{{1,6}}) [^\n]*+|[-*+] {_TEXT}[^\n]*+)(?:\n(?:{_TEXT}[^\n]*+| *+))*+")
_ENTRY = rf"[-*+] (?:{_TEXT}|_[^\W_])[^\n]*+"
_NESTED_LIST = regex(rf"{_ENTRY}(?:\n(?:  (?:  )?{_ENTRY}| *+))*+")
_HEADING_MARKER = regex(r" *(#*) *")
_ITEM_MARKER = regex(r" *([-*+]|\d{1,9}[.),]) *")
_DELIMITER_ROW = regex(r"(?=.*\|)(?=.*-)[ |:-]+")
_CELL_EDGE = regex(r"(?<!\\)\|")
_TOO_DEEP = f"nests lists deeper than the limit of {MAX_LIST_DEPTH} levels"


class BlockKind(Enum):
    HEADING = "heading"
    ITEM = "item"
    PARAGRAPH = "paragraph"
    ROW = "row"


class Cell(NamedTuple):
    column: int
    text: str


@dataclass(eq=False, slots=True)
class Block:
    kind: BlockKind
    line: int
    end: int  # One past the block's own lines.
    column: int  # Where its text starts, after any marker.
    level: int = 0  # A heading's level.
    marker: str = ""  # A list item's `-` or `3.`
    cells: tuple[Cell, ...] = ()
    header: "Block | None" = None  # A row's header row; None in the header row itself.
    indent: int = 0
    parent: "Block | None" = None  # The list item that holds this block.
    heading: "Block | None" = None  # The heading above; for a heading, the one of a higher level.
    extent: int = 0  # One past a heading's section, or a list item's nested blocks.

    @property
    def openings(self) -> range:
        """The lines that may each open something of their own: a paragraph's, as people leave out the blank ones."""
        return range(self.line, self.end if self.kind is BlockKind.PARAGRAPH else self.line + 1)

    def cell_index(self, column: int) -> int:
        """Of the cell of a row that a column is in."""
        return sum(cell.column <= column for cell in self.cells) - 1

    def headings(self) -> Iterator["Block"]:
        """The enclosing headings, nearest first."""
        heading = self.heading
        while heading:
            yield heading
            heading = heading.heading


class _Shape(NamedTuple):
    kind: BlockKind
    line: int
    end: int
    level: int = 0
    column: int = 0
    marker: str = ""


def chunks_of(lines: list[str]) -> list[range]:
    """Runs of lines that no block crosses."""
    starts = [0, *(number for number, line in enumerate(lines) if number and _CHUNK_START.match(line))]
    return [range(start, stop) for start, stop in pairwise([*starts, len(lines)])]


def has_same_blocks(before: list[str], after: list[str], changed: int) -> bool:
    """For two versions that differ in one line, which has no table cell and keeps its indent."""
    if bool(_CHUNK_START.match(before[changed])) != bool(_CHUNK_START.match(after[changed])):
        return False
    start = next((n for n in range(changed, 0, -1) if _CHUNK_START.match(after[n])), 0)
    stop = next((n for n in range(changed + 1, len(after)) if _CHUNK_START.match(after[n])), len(after))
    return _chunk_shapes("\n".join(before[start:stop])) == _chunk_shapes("\n".join(after[start:stop]))


def parse_blocks(chunks: list[range], lines: list[str], prose: list[str], written: list[str]) -> list[Block]:
    """`lines` are masked and normalised, `prose` also lacks code spans, and `written` keeps its tabs."""
    blocks: list[Block] = []
    for chunk in chunks:
        start = chunk.start
        for kind, line, end, level, column, marker in _chunk_shapes("\n".join(lines[start : chunk.stop])):
            if kind is BlockKind.PARAGRAPH:
                blocks += _paragraph_and_rows(start + line, start + end, lines, prose)
            else:
                blocks.append(Block(kind, start + line, start + end, column, level, marker))
    if sum(len(block.cells) for block in blocks if block.cells) > MAX_TABLE_CELLS:
        raise LimitError(f"has more table cells than the limit of {MAX_TABLE_CELLS:,}")
    _nest_in_items(blocks, written)
    nest_in_sections(blocks, len(lines))
    return blocks


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Fences and comments are masked already. The table and quote rules are slow on hostile input and give no columns.
    parser = MarkdownIt("zero", {"maxNesting": 2 * MAX_LIST_DEPTH + 4})
    return parser.enable(["list", "heading", "lheading", "hr"]).disable(["inline", "text_join"])


@lru_cache(maxsize=2048)
def _chunk_shapes(chunk: str) -> tuple[_Shape, ...]:
    """Cached by text, so a keystroke reparses only the chunk that it touches."""
    if plain := _PLAIN_CHUNK.fullmatch(chunk):
        shapes = _plain_shapes(chunk, len(plain[1] or ""))
    else:
        shapes = _list_shapes(chunk) if _NESTED_LIST.fullmatch(chunk) else _parsed_shapes(chunk)
    lines = chunk.split("\n")
    return tuple(_with_marker(shape, lines[shape.line]) for shape in shapes)


def _plain_shapes(chunk: str, level: int) -> tuple[_Shape, ...]:
    """Most chunks are a heading or a bullet and then flat text, which needs no parser."""
    shapes = [_Shape(BlockKind.HEADING if level else BlockKind.ITEM, 0, 1, level)]
    for number, line in enumerate(chunk.split("\n")):
        if number and line.strip():
            if shapes[-1].end == number and shapes[-1].kind is not BlockKind.HEADING:
                shapes[-1] = shapes[-1]._replace(end=number + 1)
            else:
                shapes.append(_Shape(BlockKind.PARAGRAPH, number, number + 1))
    return tuple(shapes)


def _list_shapes(chunk: str) -> tuple[_Shape, ...]:
    """Nor does a bullet with one-line bullets under it."""
    return tuple(_Shape(BlockKind.ITEM, n, n + 1) for n, line in enumerate(chunk.split("\n")) if line.strip())


def _parsed_shapes(chunk: str) -> tuple[_Shape, ...]:
    tokens = _parser().parse(_TIGHT_MARKER.sub(lambda marker: marker[0].replace(",", ".") + " ", chunk))
    shapes: list[_Shape] = []
    for token in tokens:
        if token.level > 2 * MAX_LIST_DEPTH + 1:
            raise LimitError(_TOO_DEEP)
        if not token.map or token.nesting != 1:
            continue
        line, end = token.map
        opens_item = bool(shapes) and shapes[-1].line == line
        if opens_item and token.type in ("paragraph_open", "heading_open"):
            shapes[-1] = shapes[-1]._replace(end=end)
        elif token.type == "list_item_open" and not opens_item:
            shapes.append(_Shape(BlockKind.ITEM, line, line + 1))
        elif token.type == "heading_open":
            shapes.append(_Shape(BlockKind.HEADING, line, max(line + 1, end - 1), int(token.tag[1])))
        elif token.type == "paragraph_open":
            shapes.append(_Shape(BlockKind.PARAGRAPH, line, end))
    return tuple(shapes)


def _with_marker(shape: _Shape, text: str) -> _Shape:
    marker = (_ITEM_MARKER if shape.kind is BlockKind.ITEM else _HEADING_MARKER).match(text)
    return shape._replace(column=marker.end(), marker=marker[1]) if marker else shape


def _paragraph_and_rows(first: int, end: int, lines: list[str], prose: list[str]) -> Iterator[Block]:
    rule = next((n for n in range(first + 1, end) if "|" in prose[n - 1] and _DELIMITER_ROW.fullmatch(lines[n])), None)
    table = end if rule is None else rule - 1
    if table > first:
        yield _paragraph(first, table, lines)
    header = None
    for number in range(table, end):
        if "|" not in prose[number]:
            yield _paragraph(number, end, lines)
            return
        if number != rule:
            cells = _cells(lines[number], prose[number])
            row = Block(BlockKind.ROW, number, number + 1, cells[0].column, cells=cells, header=header)
            header = header or row
            yield row


def _paragraph(first: int, end: int, lines: list[str]) -> Block:
    return Block(BlockKind.PARAGRAPH, first, end, len(lines[first]) - len(lines[first].lstrip()))


def _cells(line: str, prose: str) -> tuple[Cell, ...]:
    edges = [-1, *(edge.start() for edge in _CELL_EDGE.finditer(prose)), len(line)]
    cells = []
    for left, right in pairwise(edges):
        text = line[left + 1 : right]
        if text.strip() or (left >= 0 and right < len(line)):
            cells.append(Cell(right - len(text.lstrip()), text.strip()))
    return tuple(cells) or (Cell(0, ""),)


def _nest_in_items(blocks: list[Block], written: list[str]) -> None:
    """Nests by indentation alone: authors mean a bullet indented two spaces under `1.` as its child."""
    open_items: list[Block] = []
    item_kind, end = BlockKind.ITEM, 0
    for block in blocks:
        line = written[block.line]
        indent = len(line) - len(line.lstrip())
        block.indent = indent = len(line[:indent].expandtabs(4)) if "\t" in line else indent
        while open_items and (open_items[-1].indent >= indent or block.level):
            open_items.pop().extent = end
        block.parent = open_items[-1] if open_items else None
        block.extent = end = block.end
        if block.kind is item_kind:
            open_items.append(block)
            if len(open_items) > MAX_LIST_DEPTH:
                raise LimitError(_TOO_DEEP, block.line)
    for item in open_items:
        item.extent = end


def nest_in_sections(blocks: list[Block], line_count: int) -> None:
    open_headings: list[Block] = []
    for block in blocks:
        while block.level and open_headings and open_headings[-1].level >= block.level:
            open_headings.pop().extent = block.line
        block.heading = open_headings[-1] if open_headings else None
        if block.level:
            block.extent = line_count
            open_headings.append(block)
