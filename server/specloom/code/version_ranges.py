"""The versions that a manifest allows, in the notations of npm, Python, Cargo, Composer and pub."""

import re
from functools import lru_cache
from typing import NamedTuple

from specloom.text import regex

Version = tuple[int, ...]
_ENDLESS: Version = (10**9,)
_BOUND = regex(r"(>=|<=|===?|~=|!=|[<>=^~]|) *v?(\d{1,9}(?:\.\d{1,9}){0,3})[\w.*+-]*+[ ,]*")


class Range(NamedTuple):
    low: Version = ()
    high: Version = _ENDLESS  # The first that is not allowed.

    @property
    def is_open(self) -> bool:
        return self.high == _ENDLESS

    def meets(self, other: "Range") -> bool:
        return max(_bare(self.low), _bare(other.low)) < min(_bare(self.high), _bare(other.high))


def series(start: Version) -> Range:
    """All versions that start with these numbers."""
    return Range(start, (*start[:-1], start[-1] + 1))


@lru_cache(maxsize=1024)
def ranges_of(constraint: str) -> tuple[Range, ...]:
    """One for each alternative. What is not understood, such as `latest` or a URL, allows everything."""
    return tuple(_range(each.strip()) for each in re.split(r"\|+", constraint))


def _range(text: str) -> Range:
    if " - " in text:
        text = ">=" + text.replace(" - ", " <=", 1)
    low, high = Range()
    position = 0
    while position < len(text):
        if not (bound := _BOUND.match(text, position)):
            return Range()
        allowed = _allowed(bound[1], tuple(map(int, bound[2].split("."))))
        low, high, position = max(low, allowed.low), min(high, allowed.high), bound.end()
    return Range(low, high)


def _allowed(sign: str, version: Version) -> Range:
    match sign:
        case ">=" | ">":
            return Range(version)
        case "<":
            return Range((), version)
        case "<=":
            return Range((), series(version).high)
        case "!=":
            return Range()
    fixed = {"^": 1, "~": 2, "~=": max(1, len(version) - 1)}.get(sign, len(version))
    return Range(version, series(version[:fixed]).high)


def _bare(version: Version) -> Version:
    """So that 2.0 and 2 compare as equal."""
    while version[-1:] == (0,):
        version = version[:-1]
    return version
