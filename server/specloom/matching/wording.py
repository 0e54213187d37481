"""The text that is compared: the part of an item's that says what it is about, and a document's lines."""

import re
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.matching.terms import key_terms
from specloom.model import Item
from specloom.read.stubs import without_stubs
from specloom.text import regex

_ID = regex(
    r"(?<![A-Za-z])(?:(?:FR|NFR|SC|REQ|US|AC|TASK|ADR)[-\dA-Z]{0,20}\d[a-z]?|T\d{2,4}[a-z]?)(?![A-Za-z])"
    r"|(?i:\b(?:decision|task|property|requirements?|user story|phase)[- #]{0,2}\d[\d.]{0,9})"
)
# Lines that hold citations or bookkeeping.
_LABELLED = regex(
    r"[-*+_ (]{0,6}(?:(?:requirements?|requisitos?|需求|要件|요구사항)[*_ ]{0,4}[:：][*_ ]{0,4}(?:[A-Z-]{0,20}\d|all\b)"
    r"|(?:validates|depends(?: on)?|dependencies|status|priority|estimate|effort|owner|assignee)[*_ ]{0,4}[:：])",
    re.IGNORECASE,
)
_WRAP = regex(r"(?<![.:!?。|])\n(?=[a-zà-ÿ`(\u3040-\u9fff]|\d++(?![.)] ))")
_RUN = 40
_LINKAGE = regex(r"\b(?:implements|covers)\b[*_]{0,2}:", re.IGNORECASE)


def wording(item: Item) -> str:
    """Without IDs, which would make items alike for citing the same thing."""
    return _wording(item.title, item.text)


@lru_cache(maxsize=4096)
def _wording(title: str, text: str) -> str:
    # A heading's item may hold its title apart from its text.
    letters = "".join(filter(str.isalnum, title))[:24]
    is_inside = letters in "".join(filter(str.isalnum, text[: 2 * len(title) + 80]))
    return without_ids(text if is_inside else f"{title}\n{text}")


@lru_cache(maxsize=4096)
def without_ids(text: str) -> str:
    lines = (line for line in without_stubs(text).split("\n") if not _LABELLED.match(line))
    return _LINKAGE.sub(" ", _ID.sub(" ", "\n".join(lines)))


def unwrapped(text: str) -> list[str]:
    """The lines of a text, with those that only continue a sentence joined to it."""
    return _WRAP.sub(" ", text).split("\n")


class Passages(NamedTuple):
    lines: dict[int, frozenset[str]]  # The key terms of each line that has any, fenced ones included.
    vocabulary: frozenset[str]


def passages(outline: Outline, language: str, left_out: frozenset[int] = frozenset()) -> Passages:
    """For `outline.derive`."""
    numbered = enumerate(outline.source.lines)
    lines = {n: found for n, line in numbered if n not in left_out and (found := key_terms(line, language))}
    return Passages(lines, frozenset().union(*lines.values()))


def vocabulary(outline: Outline, language: str) -> frozenset[str]:
    """For `outline.derive`: that of `passages`, from runs of lines that an edit mostly leaves as they were."""
    lines = outline.source.lines
    return frozenset().union(*(_run_terms(tuple(lines[n : n + _RUN]), language) for n in range(0, len(lines), _RUN)))


@lru_cache(maxsize=256)
def _run_terms(lines: tuple[str, ...], language: str) -> frozenset[str]:
    return frozenset().union(*(key_terms(without_stubs(line), language) for line in lines))


def block_texts(outline: Outline) -> tuple[str, ...]:
    """For `outline.derive`: each heading, paragraph, list item and table row."""
    return tuple(without_ids(outline.wording(block.line, block.end, block.column)) for block in outline.blocks)
