"""Blanks what is not prose, keeping every column, so that a regex on a masked line gives true positions."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.text import Source, Span, regex

_FENCE = regex(r"([\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?)(`{3,}(?=[^`]*$)|~{3,})(.*)")
_INLINE = regex(r"\\[`<\\]|`+|<!--")
# Most lines with code have only pairs of single backticks, which need no scanner.
_SIMPLE_SPAN = regex(r"`[^`]++`")
_SIMPLE_SPANS = regex(r"(?:[^`<\\]*+`[^`]++`(?!`))++[^`<\\]*+")
_BACKTICKS = regex(r"`+")
_NEW_BLOCK = regex(r"\s*(?:$|[-*+]\s|\d+[.)]\s|#|\||```|~~~)")
_YAML_KEY = regex(r"[\w\"'$-][^:]*:(?:\s|$)")
CODE_SPAN_LINES = 4


class Fence(NamedTuple):
    line: int
    end: int  # One past the closing line.
    info: str
    closed: bool

    @property
    def body(self) -> range:
        return range(self.line + 1, self.end - self.closed)


class Comment(NamedTuple):
    span: Span
    text: str


@dataclass
class Masked:
    visible: list[str]  # No front matter, fences or comments.
    fences: list[Fence] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    code_spans: dict[int, list[tuple[int, int]]] = field(default_factory=dict)
    front_matter: range = range(0)  # The lines between the two rules.


def blank(line: str, start: int, end: int) -> str:
    return line[:start] + " " * (end - start) + line[end:]


def simple_spans(line: str) -> list[tuple[int, int]] | None:
    """A line's code spans, or None if they, a fence or a comment may reach into other lines."""
    if "`" not in line and "<!--" not in line and "~~~" not in line:
        return []
    return [span.span() for span in _SIMPLE_SPAN.finditer(line)] if _SIMPLE_SPANS.fullmatch(line) else None


def mask(source: Source) -> Masked:
    return _Scanner(source).scan()


class _Scanner:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.lines = source.lines
        self.masked = Masked(list(source.lines))
        self.comments_close = True

    def scan(self) -> Masked:
        number = self._front_matter()
        while number < len(self.lines):
            line = self.lines[number]
            if "`" in line or "<!--" in line or "~~~" in line:
                opening = _FENCE.fullmatch(line)
                number = self._fence(number, opening) if opening else self._inline(number)
            else:
                number += 1
        return self.masked

    def _front_matter(self) -> int:
        if self.lines[0].rstrip() != "---":
            return 0
        end = next((n for n in range(1, len(self.lines)) if self.lines[n].rstrip() in ("---", "...")), 0)
        first = next((line for line in self.lines[1:end] if line.strip() and not line.startswith("#")), "")
        if not _YAML_KEY.match(first):
            return 0
        self.masked.front_matter = range(1, end)
        self.masked.visible[: end + 1] = [""] * (end + 1)
        return end + 1

    def _fence(self, start: int, opening: re.Match[str]) -> int:
        prefix, run, info = opening.groups()
        end, closed = len(self.lines), False
        for number in range(start + 1, len(self.lines)):
            text = self.lines[number].lstrip(" \t\xa0>" if ">" in prefix else None).rstrip()
            # A fence that is indented much further belongs to the code itself.
            if text.startswith(run) and not text.strip(run[0]) and self.lines[number].index(run) < len(prefix) + 4:
                end, closed = number + 1, True
                break
        if not closed and prefix:  # It ends with the list item or quote that holds it.
            end = next((n for n in range(start + 1, end) if self.lines[n][:1].strip(" \t>")), end)
        self.masked.fences.append(Fence(start, end, info.strip(), closed))
        self.masked.visible[start:end] = [prefix.rstrip(), *[""] * (end - start - 1)]
        return end

    def _inline(self, number: int) -> int:
        if spans := simple_spans(self.lines[number]):
            self.masked.code_spans[number] = spans
            return number + 1
        column = 0
        while token := _INLINE.search(self.lines[number], column):
            column = token.end()
            if token[0] == "<!--":
                number, column = self._comment(number, token.start()) or (number, column)
            elif token[0][0] == "`":
                number, column = self._code_span(number, token) or (number, column)
        return number + 1

    def _comment(self, first: int, start: int) -> tuple[int, int] | None:
        for last in range(first, len(self.lines) if self.comments_close else first):
            if (close := self.lines[last].find("-->", start + 2 if last == first else 0)) >= 0:
                span = Span(self.source.path, first, start, last, close + 3)
                self.masked.comments.append(Comment(span, self.source.slice(span)[4:-3]))
                for number, left, right in self._pieces(span):
                    self.masked.visible[number] = blank(self.masked.visible[number], left, right)
                return span.end
        self.comments_close = False  # Saves each later `<!--` a search to the end of the file.
        return None

    def _code_span(self, first: int, opening: re.Match[str]) -> tuple[int, int] | None:
        for last in range(first, min(first + CODE_SPAN_LINES, len(self.lines))):
            if last > first and _NEW_BLOCK.match(self.lines[last]):
                break
            for run in _BACKTICKS.finditer(self.lines[last], opening.end() if last == first else 0):
                if run[0] == opening[0]:
                    span = Span(self.source.path, first, opening.start(), last, run.end())
                    for number, left, right in self._pieces(span):
                        self.masked.code_spans.setdefault(number, []).append((left, right))
                    return span.end
        return None

    def _pieces(self, span: Span) -> list[tuple[int, int, int]]:
        return [
            (n, span.column if n == span.line else 0, span.end_column if n == span.end_line else len(self.lines[n]))
            for n in span.lines
        ]
