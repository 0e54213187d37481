"""Sections that are known by their titles."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from specloom.markdown.blocks import Block, BlockKind, nest_in_sections
from specloom.markdown.normalise import normalise, plain
from specloom.markdown.outline import Outline, strip_markup
from specloom.text import Span, regex

K = TypeVar("K")
_LABEL = regex(r"(?:\*\*|__)[^*]{1,80}(?:\*\*|__)|[\w -]{1,40}:$")
_STUB = regex(r"\s*[_*]+\(?(?:filled|to be filled|written) (?:in|at|during|by)\b", re.IGNORECASE)
_HASHES = regex(r" {0,3}(#{2,6}+|#(?= )) *")
_LONGEST_TITLE = 200


class Titles(Generic[K]):
    """Names, each with a pattern that is sought in a title in lower case, without markup and accents."""

    def __init__(self, patterns: Mapping[K, str], opening: str = "") -> None:
        self._patterns = {name: re.compile(f"{opening}(?:{pattern})") for name, pattern in patterns.items()}

    def names(self, title: str) -> Iterator[K]:
        """Those that fit, in the order that they were given."""
        text = plain(strip_markup(title[:_LONGEST_TITLE]))
        return (name for name, pattern in self._patterns.items() if pattern.search(text))

    def name(self, title: str) -> K | None:
        return next(self.names(title), None)


class Section(NamedTuple):
    block: Block  # Its heading or label.
    heading: Span
    lines: range  # Below a heading; a label's own line is the first.
    is_written: bool  # False while it is empty or holds only its stub.


def sections_of(outline: Outline, titles: Titles[K], *, labels: bool = False) -> Iterator[tuple[K, Section]]:
    """With `labels`, a bold or short line opens a section as a heading does."""
    for block in outline.blocks if labels else outline.headings:
        if not (block.level or is_label(outline, block)):
            continue
        if (name := titles.name(outline.title(block) if block.level else outline.first_line(block))) is not None:
            lines = range(block.line + 1, block.extent) if block.level else _under_label(outline, block)
            yield name, Section(block, outline.span(block), lines, _is_written(outline, lines))


def is_stub(line: str) -> bool:
    return bool(_STUB.match(line))


def is_label(outline: Outline, block: Block) -> bool:
    """Whether a block opens with bold words or is a short line with a colon, which people use as headings."""
    return block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM) and bool(_LABEL.match(outline.first_line(block)))


def _is_written(outline: Outline, lines: range) -> bool:
    return any((outline.lines[n].strip(" -") and not is_stub(outline.lines[n])) or outline.fence_at(n) for n in lines)


def _under_label(outline: Outline, label: Block) -> range:
    if label.kind is BlockKind.ITEM:
        return range(label.line, label.extent)
    for block in outline.blocks_in(label.line + 1, label.heading.extent if label.heading else len(outline.lines)):
        if block.level or (block.kind is BlockKind.PARAGRAPH and not block.parent and is_label(outline, block)):
            return range(label.line, block.line)
    return range(label.line, label.heading.extent if label.heading else len(outline.lines))


def hash_headings(visible: Sequence[str]) -> list[Block]:
    """Only the `#` headings of masked lines, for a format whose own tool sees no others. It needs no parse."""
    markers = ((number, _HASHES.match(normalise(line))) for number, line in enumerate(visible) if "#" in line[:4])
    found = [Block(BlockKind.HEADING, line, line + 1, each.end(), len(each[1])) for line, each in markers if each]
    nest_in_sections(found, len(visible))
    return found
