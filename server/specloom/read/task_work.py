"""What a task's own words say that it makes, and what it takes from other tasks."""

import re
from functools import lru_cache
from typing import NamedTuple

from specloom.text import regex

_TAGS = regex(r"(?:\[[^\]]{0,24}\]|\(P\)|[\s*:.—–-])*+")
_NAME = r"[A-Z][a-z\d]+(?:[A-Z][A-Za-z\d]*)+|I[A-Z][a-z]\w+|[a-z]+(?:[A-Z][a-z\d]+)+"
_MAKES = regex(
    rf"(?:(?i:create|define|implement|build)\b|创建|新建|定义)(?: (?i:the|an?|new))* ?`?({_NAME})(?:\(\))?`?(?![\w./-])"
)
_USE = (
    r"(?i:\b(?:(?:import|register|call|render|inject)(?:s|ing)?|us(?:e|es|ing)|(?:extend|implement)(?:s|ing)"
    r"|wrap(?:s|ping)?|compos(?:es|ing)|inherits? from|via)\b)|调用|导入|使用|引用"
)
_USES = regex(rf"(?:{_USE})(?: (?:the|an?|of|new))* ?`?<?({_NAME})(?![\w/-]|\.[a-z]{{1,4}}\b)")
_IS_TEST = regex(
    r"(?:(?:write|add|create|implement)(?: [\w/-]+){0,4} |(?:\w+ ){0,2})(?:tests?|specs?)\b|\bRED\b"
    r"|.{0,30}(?:测试|測試|テスト)|.*(?:[._/]tests?[._/]|\.spec\.|__tests__)",
    re.IGNORECASE,
)
_SAME_FILE = regex(
    r"\b(?:to|in|into) (?:the )?same (?:test )?file\b|[(（] ?(?:same file|同一?个?文件)|在同一个?文件|同じファイル",
    re.IGNORECASE,
)
_DENIED = regex(r"\b(?:not|no|never|without|avoid|if|unless)\b[^.;(]*$|[不非勿]$", re.IGNORECASE)
# The words around another task's ID that make its result a part of this task.
_TAKES_BEFORE = regex(
    r"(?:\b(?:from|(?:created|defined|added|built|provided|supplied|produced|implemented) (?:in|by)|using|uses|extends)"
    r"|实现|接入|使用|调用|复用|基于|由) ?[`*]*$",
    re.IGNORECASE,
)
_COMPARES = regex(
    r"\b(?:same|like|similar|pattern|mirror\w*|as in|moved|split|separate\w*|differ\w*|distinct|independent\w*|apart"
    r"|cop(?:y|ied)|parallel)\b[^.;]{0,40}$",
    re.IGNORECASE,
)
_RUNS_BESIDE = regex(r"\b(?:independent(?:ly)? of|parallel (?:with|to))\b|并行|並行|並列", re.IGNORECASE)
_CHANGES = regex(r"(?:update|modify|edit|extend|refactor|change|patch|fix)\b|修改|更新|扩展|重构", re.IGNORECASE)
_OR_MAKES = regex(r"\bnew file\b|\(new\b|\bor create\b|\bcreate (?:it|if)\b", re.IGNORECASE)
_CREATES = regex(r"(?:create|scaffold)\b|创建|新建", re.IGNORECASE)
_SHAPE = regex(r"(\w+) (?:the )?`[^`]+` ([a-z]+)\b")


class Name(NamedTuple):
    text: str
    column: int


def _opening(line: str, column: int) -> int:
    return tags.end() if (tags := _TAGS.match(line, column)) else column


@lru_cache(maxsize=1024)
def made_name(line: str, column: int) -> Name | None:
    """The class or function that a task opens by creating. `column` is the end of its ID."""
    found = _MAKES.match(line, _opening(line, column))
    return Name(found[1], found.start(1)) if found else None


@lru_cache(maxsize=2048)
def used_names(line: str) -> tuple[Name, ...]:
    return tuple(Name(found[1], found.start(1)) for found in _USES.finditer(line) if not _is_denied(line, found))


@lru_cache(maxsize=1024)
def is_test(line: str, column: int) -> bool:
    """A test may be written before what it tests."""
    return bool(_IS_TEST.match(line, _opening(line, column)))


def explains_its_mark(text: str) -> bool:
    return bool(_RUNS_BESIDE.search(text))


def is_change(line: str, column: int) -> bool:
    return bool(_CHANGES.match(line, _opening(line, column))) and not _OR_MAKES.search(line)


def is_creation(line: str, column: int) -> bool:
    return bool(_CREATES.match(line, _opening(line, column)))


@lru_cache(maxsize=1024)
def same_file(line: str) -> re.Match[str] | None:
    return next((found for found in _SAME_FILE.finditer(line) if not _is_denied(line, found)), None)


def takes_result(line: str, column: int) -> bool:
    """Whether the task whose ID starts at a column supplies something, as in "the schema from T004"."""
    before = line[max(0, column - 80) : column]
    return bool(_TAKES_BEFORE.search(before)) and not _COMPARES.search(before) and not _DENIED.search(before)


@lru_cache(maxsize=1024)
def shape(line: str, column: int) -> tuple[str, ...] | None:
    """The words around the one name that tells a task from its like: "Implement `get` handler"."""
    return found.groups() if (found := _SHAPE.match(line, _opening(line, column))) else None


def _is_denied(line: str, found: re.Match[str]) -> bool:
    return bool(_DENIED.search(line[max(0, found.start() - 40) : found.start()]))
