"""Patterns for paths, in git's syntax."""

import re
from collections.abc import Callable, Iterable

# Each further `*` multiplies the backtracking that a hostile pattern can cause.
_MAX_WILDCARDS = 5
_MAX_CHOICES = 64
_BRACES = re.compile(r"\{([^{}]*)\}")
_WILD_PART = re.compile(r"(?:^|/)[^/*?{]*+[*?{].*", re.DOTALL)


class Globs:
    def __init__(self, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec

        self._spec = GitIgnoreSpec([])
        for line in lines:
            try:
                if len(re.findall(r"\*+", line)) <= _MAX_WILDCARDS:
                    self._spec += GitIgnoreSpec.from_lines([line])
            except (ValueError, re.error):
                continue

    def match(self, relative: str) -> bool:
        return self._spec.match_file(relative)


def anchored(patterns: Iterable[str]) -> Callable[[str], bool]:
    """As JavaScript's tools write them: for a whole path, with `{a,b}` for a choice and `!` to leave out."""
    # Git's patterns also take in all that lies below a match, unless they end in a name.
    globs = Globs(
        f"{'!' * pattern.startswith('!')}/{choice.removeprefix('./').rstrip('/')}/.end"
        for pattern in patterns
        for choice in _choices(pattern.removeprefix("!"))
    )
    return lambda relative: globs.match(f"{relative}/.end")


def fixed_part(pattern: str) -> str:
    """The folders before the first wildcard."""
    return _WILD_PART.sub("", pattern)


def _choices(pattern: str) -> list[str]:
    choices = [""]
    for index, piece in enumerate(_BRACES.split(pattern)):
        choices = [start + end for start in choices for end in (piece.split(",") if index % 2 else [piece])]
        del choices[_MAX_CHOICES:]
    return choices
