"""A repository's text in a comment, where GitHub makes links of more than Markdown does."""

import re
from collections.abc import Sequence

from specloom.text import markdown_text, one_line, regex

# A mention or an address, an issue, a URL, an emoji and a commit. No backslash stops these, and a code span does.
_LINKED = regex(r"@|#\d|\bgh-\d|://|\bwww\.|:[\w+-]+:|\b(?=[a-f]*\d)[0-9a-f]{7,40}\b", re.IGNORECASE)


def plain(text: str) -> str:
    return " ".join(code(word) if _LINKED.search(word) else markdown_text(word) for word in one_line(text).split())


def code(text: str) -> str:
    text = one_line(text)
    ticks, gap = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{gap}{text}{gap}{ticks}"


def fenced(lines: Sequence[str], language: str) -> list[str]:
    ticks = _ticks("\n".join(lines), 3)
    return [ticks + language, *map(one_line, lines), ticks]


def _ticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
