"""An open document, with columns in the units that the editor counts in.

pygls's own copy breaks lines at form feeds and misplaces columns past a line's end.
"""

import codecs
from enum import StrEnum

from lsprotocol import types

from specloom.text import Source

BOM = "\ufeff"


class Encoding(StrEnum):
    UTF8 = "utf-8"
    UTF16 = "utf-16"
    UTF32 = "utf-32"

    def units(self, line: str, column: int) -> int:
        """The editor's column for a count of code points."""
        return self._length(line[:column])

    def column(self, line: str, units: int) -> int:
        """Code points before the editor's column, which may lie past the end or inside a character."""
        if self is Encoding.UTF32 or line.isascii():
            return min(units, len(line))
        for column, character in enumerate(line):
            units -= self._length(character)
            if units < 0:
                return column
        return len(line)

    def _length(self, text: str) -> int:
        if self is Encoding.UTF32 or text.isascii():
            return len(text)
        if self is Encoding.UTF8:
            return len(text.encode("utf-8", "surrogatepass"))
        return len(text.encode("utf-16-le", "surrogatepass")) // 2


class Buffer:
    def __init__(self, uri: str, path: str, text: str, version: int, encoding: Encoding) -> None:
        self.uri = uri  # As the editor spells it.
        self.version = version
        self.as_sent = Source(path, text)  # Positions count a BOM if the editor left one in.
        self.text_at_open = text
        self._encoding = encoding

    @property
    def has_bom(self) -> bool:
        return self.as_sent.text.startswith(BOM)

    @property
    def source(self) -> Source:
        sent = self.as_sent
        return Source(sent.path, sent.text[1:], bom=codecs.BOM_UTF8) if self.has_bom else sent

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        before, text = self.as_sent, change.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted(before.offset(*self._locate(each)) for each in (change.range.start, change.range.end))
            text = before.text[:start] + text + before.text[end:]
        self.as_sent = Source(before.path, text)

    def place(self, position: types.Position) -> tuple[int, int]:
        """The line and column in `source`."""
        line, column = self._locate(position)
        return line, max(0, column - (line == 0 and self.has_bom))

    def _locate(self, position: types.Position) -> tuple[int, int]:
        lines = self.as_sent.lines
        if position.line >= len(lines):
            return len(lines) - 1, len(lines[-1])
        return position.line, self._encoding.column(lines[position.line], position.character)
