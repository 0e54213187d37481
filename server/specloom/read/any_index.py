"""Looks up the items of a bundle of any format by ID, and tells cheaply which series a file could cite."""

import re
from functools import lru_cache

from specloom.model import Bundle, Kind, Naming
from specloom.read.definitions import Index
from specloom.read.drafts import Definition
from specloom.read.ids import ID_WORDS, NUMBERED, Id, id_pattern, parse_id
from specloom.read.requirements import REQUIREMENT_WORD
from specloom.read.task_series import named_id
from specloom.text import Source, regex

# What stands before a number, with the text reversed: a pattern that starts on a digit is much the faster.
_BEFORE_NUMBER = regex(r"\d[ :*_#.：|-]{0,6}+([A-Za-z]{1,14}+|[^\x00-\x7f]{1,2})")
_WORDS_OF_STEMS = {
    NUMBERED: rf"R|ACs?|(?i:{REQUIREMENT_WORD}|validates|valida|criteri(?:on|a))",
    "TASK": rf"{ID_WORDS['TASK']}|(?i:(?:sub)?tasks?|depend\w*)",
    "PROPERTY": rf"{ID_WORDS['PROPERTY']}|(?i:propert(?:y|ies))",
    "DECISION": rf"{ID_WORDS['DECISION']}|(?i:decisions?)",
    "US": rf"{ID_WORDS['US']}|(?i:stor(?:y|ies))",
}


def index_of(bundle: Bundle) -> Index:
    if index := bundle.fact(Index):
        return index
    written = (item for item in bundle.items if item.naming is Naming.WRITTEN)
    blocks = (
        (item, outline.block_at(item.span.line)) for item in written if (outline := bundle.outline(item.span.path))
    )
    return Index(Definition(item, id_of(item.id, item.kind), block) for item, block in blocks if block)


@lru_cache(maxsize=16384)
def id_of(text: str, kind: Kind) -> Id | None:
    """What an item is looked up by, in any format."""
    if kind is Kind.PRINCIPLE or len(text) > 40:
        return None
    match = id_pattern(()).fullmatch(text)
    parsed = parse_id(match) if match else named_id(text)
    return parsed._replace(stem=NUMBERED) if parsed and text[0].isdigit() and kind is not Kind.TASK else parsed


def series_hints(source: Source) -> frozenset[str]:
    """Holds `hint_of(stem)` for each series that a file could cite. Far cheaper than a scan."""
    return frozenset(hint for word in set(_BEFORE_NUMBER.findall(source.text[::-1])) for hint in _hints(word[::-1]))


def hint_of(stem: str) -> str:
    """Its last letters, which are all that is seen of `AC-A11Y` before a number."""
    return str([stem, *re.findall(r"[A-Z]+", stem)][-1])


@lru_cache(maxsize=16384)
def _hints(word: str) -> tuple[str, ...]:
    # Only the last two letters of a word are seen where it is not in ASCII.
    is_ending = not word.isascii()
    stems = [
        stem
        for stem, words in _WORDS_OF_STEMS.items()
        if (f"{word}|" in words if is_ending else re.fullmatch(words, word))
    ]
    # The end of a test's name, as in `locksFr012`.
    return *stems, word.upper(), *(each.upper() for each in re.findall(r"(?<=[a-z])[A-Z]+[a-z]*$", word))
