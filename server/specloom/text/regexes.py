"""Patterns that are compiled when they are first used.

A run uses a small part of the thousand that the readers declare, and compiling them all is a third of its start.
"""

import re
from typing import Any, cast


class _Regex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern = pattern
        self._flags = flags

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # So that later calls go straight to the compiled pattern.
        return value


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """For a module's constants. Call its methods, as the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Regex(pattern, flags))
