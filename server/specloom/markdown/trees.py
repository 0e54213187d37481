"""Trees of files that are drawn in code fences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown.masking import Fence
from specloom.markdown.outline import Outline
from specloom.text import Span, regex

_BRANCH = r"(?:[├└]─+|[|`+\\]--+) ?"
_ENTRY = regex(rf"(?P<lead>[\s│|]*+(?P<branch>{_BRANCH})?)(?P<name>[^\s#│─]++)(?P<note>.*)")
_NAME = regex(r"[\w@.\[\]()+/-]+", re.ASCII)
_LINES = regex(r"[\s│|]*")


class TreeEntry(NamedTuple):
    span: Span
    path: str  # From the top of its tree, without a closing `/`.
    note: str  # What follows it on its line.
    is_folder: bool
    is_leaf: bool


def tree_entries(outline: Outline) -> list[TreeEntry]:
    lines = outline.source.lines
    drawn = (each for each in outline.fences if any("── " in lines[n] or "-- " in lines[n][:24] for n in each.body))
    return [entry for fence in drawn for entry in _entries(outline, fence)]


def _entries(outline: Outline, fence: Fence) -> Iterator[TreeEntry]:
    lines = outline.source.lines
    rows = [(n, found) for n in fence.body if (found := _ENTRY.match(lines[n])) and not _LINES.fullmatch(lines[n])]
    rows = [(n, found) for n, found in rows if found["branch"] or found["name"].endswith("/") or not found["lead"]]
    above: list[tuple[int, str | None]] = []  # None below a name that is no path, such as `{feature}/`.
    for index, (number, found) in enumerate(rows):
        depth, name = found.end("lead"), found["name"]
        while above and above[-1][0] >= depth:
            above.pop()
        folder = above[-1][1] if above else ""
        is_path = folder is not None and _NAME.fullmatch(name) and ".." not in name
        is_leaf = index + 1 == len(rows) or rows[index + 1][1].end("lead") <= depth
        is_folder = name.endswith("/") or not is_leaf
        path = "" if name in (".", "./") else f"{folder}/{name.removeprefix('./')}".strip("/")
        above.append((depth, path if is_path and (found["branch"] or "/" in name or not path) else None))
        if above[-1][1] and (is_folder or "." in name):
            span = Span.on_line(outline.path, number, depth, depth + len(name))
            yield TreeEntry(span, path, found["note"].strip(" \t#/←<-—"), is_folder, is_leaf)
