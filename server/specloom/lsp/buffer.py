"""An open document. pygls's own copy breaks lines at form feeds and misplaces columns past a line's end."""

import codecs

from lsprotocol import types

from specloom.lsp.encoding import Encoding
from specloom.text import Source

BOM = "\ufeff"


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
