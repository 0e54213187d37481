"""Patterns for paths, as JavaScript's tools write them."""

import re
from collections.abc import Callable, Iterable

from specloom.text import regex
from specloom.text.patterns import Patterns

_MAX_CHOICES = 64
_BRACES = regex(r"\{([^{}]*)\}")
_WILD_PART = regex(r"(?:^|/)[^/*?{]*+[*?{].*", re.DOTALL)


def anchored(patterns: Iterable[str]) -> Callable[[str], bool]:
    """For a whole path, with `{a,b}` for a choice and `!` to leave out."""
    # Git's patterns also take in all that lies below a match, unless they end in a name.
    globs = Patterns(
        f"{'!' * pattern.startswith('!')}/{choice.removeprefix('./').rstrip('/')}/.end"
        for pattern in patterns
        for choice in _choices(pattern.removeprefix("!"))
    )
    return lambda relative: bool(globs.verdict(f"{relative}/.end"))


def fixed_part(pattern: str) -> str:
    """The folders before the first wildcard."""
    return _WILD_PART.sub("", pattern)


def _choices(pattern: str) -> list[str]:
    choices = [""]
    for index, piece in enumerate(_BRACES.split(pattern)):
        choices = [start + end for start in choices for end in (piece.split(",") if index % 2 else [piece])]
        del choices[_MAX_CHOICES:]
    return choices
