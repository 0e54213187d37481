"""The numbered scenarios and steps of a bundle, and the places that cite one by its number."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import BlockKind, Outline
from specloom.model import Item
from specloom.text import Span, regex

_PART = r"(?P<word>scenario|step)s? #?(?:\d{1,2} ?[-–] ?)?(?P<number>\d{1,2})(?![\w.]\w|\w)"
_FILE = r"`?(?P<file>(?<![\w-])[\w-]++\.md|quickstart)`?"
_OF_A_FILE = [regex(each, re.IGNORECASE) for each in (rf"{_FILE},? {_PART}", rf"{_PART} (?:from|in|of) {_FILE}")]
_OF_A_STORY = regex(
    r"(?:\bUS-?|\b(?:User )?Story )(?P<story>\d{1,2})[,:]? ?(?:(?i:(?:acceptance )?scenarios?) |[- /]AS-?|/AC)"
    r"(?:\d{1,2} ?[-–] ?)?(?P<number>\d{1,2})(?![\w.]\w|\w)"
)
_OTHER_FEATURE = regex(r"\b(?:feature|spec) #?\d{3}\b|\b\d{3}-[a-z]|\.\./", re.IGNORECASE)
_DEFINED = regex(r"\W*(?:\d+\. )?(?:[A-Z]\w+ )?(?P<word>Scenario|Step) #?(?P<number>\d{1,2})\b", re.IGNORECASE)
_SCENARIO = regex(r"[*_ ]*(?:Given|When|Dado|Дано|假设|假如|给定|前提)", re.IGNORECASE)


class PartMention(NamedTuple):
    span: Span
    word: str  # "scenario" or "step".
    number: int
    holder: str  # A file's name, or a story's ID.


def part_mentions(outline: Outline, lines: range) -> Iterator[PartMention]:
    for number in lines:
        line = outline.lines[number]
        if "cenario" not in line and "tep" not in line and "AS" not in line and "/AC" not in line:
            continue
        if _OTHER_FEATURE.search(line):
            continue
        for found in (found for each in _OF_A_FILE for found in each.finditer(line)):
            name = found["file"].lower().removesuffix(".md") + ".md"
            span = Span.on_line(outline.path, number, *found.span())
            yield PartMention(span, found["word"].lower(), int(found["number"]), name)
        for found in _OF_A_STORY.finditer(line):
            span = Span.on_line(outline.path, number, *found.span())
            yield PartMention(span, "scenario", int(found["number"]), f"US{found['story']}")


def parts_of_file(outline: Outline, word: str) -> dict[int, Span]:
    """Those that open a heading or a line with the word and a number."""
    opened = ((block, _DEFINED.match(outline.first_line(block))) for block in reversed(outline.blocks))
    return {int(each["number"]): outline.span(block) for block, each in opened if each and each["word"].lower() == word}


def scenarios_of_story(outline: Outline, story: Item) -> dict[int, Span]:
    """Nothing unless they are a numbered list."""
    blocks = outline.blocks_in(story.extent.line, story.extent.end_line + 1)
    numbered = [each for each in blocks if each.kind is BlockKind.ITEM and not each.parent and each.marker[0].isdigit()]
    if not any(_SCENARIO.match(outline.first_line(each)) for each in numbered):
        return {}
    written = {int(each.marker[:-1]): outline.span(each) for each in numbered}
    return {position: outline.span(each) for position, each in enumerate(numbered, 1)} | written
