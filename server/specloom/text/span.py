"""A place in a file, and a change to one."""

from typing import NamedTuple, Self

from specloom.text import paths


class Span(NamedTuple):
    path: str
    line: int
    column: int
    end_line: int
    end_column: int

    @classmethod
    def on_line(cls, path: str, line: int, start: int, end: int) -> Self:
        return tuple.__new__(cls, (path, line, start, line, end))  # Twice as fast as the class, and an edit makes many.

    @classmethod
    def point(cls, path: str, line: int = 0, column: int = 0) -> Self:
        return cls(path, line, column, line, column)

    @property
    def start(self) -> tuple[int, int]:
        return self.line, self.column

    @property
    def end(self) -> tuple[int, int]:
        return self.end_line, self.end_column

    @property
    def lines(self) -> range:
        return range(self.line, self.end_line + 1)

    def touches(self, line: int, column: int) -> bool:
        """Whether a cursor is inside the span or at either edge."""
        return self.start <= (line, column) <= self.end

    def overlaps(self, other: "Span") -> bool:
        return self.path == other.path and self.start <= other.end and other.start <= self.end


class Edit(NamedTuple):
    """Replaces a span. Write line ends as `\\n`: they become the file's own when applied."""

    span: Span
    text: str


def place_label(span: Span, base: str) -> str:
    return f"{paths.relative(span.path, base)}:{span.line + 1}"


def place_name(span: Span) -> str:
    return f"{paths.name(span.path)}:{span.line + 1}"
