"""One version of a file's text, with what is needed to write it back unchanged."""

import codecs
from bisect import bisect_right
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from operator import add

from specloom.text.limits import UnreadableError
from specloom.text.regexes import regex
from specloom.text.span import Edit, Span

# Not str.splitlines: that also breaks at form feeds and U+2028, which editors do not.
_LINE_END = regex(r"\r\n|\r|\n")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)


def split_lines(text: str) -> list[str]:
    return _LINE_END.split(text) if "\r" in text else text.split("\n")


class Source:
    """Immutable. `text` keeps its line ends and has no BOM."""

    def __init__(self, path: str, text: str, encoding: str = "utf-8", bom: bytes = b"") -> None:
        self.path = path
        self.text = text
        self.encoding = encoding
        self.bom = bom

    @cached_property
    def lines(self) -> list[str]:
        return split_lines(self.text)

    @cached_property
    def newline(self) -> str:
        first = _LINE_END.search(self.text)
        return first[0] if first else "\n"

    @cached_property
    def _line_starts(self) -> list[int]:
        if "\r" not in self.text:
            return list(map(add, accumulate(map(len, self.lines), initial=0), range(len(self.lines))))
        return [0, *(match.end() for match in _LINE_END.finditer(self.text))]

    def offset(self, line: int, column: int) -> int:
        """Clamps to the line's end and the file's end, as LSP asks."""
        if line >= len(self.lines):
            return len(self.text)
        return self._line_starts[line] + min(column, len(self.lines[line]))

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset into `text`."""
        line = bisect_right(self._line_starts, offset) - 1
        return line, offset - self._line_starts[line]

    def span_of(self, start: int, end: int) -> Span:
        """The span between two offsets into `text`."""
        return Span(self.path, *self.position(start), *self.position(end))

    def line_span(self, line: int) -> Span:
        """A line without its surrounding white space."""
        line = min(line, len(self.lines) - 1)
        text = self.lines[line].rstrip()
        return Span.on_line(self.path, line, len(text) - len(text.lstrip()), len(text))

    def slice(self, span: Span) -> str:
        if span.line == span.end_line < len(self.lines):
            return self.lines[span.line][span.column : span.end_column]
        return self.text[self.offset(*span.start) : self.offset(*span.end)]

    def insert_after(self, line: int, text: str) -> Edit:
        """An edit that adds lines below a line, also when that is the last and has no line end."""
        return Edit(Span.point(self.path, line, len(self.lines[line])), "\n" + text)

    def append(self, text: str) -> Edit:
        """An edit that adds a block after the last text, with a blank line before it."""
        last = next((line for line in reversed(range(len(self.lines))) if self.lines[line].strip()), None)
        return Edit(Span.point(self.path), text + "\n") if last is None else self.insert_after(last, "\n" + text)

    def native(self, text: str) -> str:
        """New text with this file's line ends."""
        return _LINE_END.sub(self.newline, text)

    def edited(self, edits: Iterable[Edit]) -> "Source":
        """Applies edits that do not overlap."""
        pieces, done = [], 0
        for edit in sorted(edits, key=lambda edit: edit.span):
            start, end = self.offset(*edit.span.start), self.offset(*edit.span.end)
            if start < done:
                raise ValueError(f"edits overlap at {self.path}:{edit.span.line + 1}")
            pieces += [self.text[done:start], self.native(edit.text)]
            done = end
        return Source(self.path, "".join([*pieces, self.text[done:]]), self.encoding, self.bom)

    def to_bytes(self) -> bytes:
        return self.bom + self.text.encode(self.encoding, "surrogatepass")


def decode(path: str, data: bytes) -> Source:
    """Reads UTF-8, or what a BOM announces. Guessing a legacy encoding would misread text silently."""
    bom, encoding = next(((mark, name) for mark, name in _MARKS if data.startswith(mark)), (b"", _unmarked(data)))
    body = data[len(bom) :]
    try:
        text = body.decode(encoding)
    except UnicodeDecodeError as error:
        line = body[: error.start].decode(encoding).count("\n")
        cause = f"is not valid {encoding.upper()} (byte 0x{body[error.start]:02X} on line {line + 1})"
        raise UnreadableError(cause) from error
    if "\0" in text:
        raise UnreadableError("holds NUL bytes, so it is binary and not text")
    return Source(path, text, encoding, bom)


def _unmarked(data: bytes) -> str:
    """UTF-16 without a BOM shows in the zero half of its first two ASCII characters."""
    zeros = [byte == 0 for byte in data[:4]]
    if zeros == [False, True, False, True]:
        return "utf-16-le"
    return "utf-16-be" if zeros == [True, False, True, False] else "utf-8"


Read = Callable[[str], Source | None]
