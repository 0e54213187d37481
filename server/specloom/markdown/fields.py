"""Values under any label: front matter, `**Label:** value` and two-column rows."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from specloom.markdown.blocks import Block, BlockKind
from specloom.markdown.normalise import plain
from specloom.markdown.outline import Outline, strip_markup
from specloom.text import Span, regex

_KEY = regex(r" *([^\W\d_][\w -]{0,30}):(?= |$)")
_BOLD_LABEL = regex(r"(?:\*\*|__)([^\W\d_][\w ()/&-]{0,40}?)(?::(?:\*\*|__)|(?:\*\*|__) ?:)")
_PLAIN_LABEL = regex(r"[*_]{0,2}([^\W\d_](?:[^\W\d_]|[ -]){0,24})(?:[*_]? ?:(?![/:\d])|\*\* \|)")
_MARKER = regex(r"[ >]*+(?:[-*+] +)?")
_YAML_COMMENT = regex(r"(?:^| )#")
_BLOCK_ENTRY = regex(r" *- (.*)")
_FLOW_ENTRY = regex(r"""("[^"]*"|'[^']*'|[^\s,\[\]](?:[^,\[\]]|\[[^,\[\]]*\])*)""")
_SEPARATORS = "|·•,;"
_WRAPPING = " \"'`*"


class Field(NamedTuple):
    """Some words, and where they stand."""

    span: Span
    value: str


def front_matter_fields(outline: Outline, *, loosely: bool = False) -> Iterator[tuple[str, Field]]:
    """Read by line rather than as YAML, so that a half-typed line costs only itself."""
    lines = outline.source.lines
    starts = [(number, key) for number in outline.front_matter if (key := _KEY.match(lines[number]))]
    starts = [(number, key) for number, key in starts if loosely or key.start(1) == 0]
    ends = [*(number for number, _ in starts[1:]), outline.front_matter.stop]
    for (number, key), end in zip(starts, ends, strict=False):
        last = max(n for n in range(number, end) if lines[n].strip() and not lines[n].lstrip().startswith("#"))
        yield (
            key[1],
            bare_value(outline, Span(outline.path, number, key.end(), last, len(lines[last].partition(" #")[0]))),
        )


def entries(outline: Outline, field: Field) -> list[Field]:
    """Those of a list in front matter, in brackets or a line each, as text: a YAML loader would make 2 of `02`."""
    found, span = [], field.span
    for number in span.lines:
        line = outline.source.lines[number]
        start = line.find(":") + 1 if number == span.line else 0
        end = comment.start() if (comment := _YAML_COMMENT.search(line, start)) else len(line)
        # In a list of lines, an entry may have commas and brackets of its own.
        alone = _BLOCK_ENTRY.match(line, 0, end) if number > span.line else None
        for match in [alone] if alone else _FLOW_ENTRY.finditer(line, start, end):
            found.append(bare_value(outline, Span.on_line(outline.path, number, *match.span(1))))
    return [each for each in found if each.value]


def line_fields(outline: Outline, start: int, end: int, *, loosely: bool = False) -> Iterator[tuple[str, Field]]:
    """`**Label:** value`, bulleted or not, and `| Label | value |`. A value goes on in the lines nested under it."""
    for block in outline.blocks_in(start, end):
        if len(block.cells) == 2 or (loosely and len(block.cells) > 2):
            yield strip_markup(block.cells[0].text).rstrip(":"), bare_value(outline, outline.cell_span(block, 1))
        elif block.kind in (BlockKind.ITEM, BlockKind.PARAGRAPH):
            yield from _block_fields(outline, block, end)


def _block_fields(outline: Outline, block: Block, limit: int) -> Iterator[tuple[str, Field]]:
    labels = [(number, label) for number in range(block.line, block.end) for label in _labels(outline.lines[number])]
    for index, (number, label) in enumerate(labels):
        last, column = (_end_of_value(outline, block, number, label.end(), limit), None)
        if index + 1 < len(labels):
            line, following = labels[index + 1]
            before = outline.lines[line][: following.start()].rstrip(" " + _SEPARATORS)
            last, column = (line, len(before)) if line == number else (line - 1, None)
        end = len(outline.lines[last].rstrip(" \\")) if column is None else column
        yield label[1].strip(), bare_value(outline, Span(outline.path, number, label.end(), last, end))


def _labels(line: str) -> list[re.Match[str]]:
    marker = _MARKER.match(line)
    start = marker.end() if marker else 0
    first = _BOLD_LABEL.match(line, start) or _PLAIN_LABEL.match(line, start)
    if first is None:
        return []
    others = _BOLD_LABEL.finditer(line, first.end())
    return [first, *(each for each in others if line[: each.start()].rstrip()[-1] in _SEPARATORS)]


def _end_of_value(outline: Outline, block: Block, line: int, column: int, limit: int) -> int:
    """A label with nothing after it introduces the list or paragraph below."""
    last = block.extent - 1
    if block.kind is BlockKind.PARAGRAPH and line == last and not outline.lines[line][column:].strip():
        for below in outline.blocks_in(block.end, limit):
            is_next_field = not below.parent and _BOLD_LABEL.match(outline.first_line(below))
            if below.level or is_next_field:
                break
            last = below.end - 1
    return last


def bare_value(outline: Outline, span: Span) -> Field:
    """Without markup and quotes."""
    source = outline.source
    span = span._replace(end_column=max(span.column, span.end_column)) if span.line == span.end_line else span
    text = source.slice(span)
    if span.line == span.end_line:
        start = span.column + len(text) - len(text.lstrip(_WRAPPING))
        span = span._replace(column=start, end_column=start + len(text.strip(_WRAPPING)))
    return Field(span, strip_markup(text).strip(_WRAPPING))


def header_fields(
    outline: Outline, wanted: Callable[[int], bool] | None = None, *, loosely: bool = False
) -> dict[str, Field]:
    """By plain label, of the lines that are wanted. The first of each stands.

    `loosely`, nested keys and wider rows count too, and an empty value does not. That suits a document's head.
    """
    found: dict[str, Field] = {}
    for label, value in (
        *front_matter_fields(outline, loosely=loosely),
        *line_fields(outline, 0, len(outline.lines), loosely=loosely),
    ):
        if (wanted is None or wanted(value.span.line)) and (value.value or not loosely):
            found.setdefault(re.sub(r"[_-]", " ", plain(label)), value)
    return found
