"""Columns in the units that the editor counts in."""

from enum import StrEnum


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
