"""Things that are known by a word and a number, such as "Phase 2", "Epics 1-3" and "AC: #1, #4"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import Block, Outline, after_box
from specloom.model import Kind, Naming
from specloom.read.drafts import Draft
from specloom.read.ids import Id, parse_number
from specloom.read.mentions import Mention
from specloom.text import Span, regex

_NUMBER = r"(?P<number>\d{1,3}(?:\.\d{1,3}){0,2})(?P<suffix>[a-z])?(?![A-Za-z\d%]|\.\d)"
_JOINT = r"(?P<range>[–-]|\.\.|(?: – | to | through ))|,? (?:and|&) |, ?| ?[/+] ?"
_COUNTS = regex(r" (?!and\b|to\b|through\b|or\b)[a-z]")  # A word after a further number makes it a count.
_AFTER_A_TITLES_NUMBER = regex(r"\**(?: ?\([^)]*\))? ?(?::|[—–-] |$)")
_DECORATION = r"(?:[ *_~]|[^\w\x00-\x7f])*+"


class Numbering(NamedTuple):
    stem: str  # Of its `Id`.
    lead: str  # What stands before the number in its ID.
    word: str  # A pattern for what may stand there in a text.

    def id(self, number: str, suffix: str = "") -> Id:
        return Id(self.stem, parse_number(number), suffix)

    def draft(self, outline: Outline, block: Block, kind: Kind = Kind.TASK) -> Draft | None:
        """For a block that opens with one. File names and other tools hold its number too, so it is not renamed."""
        opening = re.compile(rf"{_DECORATION}(?P<whole>(?:{self.word}){_NUMBER})")
        if not (match := opening.match(outline.lines[block.line], after_box(outline, block))):
            return None
        span, suffix = Span.on_line(outline.path, block.line, *match.span("whole")), match["suffix"] or ""
        shown = f"{self.lead}{match['number']}{suffix}"
        return Draft(self.id(match["number"], suffix), shown, kind, block, span, Naming.NONE)

    def mentions(self, outline: Outline) -> list[Mention]:
        """None is firm: the format knows where one has to resolve."""
        return outline.scan(_mentions, self)

    def listed(self, outline: Outline, line: int, column: int) -> list[Mention]:
        """The list at a column, where the word may be left out."""
        text, found = outline.lines[line], list[Mention]()
        one = rf"(?P<whole>(?P<word>{self.word})?#?{_NUMBER})"
        match, following = re.compile(one).match(text, column), re.compile(rf"(?:{_JOINT}){one}")
        while match and not (found and not match["word"] and _COUNTS.match(text, match.end())):
            id_ = self.id(match["number"], match["suffix"] or "")
            is_range = bool(found and match["range"])
            if is_range and id_ <= found[-1].id:
                break
            span = Span.on_line(outline.path, line, match.start("whole" if match["word"] else "number"), match.end())
            shown = f"{self.lead}{match['number']}{id_.suffix}"
            found.append(Mention(id_, shown, span, closes_range=is_range, firm=False))
            match = following.match(text, match.end())
        return _with_runs(found)


def is_title(outline: Outline, draft: Draft) -> bool:
    """As "Phase 2: Search" is, and "Phase 2 risks" and "Phases 1-4" are not."""
    return bool(_AFTER_A_TITLES_NUMBER.match(outline.lines[draft.span.line], draft.span.end_column))


def _with_runs(listed: list[Mention]) -> list[Mention]:
    for position, each in enumerate(listed):
        if each.closes_range:
            run = listed[position - 1].span._replace(end_column=each.span.end_column)
            listed[position - 1 : position + 1] = listed[position - 1]._replace(run=run), each._replace(run=run)
    return listed


def _mentions(outline: Outline, lines: range, numbering: Numbering) -> Iterator[Mention]:
    start = re.compile(rf"(?<![A-Za-z\d])(?:{numbering.word})#?\d")
    for number in lines:
        position = 0
        while match := start.search(outline.prose[number], position):
            found = numbering.listed(outline, number, match.start())
            position = found[-1].span.end_column if found else match.end()
            yield from found
