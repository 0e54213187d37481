"""The requirement IDs in a source file's comments and test names."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.code.facts import Place, Snippet, SourceFile
from specloom.read.ids import unpadded
from specloom.read.standards import is_anothers
from specloom.text import regex

Key = tuple[str, str]
"""Letters and number, equal for `FR-012`, `FR12` and `fr_012`. Numbered criteria such as `2.3` have no letters."""

_CONTEXT = 120
_NUMBER = r"(\d{1,5}(?:\.\d{1,3})*[a-z]?)"
_WRITTEN = regex(rf"(?<![\w-])([A-Z]{{2,10}}(?:-[A-Z]{{2,12}}){{0,2}})[-_]?{_NUMBER}(?!\w)")
# `test_fr_012_locks`, `testFR012Locks`, `TestFr012`.
_IN_IDENTIFIER = regex(r"((?<![A-Za-z])[a-z]{2,5}|(?<![A-Z])[A-Z](?:[A-Z]{1,4}|[a-z]{1,4}))_?(\d{1,5})(?![\da-z])")
_CRITERIA = regex(
    r"\b(?:Requirements?|Reqs?\.?)[:* ]{1,4}(\d+\.\d+(?:(?:, ?| and |, and )\d+\.\d+)*+)(?!\.?\d)", re.IGNORECASE
)
_HINT = regex(r"(?<=([A-Za-z]{2}))[-_]?(\d{1,5})|[Rr][Ee][Qq][A-Za-z]{0,9}[:*. ]{1,5}\d")


class Mention(NamedTuple):
    key: Key
    written: str
    place: Place
    within: Snippet
    is_test: bool

    @property
    def line(self) -> str:
        """Of the comment, or the test's name."""
        return self.within.text.split("\n")[self.place.line - self.within.place.line].strip()


def _key(letters: str, number: str) -> Key:
    return letters.upper(), unpadded(number)


def key_of(identifier: str) -> Key | None:
    """The key of an ID as a spec defines it; None for one that code could not cite beyond doubt."""
    if re.fullmatch(r"\d+\.\d+", identifier):
        return _key("", identifier)
    match = _WRITTEN.fullmatch(identifier)
    return _key(match[1], match[2]) if match else None


def hint_of(key: Key) -> Key:
    return (key[0][-2:], re.split(r"\D", key[1])[0]) if key[0] else ("", "")


def hints(text: str) -> frozenset[Key]:
    """Holds `hint_of(key)` for every key that a file could mention. Far cheaper than a parse."""
    return frozenset(_key(letters, number) for letters, number in set(_HINT.findall(text)))


def mentions(file: SourceFile) -> list[Mention]:
    """Without those that are plainly a standard's, such as "NIST 800-53 control SC-7"."""
    found = [mention for comment in file.comments for mention in _in_text(comment, is_test=False)]
    for test in file.tests:
        found += _in_identifier(test) if test.text.isidentifier() else _in_text(test, is_test=True)
    return sorted(found, key=lambda mention: mention.place)


def _in_text(snippet: Snippet, *, is_test: bool) -> Iterator[Mention]:
    for match in _WRITTEN.finditer(snippet.text):
        if not _is_anothers(match):
            yield Mention(_key(match[1], match[2]), match[0], snippet.place_of(*match.span()), snippet, is_test)
    for listed in _CRITERIA.finditer(snippet.text):
        numbers = list(re.compile(r"\d+\.\d+").finditer(snippet.text, *listed.span(1)))
        for match in () if _is_anothers(numbers[0]) or _is_anothers(numbers[-1]) else numbers:
            yield Mention(_key("", match[0]), match[0], snippet.place_of(*match.span()), snippet, is_test)


def _is_anothers(match: re.Match[str]) -> bool:
    start = max(match.string.rfind("\n", 0, match.start()) + 1, match.start() - _CONTEXT)
    line = match.string[start : match.end() + _CONTEXT].partition("\n")[0]
    return is_anothers(line, match.start() - start, match.end() - start)


def _in_identifier(snippet: Snippet) -> Iterator[Mention]:
    for match in _IN_IDENTIFIER.finditer(snippet.text):
        yield Mention(_key(match[1], match[2]), match[0], snippet.place_of(*match.span()), snippet, True)
