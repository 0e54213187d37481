"""Finds the markers that an author leaves for later.

What weighs one is imported only when a file has a candidate.
"""

from collections.abc import Iterator

from specloom.markdown import Outline
from specloom.text import Span, regex

_CLARIFICATION = regex(
    r"\[ ?(?i:NEEDS[ _-]CLARIFICATION)\b(?P<question>(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,600}+)\]?"
    # A plan's field, as in `**Storage**: NEEDS CLARIFICATION`.
    r"|(?:(?<=\*\*: )|(?<=:\*\* ))NEEDS CLARIFICATION(?= ?(?:$|[(:—–-]))"
)
_PLACEHOLDER = regex(
    r"(?<![A-Za-z0-9_./\\#@=-])(?:TBD|TODO|XXX)(?![A-Za-z0-9/\\]|[_.-]\w)|(?<![?\w])\?{3,}|<(?i:insert\b)[^<>]{0,80}>"
)
# An entry of a glossary, and the title of IEEE 830's appendix.
_EXPLAINS_IT = regex(r"^\W*TBD\W+(?i:to be de(?:termined|fined|cided))\W*$|^#.*\bTBD\)? [Ll]ist\b")
_PLACEHOLDER_HINT = regex(r"TBD|TODO|XXX|\?\?\?|<[Ii]")


def clarification_markers(outline: Outline) -> list[tuple[Span, str]]:
    """Each open marker with its question."""
    return outline.scan(_markers)


def placeholders(outline: Outline) -> list[Span]:
    if not (spans := outline.scan(_placeholders)):
        return []
    from specloom.read.marker_context import is_excused_by_its_place

    return [span for span in spans if not is_excused_by_its_place(outline, span)]


def _markers(outline: Outline, lines: range) -> Iterator[tuple[Span, str]]:
    for number in lines:
        line = outline.prose[number]
        for match in _CLARIFICATION.finditer(line) if "CLARIF" in line or "larification" in line else ():
            from specloom.read.marker_context import is_open_question

            question = outline.visible[number][slice(*match.span("question"))].strip(" :：—–-")
            if is_open_question(match, question):
                yield Span.on_line(outline.path, number, *match.span()), question


def _placeholders(outline: Outline, lines: range) -> Iterator[Span]:
    for number in lines:
        line = outline.prose[number]
        may_have_some = _PLACEHOLDER_HINT.search(line) and not _EXPLAINS_IT.search(line)
        for match in _PLACEHOLDER.finditer(line) if may_have_some else ():
            from specloom.read.marker_context import is_slot

            if is_slot(match):
                yield Span.on_line(outline.path, number, *match.span())
