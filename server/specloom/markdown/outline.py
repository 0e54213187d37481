"""A parsed Markdown file."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Hashable, Iterable
from itertools import pairwise
from typing import Any, TypeVar

from specloom.markdown.blocks import Block, BlockKind, chunks_of, has_same_blocks, parse_blocks
from specloom.markdown.masking import Fence, blank, mask
from specloom.markdown.normalise import normalise, without_escapes
from specloom.markdown.retyping import retyped
from specloom.text import MAX_LINE_LENGTH, MAX_LINES, LimitError, Source, Span, regex

T = TypeVar("T")
_EMPHASIS = regex(r"\*\*|~~|(?<!\w)__|__(?!\w)|`")
_CODE_INDENT = 4
_PART_LINES = 24
_ABSENT: Any = object()


def strip_markup(text: str) -> str:
    """One line of text without bold, strike-through and code marks."""
    return " ".join(_EMPHASIS.sub("", text).split())


class Outline:
    """Immutable. Raises UnreadableError for a file past the limits.

    Three views of each line share the source's columns:

    - `visible`: as written, with front matter, fences and comments blanked;
    - `lines`: the same, with tabs, no-break spaces and full-width punctuation mapped to ASCII, and without what
      formatters add;
    - `prose`: `lines` with code spans blanked too.
    """

    def __init__(self, source: Source, previous: "Outline | None" = None) -> None:
        _check_size(source)
        self.source = source
        self.path = source.path
        self._derived: dict[Hashable, Any] = {}
        self._scanned: dict[Hashable, list[Any]] = {}
        self._local: dict[range, tuple[object, Any]] = {}
        if not (previous and self._take_over(previous)):
            self._parse(previous)

    def _parse(self, previous: "Outline | None") -> None:
        source, masked = self.source, mask(self.source)
        self.fences = masked.fences
        self.comments = masked.comments
        self.code_spans = masked.code_spans
        self.front_matter = masked.front_matter
        self.visible = masked.visible
        self.lines = [line if line.isascii() and "\t" not in line else normalise(line) for line in masked.visible]
        self.prose = list(self.lines)
        for number, spans in masked.code_spans.items():
            for start, end in spans:
                self.prose[number] = blank(self.prose[number], start, end)
        for number, line in enumerate(self.prose if "\\" in source.text or "__" in source.text else ()):
            if "\\" in line or "__" in line:
                self.lines[number] = without_escapes(self.lines[number], line)
                self.prose[number] = without_escapes(line, line)
        chunks = chunks_of(self.lines)
        self.blocks = self._without_indented_code(parse_blocks(chunks, self.lines, self.prose, self.visible))
        self.headings = [block for block in self.blocks if block.level]
        self._starts = [block.line for block in self.blocks]
        starts = {chunk.start // _PART_LINES: chunk.start for chunk in reversed(chunks)}
        parts = [range(start, stop) for start, stop in pairwise([*sorted(starts.values()), len(self.lines)])]
        self._scans: dict[range, dict[Hashable, Any]] = {part: self._kept_scans(part, previous) for part in parts}

    def _take_over(self, previous: "Outline") -> bool:
        """Keeps all but one line, where the edit allows that."""
        may_open_front_matter = self.source.lines[0].startswith("---") and not previous.front_matter
        if may_open_front_matter or not (edit := retyped(previous.source.lines, self.source.lines)):
            return False
        n, old, new = edit
        if old != (previous.visible[n], previous.lines[n], previous.prose[n], previous.code_spans.get(n, [])):
            return False
        self.visible, self.lines, self.prose = list(previous.visible), list(previous.lines), list(previous.prose)
        self.visible[n], self.lines[n], self.prose[n], spans = new
        if not has_same_blocks(previous.lines, self.lines, n):
            return False
        self.code_spans = {line: each for line, each in (previous.code_spans | {n: spans}).items() if each}
        self.fences, self.comments, self.front_matter = previous.fences, previous.comments, previous.front_matter
        self.blocks, self.headings, self._starts = previous.blocks, previous.headings, previous._starts
        self._scans = {part: {} if n in part else scans for part, scans in previous._scans.items()}
        if not any(each.line <= n < each.end for each in self.headings):
            self._local = {lines: kept for lines, kept in previous._local.items() if n not in lines}
        return True

    def derive(self, compute: Callable[..., T], *arguments: Hashable) -> T:
        """`compute(self, *arguments)`, kept for as long as this version of the file is."""
        key = (compute, arguments)
        found: T = self._derived.get(key, _ABSENT)
        if found is _ABSENT:
            found = self._derived[key] = compute(self, *arguments)
        return found

    def derive_from(self, lines: range, key: object, compute: Callable[[], T]) -> T:
        """`compute()`, kept while the key is equal and typing goes on elsewhere.

        It may look only at these lines and at the headings.
        """
        if (kept := self._local.get(lines)) is None or kept[0] != key:
            kept = self._local[lines] = key, compute()
        found: T = kept[1]
        return found

    def scan(self, find: Callable[..., Iterable[T]], *arguments: Hashable) -> list[T]:
        """All of `find(self, lines, *arguments)` over the file, which after an edit runs only on the part that changed.

        No block crosses the edge of `lines`. `find` must look at nothing outside them, and must return no Block.
        """
        key = (find, arguments)
        if (found := self._scanned.get(key)) is None:
            found = []
            for part, scans in self._scans.items():
                if (own := scans.get(key)) is None:
                    own = scans[key] = tuple(find(self, part, *arguments))
                found += own
            self._scanned[key] = found
        return list(found)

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

    def cell_span(self, row: Block, index: int) -> Span:
        column, text = row.cells[index]
        return Span.on_line(self.path, row.line, column, column + len(text))

    def title_span(self) -> Span:
        """Where a finding about the whole file goes."""
        return self.span(self.headings[0]) if self.headings else self.source.line_span(0)

    def lines_span(self, line: int, end: int) -> Span:
        """Whole lines, without the blank lines, rules and comments that trail them."""
        last = end - 1
        while last > line and not self.lines[last].strip(" -_") and not self.fence_at(last):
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

    def block_before(self, block: Block) -> Block | None:
        index = bisect_left(self._starts, block.line)
        return self.blocks[index - 1] if index else None

    def fence_at(self, line: int) -> Fence | None:
        index = bisect_right(self.fences, line, key=lambda fence: fence.line) - 1
        return self.fences[index] if index >= 0 and line < self.fences[index].end else None

    def open_fence(self) -> int | None:
        """The first line of a code block that runs to the end of the file."""
        last = self.fences[-1] if self.fences else None
        return last.line if last and not last.closed and last.end == len(self.lines) else None

    def code_span_at(self, line: int, column: int) -> tuple[int, int] | None:
        spans = self.code_spans.get(line, ())
        index = bisect_right(spans, column, key=lambda span: span[0]) - 1
        return spans[index] if index >= 0 and column < spans[index][1] else None

    def _kept_scans(self, part: range, previous: "Outline | None") -> dict[Hashable, Any]:
        lines = slice(part.start, part.stop)
        if previous and previous.visible[lines] == self.visible[lines] and previous.prose[lines] == self.prose[lines]:
            return previous._scans.get(part, {})
        return {}

    def _without_indented_code(self, blocks: list[Block]) -> list[Block]:
        kept = []
        for block in blocks:
            is_code = block.indent >= _CODE_INDENT and not block.parent and block.kind is BlockKind.PARAGRAPH
            if is_code and self.source.lines[block.line].startswith(("    ", "\t")):
                self.prose[block.line : block.end] = [""] * (block.end - block.line)
            else:
                kept.append(block)
        return kept


def _check_size(source: Source) -> None:
    if len(source.lines) > MAX_LINES:
        raise LimitError(f"has more lines than the limit of {MAX_LINES:,}")
    if len(source.text) > MAX_LINE_LENGTH and max(map(len, source.lines)) > MAX_LINE_LENGTH:
        for number, line in enumerate(source.lines):
            if len(line) > MAX_LINE_LENGTH:
                cause = f"has a line ({number + 1}) longer than the limit of {MAX_LINE_LENGTH:,} characters"
                raise LimitError(cause)
