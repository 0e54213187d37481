"""Lists that are announced with their length: "three pages — Home, Search, Help —"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.text import Span, regex

NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER = rf"(?<![\w./~+#<>≥≤=$–-])(?P<n>(?i:{'|'.join(NUMBER_WORDS[3:])})|[3-9]|1[0-2])"
_NOUN = r" (?P<noun>(?:[A-Za-z][\w-]* ){0,3}?[a-z][\w-]*s)"
_ENTRIES = r"(?P<list>[^:;()—–|]{5,300}?)"
_ANNOUNCED = [
    regex(_NUMBER + _NOUN + rest)
    for rest in (rf" ?— ?{_ENTRIES} ?—", rf" \({_ENTRIES}\)", rf": {_ENTRIES}(?:\.(?: |$)|$)")
]
_MAY_ANNOUNCE = regex(r"s(?: ?—| \(|: )")
# The number is a bound, a measure or a name, or the noun is not what is listed.
_NOT_A_LENGTH = regex(
    r"(?:\b(?:least|most|than|to|of|about|over|under|max\w*|min\w*|top|first|last|next|every|per|or|other|remaining"
    r"|phase|step|story|level|version|tier|option|week|day|wave|stage|principle|python|java|node|angular|vue|react|php|net))\W{1,3}$",
    re.IGNORECASE,
)
_NO_NOUN = regex(
    r"\b(?:of|in|on|for|with|to|per|and|or|across|from|is|as|has|was|its|this|more|each|by|at|the"
    r"|(?:milli)?seconds|minutes|hours|days|weeks|months|years|times|characters|chars|lines|tasks|tests|cases|ms)\b"
)
_SEPARATOR = regex(r", (?:and |or )?| and | or ")
# Each of these lets an entry stand for several, or the list for more.
_OPEN_ENDED = regex(
    r"\b(?:etc|e\.g|including|such as|like|plus|respectively|see|in that order|both|each|all|with|two|three|x\d)\b"
    r"|\.\.\.|…|[*+/&×{\d]"
)
_LONGEST_ENTRY = 3  # Words.


class AnnouncedList(NamedTuple):
    span: Span  # Of the number.
    number: int
    noun: str
    entries: tuple[str, ...]
    place: Span  # Of the entries.


def announced_lists(outline: Outline, lines: range) -> Iterator[AnnouncedList]:
    for number in lines:
        line = outline.lines[number]
        for pattern in _ANNOUNCED if _MAY_ANNOUNCE.search(line) else ():
            for found in pattern.finditer(line):
                is_plain = not outline.code_span_at(number, found.start()) and not _NO_NOUN.search(found["noun"])
                if is_plain and not _NOT_A_LENGTH.search(line[: found.start()][-30:]) and (names := _entries(found)):
                    stated = int(found["n"]) if found["n"].isdigit() else NUMBER_WORDS.index(found["n"].lower())
                    span, place = (Span.on_line(outline.path, number, *found.span(each)) for each in ("n", "list"))
                    yield AnnouncedList(span, stated, found["noun"], names, place)


def _entries(found: re.Match[str]) -> tuple[str, ...]:
    """Nothing unless each is plainly one name."""
    entries = tuple(_SEPARATOR.split(found["list"]))
    are_names = all(0 < len(each.split()) <= _LONGEST_ENTRY for each in entries)
    return entries if len(entries) > 2 and are_names and not _OPEN_ENDED.search(found["list"]) else ()
