"""Reads a drawing of folders and files."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_ENTRY = re.compile(r"([\s│├└─┬|`+\\*-]*?)([\w.<{\[@*][^\s#]*)(?:$|\s+(?:[—–#←(:-]|//|<-)|\s\s|(?<=/)\s|(?<=\.\w\w)\s)")
_PLACEHOLDER = re.compile(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]")


class Entry(NamedTuple):
    path: str  # Placeholders such as `<name>` are `*`.
    line: int
    column: int
    end_column: int
    is_folder: bool


def read_tree(lines: Iterable[tuple[int, str]]) -> list[Entry]:
    """Empty where the lines are something else, such as code."""
    entries: list[Entry] = []
    parents: list[int] = []
    others = 0
    for number, line in lines:
        match = _ENTRY.match(line.rstrip()) if len(line) < 400 else None
        if match is None or not match[2].strip(".…"):
            others += any(character.isalnum() for character in line) and not line.lstrip(" │|").startswith("#")
            continue
        while parents and entries[parents[-1]].column >= match.start(2):
            parents.pop()
        name = _PLACEHOLDER.sub("*", match[2]).removeprefix("./").strip("/")
        if parents:
            entries[parents[-1]] = entries[parents[-1]]._replace(is_folder=True)
            name = f"{entries[parents[-1]].path}/{name}".lstrip("/")
        parents.append(len(entries))
        entries.append(Entry(name, number, *match.span(2), match[2].endswith("/")))
    return [entry for entry in entries if entry.path] if len(entries) > max(others, 1) else []
