"""Lists of names in a line, as where a task spells out the fields that it is to write."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.read.entities.shapes import name_key
from specloom.text import Span, regex

FEWEST_NAMES = 4
_NAME = r"(`?)\b([A-Za-z_]\w*+)\??`?(?: ?\([^()]{1,120}\))?"
_ONE = regex(_NAME)
_LIST = regex(rf"(?P<head>{_NAME}(?:(?:, ?|、)(?!and ){_NAME}){{2,}}+)(?P<last>,? and {_NAME})?", re.ASCII)
_SAMPLES = regex(r"(?:\be\.g\.|such as|\blike|includ\w+|show\w*(?: columns)?|display\w*|例如|如)[ ,:(]*$")
_GOES_ON = regex(r"[ ,、]*(?:etc\b|\.\.\.|…|等|など)|[,、]? *$(?<=[,、])")


class NameList(NamedTuple):
    span: Span
    keys: frozenset[str]
    is_code: bool  # Each name is in backticks.
    room: Span  # Where one more name can go.


def name_lists(outline: Outline, lines: range) -> Iterator[NameList]:
    for number in lines:
        line = outline.lines[number].rstrip()
        for found in _LIST.finditer(line) if line.count(",") + line.count("、") >= 2 else ():
            names = [(mark, name) for mark, name in _ONE.findall(found[0]) if name != "and"]
            is_part = _GOES_ON.match(line, found.end()) or _SAMPLES.search(line[: found.start()][-24:])
            if len(names) >= FEWEST_NAMES and not is_part:
                yield NameList(
                    Span.on_line(outline.path, number, *found.span()),
                    frozenset(name_key(name) for _, name in names),
                    all(mark for mark, _ in names),
                    Span.point(outline.path, number, found.end("head")),
                )
