"""Patterns for paths, in git's syntax."""

import re
from collections.abc import Iterable
from functools import lru_cache

_KEPT_VERDICTS = 512
# Each further `*` multiplies the backtracking that a hostile pattern can cause.
_MAX_WILDCARDS = 5


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec

        self._rules: list[tuple[re.Pattern[str], bool]] = []
        for line in lines:
            if len(re.findall(r"\*+", line)) > _MAX_WILDCARDS:
                continue
            try:
                compiled = GitIgnoreSpec.from_lines([line]).patterns
            except (ValueError, re.error):  # Git skips a malformed line too.
                continue
            self._rules += [(each.regex, each.include) for each in compiled if each.regex and each.include is not None]
        # Most paths match nothing, and one search says so.
        either = "|".join(re.sub(r"\(\?P<\w+>", "(?:", regex.pattern) for regex, _ in self._rules)
        self._any = re.compile(either or "(?!)")
        self.verdict = lru_cache(maxsize=_KEPT_VERDICTS)(self._verdict)  # Each keystroke asks about the same paths.

    def _verdict(self, relative: str) -> bool | None:
        """True if matched, False if matched by a `!` line, None if no line speaks of it. End a folder with `/`."""
        if not self._any.search(relative):
            return None
        return next((include for regex, include in reversed(self._rules) if regex.search(relative)), None)
