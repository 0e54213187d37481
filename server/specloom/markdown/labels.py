"""Values under labels that are known beforehand, which may then be written in many more ways than others."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, takewhile
from typing import NamedTuple

from specloom.markdown.fields import Field
from specloom.markdown.normalise import normalise
from specloom.markdown.outline import Outline
from specloom.text import Span, regex

_ANY_LABEL = regex(r" *+(?:#|(?:[-*+] )?[*_]*+[A-Z][A-Za-z -]{1,30}[*_]*:(?:[ *_]|$))")
_BULLET = regex(r" *+(?:[-*+]|\d+[.)]) ")


class Labelled(NamedTuple):
    name: str
    pieces: list[Field]  # Its value as written: the rest of the label's line, and each line that carries it on.


class Labels:
    """Labels that `are_distinct` are no ordinary words, so they count in the middle of a line and in a plain fence too.

    `tags` need no label, as each is its own value: `[US1]`.
    """

    def __init__(
        self, patterns: Mapping[str, str], *, tags: Mapping[str, str] | None = None, are_distinct: bool = False
    ) -> None:
        self._tags = {name: re.compile(pattern) for name, pattern in (tags or {}).items()}
        self.patterns, self._are_distinct = patterns, are_distinct
        self._names = {f"n{number}": name for number, name in enumerate(patterns)}
        names = "|".join(f"(?P<{group}>{patterns[name]})" for group, name in self._names.items())
        if are_distinct:
            label = rf"\b_{{0,2}}(?:{names})(?: \([^()]{{1,40}}\))?[*_`]{{0,3}} ?:[*_`]{{0,3}}+ *"
        else:
            label = rf"(?:^ *+(?:[-*+] +)?|\| *+|(?=\*\*))(?:\*\*|__)?(?:{names})"
            label += r"(?:(?:\*\*|__)? *:(?:\*\*|__)?|\*\* *$) *"
        self._label = re.compile(label, re.IGNORECASE)
        self._alone = re.compile(rf" *+(?:#+ |[-*+] )?[*_]*+(?:{names})[*_]*+ *$", re.IGNORECASE)

    def read(self, outline: Outline, numbers: Sequence[int]) -> Iterator[Labelled]:
        """An ordinary label on the first line takes no further lines, as those belong to what that line opens."""
        lines = {number: self._line(outline, number) for number in numbers}
        marks = {number: self._marks(outline, number, line) for number, line in lines.items()}
        tags = {number: self._tags_in(outline, number, line) for number, line in lines.items()}
        for number, line in lines.items():
            yield from tags[number]
            for mark, following in pairwise([*marks[number], None]):
                assert mark
                end = max(mark.end(), len(line[: following.start() if following else None].rstrip()))
                pieces = [Field(Span.on_line(outline.path, number, mark.end(), end), line[mark.end() : end])]
                if not following and (self._are_distinct or number != numbers[0]):
                    below = takewhile(
                        lambda each: each in lines and not (marks[each] or tags[each]), itertools.count(number + 1)
                    )
                    pieces += self._continuation(outline, lines, pieces[0], below)
                yield Labelled(self._names[mark.lastgroup or ""], pieces)

    def in_text(self, text: str) -> Iterator[tuple[str, int]]:
        """Each label's name, and the column after it."""
        return ((self._names[mark.lastgroup or ""], mark.end()) for mark in self._label.finditer(text))

    def _line(self, outline: Outline, number: int) -> str:
        """Templates show their fields in a plain fence, which people copy."""
        fence = outline.fence_at(number) if self._are_distinct else None
        is_plain = fence and fence.info in ("", "text") and number in fence.body
        return normalise(outline.source.lines[number]) if is_plain else outline.lines[number]

    def _tags_in(self, outline: Outline, number: int, line: str) -> list[Labelled]:
        found = ((name, pattern.search(line)) for name, pattern in self._tags.items())
        return [
            Labelled(name, [Field(Span.on_line(outline.path, number, *tag.span()), tag[0])])
            for name, tag in found
            if tag
        ]

    def _marks(self, outline: Outline, number: int, line: str) -> list[re.Match[str]]:
        found = self._label.finditer(line) if ":" in line else ()
        marks = [
            each
            for each in found
            if self._are_distinct or not outline.code_span_at(number, each.start(each.lastgroup or 0))
        ]
        return marks or [alone for alone in [self._alone.match(line)] if alone]

    def _continuation(
        self, outline: Outline, lines: Mapping[int, str], first: Field, below: Iterable[int]
    ) -> Iterator[Field]:
        """What is nested in a value, follows a bare label or a comma, or wraps."""
        opening = lines[first.span.line]
        is_open = not first.value or first.value.endswith(",")
        takes_list = not first.value and not (self._are_distinct and _BULLET.match(opening))
        for number in below:
            line, block = lines[number], outline.block_at(number)
            if not self._are_distinct and outline.fence_at(number):
                line = outline.source.lines[number]
            elif not line.strip():
                continue
            elif _indent(line) <= _indent(opening):
                is_wrapped = (
                    not self._are_distinct and block and block.line < number and not line.lstrip().startswith("**")
                )
                is_listed = takes_list and (self._are_distinct or _indent(line) == _indent(opening))
                is_next = is_listed if _BULLET.match(line) else is_wrapped or (is_open and not _ANY_LABEL.match(line))
                is_next = is_next or (is_listed and is_open and not self._are_distinct)
                if not (is_next and line.strip(" -")):
                    return
            is_open = line.rstrip().endswith(",")
            yield Field(Span.on_line(outline.path, number, 0, len(line)), line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
