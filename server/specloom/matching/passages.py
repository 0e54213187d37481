"""A document as the lines that other text can be held against."""

from typing import NamedTuple

from specloom.markdown.outline import Outline
from specloom.matching.terms import key_terms
from specloom.matching.wording import without_ids


class Passages(NamedTuple):
    lines: dict[int, frozenset[str]]  # The key terms of each line that has any, fenced ones included.
    vocabulary: frozenset[str]


def passages(outline: Outline, language: str, left_out: frozenset[int] = frozenset()) -> Passages:
    """For `outline.derive`."""
    numbered = enumerate(outline.source.lines)
    lines = {n: found for n, line in numbered if n not in left_out and (found := key_terms(line, language))}
    return Passages(lines, frozenset().union(*lines.values()))


def block_texts(outline: Outline) -> tuple[str, ...]:
    """For `outline.derive`: each heading, paragraph, list item and table row."""
    return tuple(without_ids(outline.wording(block.line, block.end, block.column)) for block in outline.blocks)
