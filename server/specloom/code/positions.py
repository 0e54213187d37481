"""Turns offsets into places."""

import re
from bisect import bisect_right

from specloom.code.facts import Place


def with_plain_breaks(text: str) -> str:
    """Makes each lone carriage return a line feed, which moves no position."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


class Positions:
    """Places for offsets into a text, or into its UTF-8 bytes."""

    def __init__(self, content: str | bytes) -> None:
        self._content = content
        breaks = re.finditer("\n", content) if isinstance(content, str) else re.finditer(b"\n", content)
        self._starts = [0, *(match.end() for match in breaks)]
        self._offsets_are_columns = isinstance(content, str) or content.isascii()

    def place(self, start: int, end: int) -> Place:
        return Place(*self._position(start), *self._position(end))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        if self._offsets_are_columns or isinstance(self._content, str):
            return line, offset - self._starts[line]
        return line, len(self._content[self._starts[line] : offset].decode(errors="replace"))
