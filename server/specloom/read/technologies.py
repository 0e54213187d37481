"""The languages and libraries that a design says it is built with, and their versions."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import Outline, Titles, line_fields, sections_of
from specloom.text import Span, regex

_STACK = (
    r"tech(?:nical|nology)?[ -](?:context|stack|choices)|technologies|^\W*(?:\d[\d.]* )?stack\W*$|language ?/ ?version"
    r"|contexto tecnico|stack tecnologic|tecnologias|technologie|技术栈|技术上下文|技术选型|技術スタック"
    r"|技術コンテキスト|使用技術"
)
_LIBRARIES = r"dependencies|dependencias|libraries|frameworks?\b|依赖|依存"
_SECTIONS = Titles({"stack": f"{_STACK}|{_LIBRARIES}"})
_LIBRARY_LISTS = Titles(
    {"libraries": rf"^\W*(?:(?:primary|main|key|core|new|external|主要|主な|外部) ?)(?:{_LIBRARIES})"}
)
_VERSION = regex(
    r"(?:(?<=[\s(|@*`])|(?=[>^~=≥]))(?P<sign>(?:>=|≥|==|~=|[\^~]) ?|)v?"
    r"(?P<version>(?P<numbers>\d{1,3}(?:\.\d{1,4}){0,3})(?:\.[x*]){0,2})(?![0-9A-Za-z%_]|\.\d)"
)
_OPEN = regex(r"[*`]* ?\(?(?:\+(?! ?\w)|(?:or|and) (?:later|newer|higher|above|up)|minimum|以上|以降|이상)|\+")
# A span of versions, a choice of them, a step from one to another, or one that is ruled out.
_NOT_ONE = regex(
    r"[*`]* ?(?:[-–~/,&]|or|and|to) ?v?\d|[*`]* ?(?:→|->|=>)|[*`]* (?:is |are )?(?:not|isn't|unsupported)\b"
)
_COUNT = regex(r"\d+\+? +[^\W\d]")  # As in "Jest (40 tests)" and "the next 30 days".
_NAME = regex(r"(?:[@.]?[A-Za-z][A-Za-z0-9_./#-]*+ ?){1,5}$")
_JOINING = regex(r"(?:^|.* )(?:with|and|using|uses|on|via|in|for|the|existing|current|mit|und|con|com) ", re.I)
_FLOOR = regex(r"minimum|at least|\bmin\b", re.IGNORECASE)
_NOT_IN_USE = regex(r"\b(?:not|no|instead of|rather than|reject\w*|legacy|previous\w*|was|e\.g)\b[^,;|()]*$", re.I)
_ASIDE = regex(r"\([^()]*\)")
_ENTRY = regex(
    r"(?:^|[,;]| \+ ) *+[-*]? *+[*`]*+([@A-Za-z][\w./@-]*+(?: [A-Z][\w.]*+){0,2})[*`]*+(?= *+(?:$|[-,;+:—^~>=]|v?\d))"
)
_LONGEST_NAME = 80


class StatedVersion(NamedTuple):
    name: str
    numbers: tuple[int, ...]
    is_floor: bool  # As in "3.11+".
    span: Span  # The name and the version.
    version: Span  # Without its sign.
    written: str  # The text of `version`.


class Listed(NamedTuple):
    name: str
    key: str
    span: Span


def name_key(name: str) -> str:
    """Equal for `Tailwind CSS` and `tailwindcss`, and for `React.js` and `react`."""
    return re.sub(r"[^a-z0-9]", "", name.lower()).removesuffix("js")


def stated_versions(outline: Outline) -> list[StatedVersion]:
    lines = {line for _, section in sections_of(outline, _SECTIONS, labels=True) for line in section.lines}
    return [each for line in sorted(lines) for each in _versions_on(outline, line)]


def listed_libraries(outline: Outline) -> list[Listed]:
    """The entries of a list such as Primary Dependencies."""
    starts = {line: 0 for _, section in sections_of(outline, _LIBRARY_LISTS) for line in section.lines}
    for label, (span, _) in line_fields(outline, 0, len(outline.lines)):
        if _LIBRARY_LISTS.name(label):
            starts |= dict.fromkeys(span.lines, 0) | {span.line: span.column}
    found = []
    for line, column in starts.items():
        text = _ASIDE.sub(lambda aside: " " * len(aside[0]), outline.lines[line])
        for entry in _ENTRY.finditer(text[column:].rjust(len(text))):
            found.append(Listed(entry[1], name_key(entry[1]), Span.on_line(outline.path, line, *entry.span(1))))
    return found


def _versions_on(outline: Outline, line: int) -> Iterator[StatedVersion]:
    text = outline.lines[line]
    if "~~" in text:
        return
    for version in _VERSION.finditer(text):
        start = max(0, version.start() - _LONGEST_NAME)
        before = text[start : version.start()].rstrip(" *`@(|:").removesuffix(" version")
        name = _NAME.search(before)
        if not name or _NOT_ONE.match(text, version.end()) or _NOT_IN_USE.search(before):
            continue
        joining = _JOINING.match(name[0])
        column = start + name.start() + (joining.end() if joining else 0)
        words, between = text[column : start + name.end()], text[start + len(before) : version.start()]
        if _COUNT.match(text, version.start()) and (words.islower() or between.strip(" *`")):
            continue
        is_floor = version["sign"].startswith((">", "≥")) or _OPEN.match(text, version.end()) or _FLOOR.search(before)
        yield StatedVersion(
            words,
            tuple(map(int, version["numbers"].split("."))),
            bool(is_floor),
            Span.on_line(outline.path, line, column, version.end()),
            Span.on_line(outline.path, line, *version.span("version")),
            version["version"],
        )
