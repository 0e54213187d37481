"""The shell commands that a document tells its reader to run."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.text import Span, regex

_SHELLS = frozenset({"", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "ps1", "cmd", "bat", "fish"})
_PROGRAMS = "cd|make|npm|npx|pnpm|yarn|bun|uv|poetry|pipenv|pdm|git clone|mkdir|ssh"
_ANY = regex(rf"\b(?:{_PROGRAMS})\b")
_COMMAND = regex(rf"(?:^ *+(?:[$>] )?|&&|;|\() *+(?:[A-Z_]++=\S*+ ++)*+((?:{_PROGRAMS})(?= |$)(?:(?! \d>)[^&;|#)>])*+)")
_COMMENT = regex(r"(?:^|\s)#")
# The author offers a choice, or does not know whether it works.
_HEDGE = regex(
    r"\b(?:if (?:\w+ ){0,3}(?:configured|available|present|exists?|defined|set up|any|using|needed)|optional(?:ly)?"
    r"|equivalent|similar|e\.g|example|alternative(?:ly)?|future|todo|instead of|not|never"
    r"|fails?|rejected|remove|avoid)\b"
    r"|\|\||[#(] ?or\b|# ?(?:from|in|inside) (?!the (?:repo\w*|project) root)\S.{0,40}(?:/|directory|folder)"
    r"|` (?:or|/|或|または) `|如果|あれば",
    re.IGNORECASE,
)


class Command(NamedTuple):
    words: tuple[str, ...]
    columns: tuple[int, ...]
    line: int
    script: tuple[int, int]  # Where its code block or code span starts. A `cd` holds to the end of that.
    is_hedged: bool

    def span(self, path: str, first: int = 0, last: int = -1) -> Span:
        """Of some of its words."""
        return Span.on_line(path, self.line, self.columns[first], self.columns[last] + len(self.words[last]))


def commands_of(outline: Outline) -> list[Command]:
    """In the order of the document."""
    found = outline.scan(_in_code_spans)
    for fence in outline.fences:
        if fence.info.lower() in _SHELLS:
            found += _in_fence(tuple(outline.source.lines[fence.body.start : fence.body.stop]), fence.body.start)
    return sorted(found, key=lambda each: each.script)


def _in_code_spans(outline: Outline, lines: range) -> Iterator[Command]:
    for line in lines:
        text = outline.lines[line]
        if line not in outline.code_spans or not _ANY.search(text):
            continue
        is_hedged = bool(_HEDGE.search(text))
        for start, end in outline.code_spans[line]:
            if " " in (code := text[start:end].strip("`")) and _ANY.search(code):
                column = text.index(code, start)
                yield from _parsed(code, line, column, (line, column), is_hedged)


@lru_cache(maxsize=256)
def _in_fence(body: tuple[str, ...], first: int) -> list[Command]:
    found: list[Command] = []
    for index, text in enumerate(body):
        if _ANY.search(text):
            above = body[index - 1] if index and body[index - 1].lstrip().startswith("#") else ""
            is_hedged = bool(_HEDGE.search(text) or _HEDGE.search(above))
            found += _parsed(_COMMENT.split(text)[0], first + index, 0, (first, 0), is_hedged)
    return found


def _parsed(code: str, line: int, column: int, script: tuple[int, int], is_hedged: bool) -> Iterator[Command]:
    for command in _COMMAND.finditer(code):
        words = list(re.finditer(r"\S+", command[1]))
        columns = tuple(column + command.start(1) + each.start() for each in words)
        yield Command(tuple(each[0] for each in words), columns, line, script, is_hedged)
