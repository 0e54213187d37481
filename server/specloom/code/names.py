"""Where a source file has a name: loosely, as a word, or as a definition."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from specloom.code.languages import language_of
from specloom.code.positions import Positions, with_plain_breaks
from specloom.code.read import read_source
from specloom.text import Source, Span, paths, regex

_LONGEST_STUB = 500
_WORD = regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_NAME = regex(r"\w+")
# Words for a symbol's part in the design, which come and go while its subject stays.
_INCIDENTAL = frozenset(
    """i use get fetch create build make handle on for by to from with async service manager controller handler helper
    util utils impl component configuration config command query request response dto model schema type props""".split()  # noqa: SIM905
)
_KEYWORD = (
    r"(?:class|interface|enum|struct|trait|protocol|object|mixin|module|defmodule|model|type|typealias|def|fn|fun|func"
    r"|function|templ|const|val) (?:\([^()\n]{0,80}\) )?"
)
# For the languages that have no grammar here.
_DEFINITION = regex(rf"^[ \t]*+(?:[a-z@][\w()]*+ ){{0,4}}?{_KEYWORD}([A-Za-z_]\w*)", re.MULTILINE)


def squeezed(text: str) -> str:
    """Equal for `OpenVent`, `open_vent` and `open-vent`."""
    return text.lower().replace("_", "").replace("-", "")


def stem_of(path: str) -> str:
    """The name that a file stands for, squeezed: `vent-flap.test.tsx` gives `ventflaptest`."""
    return squeezed(paths.name(path).rpartition(".")[0]).replace(".", "")


def has_no_code(source: Source) -> bool:
    """Whether a file is blank, or is a short source file of comments alone."""
    text, language = source.text, language_of(source.path)
    if language and len(text) <= _LONGEST_STUB:
        comments = [f"{re.escape(each)}.*" for each in language.line_comments]
        comments += ["(?s:.*?)".join(map(re.escape, language.block_comment))] if language.block_comment else []
        text = re.sub("|".join(comments), "", text)
    return not text.strip()


class Glimpse(NamedTuple):
    is_empty: bool
    counts: Mapping[str, int]  # Of the names that it has, in any casing style, also inside longer ones.


@dataclass(frozen=True)
class Sought:
    """For `Project.derived`. Most typing leaves what it gives as it was."""

    names: frozenset[str]

    def __call__(self, source: Source) -> Glimpse:
        text = squeezed(source.text) if self.names else ""
        counts = {name: found for name, form in _forms(self.names) if (found := text.count(form))}
        return Glimpse(has_no_code(source), counts)


@lru_cache(maxsize=64)
def _forms(names: frozenset[str]) -> list[tuple[str, str]]:
    return [(name, squeezed(name)) for name in names]


def name_words(name: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(name)]


class Likeness:
    """Finds a name, or another for the same thing: plans name a symbol, and the work names it a little differently."""

    def __init__(self, name: str, homes: Collection[str]) -> None:
        """`homes` are the files that were to have it."""
        self._form = squeezed(name)
        self._subject = _singular(word for word in name_words(name) if word not in _INCIDENTAL)
        self._homes_of_a_type = homes if name[0].isupper() else ()

    def is_in(self, source: Source, text: str) -> bool:
        """`text` is the file's own, squeezed."""
        subject, stem = self._subject, stem_of(source.path)
        if has_no_code(source):
            return False
        if self._form in text or self._form in stem:
            return True
        beside = [paths.name(source.path), *definitions_in(source)] if source.path in self._homes_of_a_type else ()
        if any(subject & _singular(name_words(each)) for each in beside):
            return True
        if not subject or not language_of(source.path):
            return False
        if len(subject) == 1:
            return subject <= _singular(name_words(paths.name(source.path)))
        names = {stem, *(_NAME.findall(text) if all(word in text for word in subject) else ())}
        return any(all(word in each for word in subject) for each in names)


def _singular(words: Iterable[str]) -> set[str]:
    return {word.removesuffix("s") for word in words}


def word_in(source: Source, name: str) -> Span | None:
    found = re.search(rf"(?<![\w$]){re.escape(name)}(?![\w$])", source.text) if name in source.text else None
    return source.span_of(*found.span()) if found else None


def may_define(source: Source, name: str) -> bool:
    """A quick guess at which files are worth parsing."""
    lines = "\n".join(line[:300] for line in source.lines if name in line)
    return bool(re.search(rf"(?m){_KEYWORD}{re.escape(name)}\b|(?<![.\w]){re.escape(name)}\(.*[{{(]\s*$", lines))


def definitions_in(source: Source) -> Mapping[str, Span]:
    """The first of each name."""
    return _definitions(source.path, source.text)


@lru_cache(maxsize=64)
def _definitions(path: str, text: str) -> dict[str, Span]:
    if (language := language_of(path)) and language.family:
        return {each.name: Span(path, *each.place) for each in reversed(read_source(path, text).definitions)}
    text = with_plain_breaks(text)
    positions, found = Positions(text), list(_DEFINITION.finditer(text))
    return {each[1]: Span(path, *positions.place(*each.span(1))) for each in reversed(found)}
