"""The places where a text may name a feature. Which of them do is known only with the list of features."""

import re
from collections import defaultdict
from typing import NamedTuple

from specloom.text import Source

_NAME = r"[^\W_][\w-]{0,80}+"
_SLUG = r"[^\W_]\w{0,40}+-[\w-]{1,80}+"
_NOUN = r"(?i:spec(?:ification)?|feature|change)"
_NAMING = [
    re.compile(each)
    for each in (
        r"(?<![\w-])(\d{1,8}[a-z]?-[\w-]{0,80}?[^\W\d_][\w-]{0,80}+)",
        rf"(?:specs?|changes|features)/({_NAME})",
        rf"(?<![\w-])({_NAME})/(?:spec|plan|tasks|requirements|design|prd|proposal)\.md",
        rf"{_NOUN}[*]{{0,2}}(?::[ *`\"]{{1,4}}| [*`\"]{{1,3}})({_NAME})",
        rf"{_NOUN} ({_SLUG})",
        rf"(?<![\w-])({_SLUG})[`*\"]{{0,2}}(?:'s|的|の)?[ :,(]{{1,2}}(?:{_NOUN}|(?i:req|task)|Property|[A-Z]+-?\d)",
        r"(?<![\w.-])([\w.-]{0,80}(?:prd|spec|requirements)[\w.-]{0,80}\.md)",
    )
]
_NUMBERED = re.compile(
    r"(?i:\b(?:spec|feature)s?|特性|功能|规格|스펙)[*: #-]{0,4}(0\d\d[a-z]?|[1-9]\d\d)(?![\w-]|\.\d)"
)
_OWN_NUMBER = re.compile(r"0*(\d+[a-z]?)(?:-|$)")


class Name(NamedTuple):
    key: str
    start: int
    end: int


def number_key(name: str) -> str | None:
    """Equal for the folder `007-kiln` and the `007` of "spec 007"."""
    match = _OWN_NUMBER.match(name)
    return f"#{match[1]}" if match else None


def feature_names(source: Source) -> dict[int, list[Name]]:
    """By line."""
    found: dict[int, set[Name]] = defaultdict(set)
    for pattern in (*_NAMING, _NUMBERED):
        for match in pattern.finditer(source.text):
            line, column = source.position(match.start(1))
            key = number_key(match[1]) if pattern is _NUMBERED else match[1].lower()
            found[line].add(Name(key or "", column, column + len(match[1])))
    return {line: sorted(names, key=lambda name: name.start) for line, names in found.items()}
