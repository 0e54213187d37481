"""Checkboxes."""

from functools import lru_cache
from typing import NamedTuple

from specloom.markdown.blocks import Block
from specloom.markdown.outline import Outline
from specloom.text import regex

# `[ x]` is a slip for `[x]`. Before `(` or `[label]`, it is the text of a link. Kiro puts `*` after an optional task.
_SHAPE = r"\[ *(?P<box>{marks}?) *\](?!\(|\[[a-z])(?P<optional>\\?\*(?!\*\w))?"
BOX = _SHAPE.format(marks="[xX~/-]")
_KNOWN, _ANY = (regex(f"{each} *") for each in (BOX, _SHAPE.format(marks=r"(?:[^\]\s]\ufe0f?)")))


class Box(NamedTuple):
    mark: str  # Empty for an open box.
    end: int  # The column at which the text after it starts.
    is_optional: bool


def box(outline: Outline, block: Block, *, any_mark: bool = False) -> Box | None:
    """The box that opens a block. Without `any_mark`, a tag such as `[P]` is none."""
    line = outline.lines[block.line]
    return _box_at(line, block.column, any_mark) if "[" in line else None


@lru_cache(maxsize=1024)
def _box_at(line: str, column: int, any_mark: bool) -> Box | None:
    match = (_ANY if any_mark else _KNOWN).match(line, column)
    return Box(match["box"][:1].lower(), match.end(), bool(match["optional"])) if match else None


def after_box(outline: Outline, block: Block) -> int:
    found = box(outline, block)
    return found.end if found else block.column
