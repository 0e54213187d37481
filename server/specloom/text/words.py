"""Small helpers for the wording of messages."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Self


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("y") and noun[-2:-1] not in "aeiou" else f"{noun}s"


def count(number: int, noun: str) -> str:
    return f"{number} {noun if number == 1 else plural(noun)}"


def percent(share: float) -> int:
    """Never rounded up to 100."""
    return min(round(100 * share), 100 if share == 1 else 99)


def indefinite(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


@lru_cache(maxsize=2048)  # Each keystroke shortens the same titles.
def shorten(text: str, width: int = 60) -> str:
    """One line of at most `width` characters, cut at a space where there is one."""
    line = " ".join(text.split())
    if len(line) <= width:
        return line
    cut = line[: width - 1]
    return (cut.rpartition(" ")[0] if " " in cut[width // 2 :] else cut).rstrip(" ,;:") + "…"


def listing(names: Iterable[str], last: str = "and") -> str:
    *others, final = list(names) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final


def abridged(names: Iterable[str], most: int = 4) -> str:
    """Each name once, as in "a, b, c and 5 more"."""
    known = list(dict.fromkeys(names))
    return listing(known if len(known) <= most else [*known[: most - 1], f"{len(known) - most + 1} more"])


class Message(str):
    """English text that keeps its template and values, so that a report can put it into another language."""

    template: str
    values: dict[str, object]

    def __new__(cls, template: str, /, **values: object) -> Self:
        message = super().__new__(cls, template.format(**values))
        message.template, message.values = template, values
        return message

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, object]]:
        return (self.template,), self.values
