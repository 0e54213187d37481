"""A parsed Markdown file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from specloom.markdown.blocks import Block, BlockKind, parse_blocks
from specloom.markdown.masking import Fence, blank, mask
from specloom.markdown.normalise import normalise
from specloom.text.limits import MAX_LINE_LENGTH, MAX_LINES, UnreadableError
from specloom.text.source import Source
from specloom.text.span import Span

T = TypeVar("T")
_EMPHASIS = re.compile(r"\*\*|~~|(?<!\w)__|__(?!\w)|`")
_CODE_INDENT = 4


def strip_markup(text: str) -> str:
    """One line of text without bold, strike-through and code marks."""
    return " ".join(_EMPHASIS.sub("", text).split())


class Outline:
    """Immutable. Raises UnreadableError for a file past the limits.

    Three views of each line share the source's columns:

    - `visible`: as written, with front matter, fences and comments blanked;
    - `lines`: the same, with tabs, no-break spaces and full-width punctuation mapped to ASCII;
    - `prose`: `lines` with code spans blanked too.
    """

    def __init__(self, source: Source) -> None:
        _check_size(source)
        masked = mask(source)
        self.source = source
        self.path = source.path
        self.fences = masked.fences
        self.comments = masked.comments
        self.code_spans = masked.code_spans
        self.front_matter = masked.front_matter
        self.visible = masked.visible
        self.lines = [normalise(line) for line in masked.visible]
        self.prose = list(self.lines)
        for number, spans in masked.code_spans.items():
            for start, end in spans:
                self.prose[number] = blank(self.prose[number], start, end)
        self.blocks = self._without_indented_code(parse_blocks(self.lines, self.prose, self.visible))
        self.headings = [block for block in self.blocks if block.kind is BlockKind.HEADING]
        self._starts = [block.line for block in self.blocks]
        self._derived: dict[Hashable, Any] = {}

    def derive(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(self, *arguments)`, kept for as long as this version of the file is."""
        key = (compute, arguments)
        if key not in self._derived:
            self._derived[key] = compute(self, *arguments)
        return cast(T, self._derived[key])

    def first_line(self, block: Block) -> str:
        """A block's first line after its marker, normalised. It starts at `block.column`."""
        return self.lines[block.line][block.column :].rstrip()

    def title(self, block: Block) -> str:
        """A block's own text on one line, normalised and without markup: for matching, not for showing."""
        text = " ".join([self.first_line(block), *self.lines[block.line + 1 : block.end]])
        return strip_markup(text).rstrip("#").rstrip() if block.kind is BlockKind.HEADING else strip_markup(text)

    def wording(self, line: int, end: int, column: int = 0) -> str:
        """The author's text of some lines, without fences, comments, indentation and blank lines."""
        lines = [self.visible[line][column:], *self.visible[line + 1 : end]]
        return "\n".join(text for text in (" ".join(each.split()) for each in lines) if text)

    def span(self, block: Block) -> Span:
        """A block's first line after its marker."""
        return Span.on_line(self.path, block.line, block.column, block.column + len(self.first_line(block)))

    def lines_span(self, line: int, end: int) -> Span:
        """Whole lines, without the blank lines, rules and comments that trail them."""
        last = end - 1
        while last > line and not self.lines[last].strip(" -") and not self.fence_at(last):
            last -= 1
        return Span(self.path, line, 0, last, len(self.source.lines[last]))

    def blocks_in(self, line: int, end: int) -> list[Block]:
        """The blocks that start on these lines."""
        return self.blocks[bisect_left(self._starts, line) : bisect_left(self._starts, end)]

    def inside(self, block: Block) -> list[Block]:
        """All blocks in a heading's section or nested in a list item."""
        return self.blocks_in(block.line + 1, block.extent)

    def block_at(self, line: int) -> Block | None:
        index = bisect_right(self._starts, line) - 1
        return self.blocks[index] if index >= 0 and line < self.blocks[index].end else None

    def fence_at(self, line: int) -> Fence | None:
        index = bisect_right(self.fences, line, key=lambda fence: fence.line) - 1
        return self.fences[index] if index >= 0 and line < self.fences[index].end else None

    def code_span_at(self, line: int, column: int) -> tuple[int, int] | None:
        spans = self.code_spans.get(line, ())
        index = bisect_right(spans, column, key=lambda span: span[0]) - 1
        return spans[index] if index >= 0 and column < spans[index][1] else None

    def _without_indented_code(self, blocks: list[Block]) -> list[Block]:
        kept = []
        for block in blocks:
            line = self.source.lines[block.line]
            is_code = block.kind is BlockKind.PARAGRAPH and not block.parent and block.indent >= _CODE_INDENT
            if is_code and line.startswith(("    ", "\t")):
                self.prose[block.line : block.end] = [""] * (block.end - block.line)
            else:
                kept.append(block)
        return kept


def _check_size(source: Source) -> None:
    if len(source.lines) > MAX_LINES:
        raise UnreadableError(f"has more lines than the limit of {MAX_LINES:,}")
    if len(source.text) > MAX_LINE_LENGTH:
        for number, line in enumerate(source.lines):
            if len(line) > MAX_LINE_LENGTH:
                cause = f"has a line ({number + 1}) longer than the limit of {MAX_LINE_LENGTH:,} characters"
                raise UnreadableError(cause)
