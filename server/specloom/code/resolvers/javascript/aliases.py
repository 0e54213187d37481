"""Patterns with one `*`, as in `paths`, `exports`, `imports` and import maps."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple


class Match(NamedTuple):
    prefix: str
    """What stands before the pattern's `*`."""
    targets: list[str]


class Aliases:
    def __init__(self, entries: Iterable[tuple[str, list[str]]] = ()) -> None:
        self._exact: dict[str, list[str]] = {}
        self._by_prefix: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for pattern, targets in sorted(entries, key=lambda entry: -len(entry[0])):
            prefix, star, suffix = pattern.partition("*")
            if star:
                self._by_prefix[prefix].append((suffix, targets))
            elif pattern.endswith("/"):
                self._by_prefix[prefix].append(("", [f"{target.rstrip('/')}/*" for target in targets]))
            else:
                self._exact[pattern] = targets
        self._lengths = sorted({len(prefix) for prefix in self._by_prefix}, reverse=True)

    def match(self, module: str) -> Match | None:
        """The pattern that fits best: the whole name, or else the longest prefix."""
        if module in self._exact:
            return Match(module, self._exact[module])
        for length in self._lengths:
            prefix, rest = module[:length], module[length:]
            for suffix, targets in self._by_prefix.get(prefix, ()):
                if rest.endswith(suffix):
                    return Match(prefix, [target.replace("*", rest.removesuffix(suffix)) for target in targets])
        return None
