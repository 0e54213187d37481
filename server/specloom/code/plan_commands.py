"""Follows the commands of a feature's tasks and quickstart through the project's folders."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from specloom.code.build_files import is_own
from specloom.markdown import Outline
from specloom.model import Bundle, Project, Role, Task
from specloom.read.commands import Command, commands_of
from specloom.read.planned_changes import lines_with
from specloom.text import Span, paths, regex

_FOLDER = regex(r"(?:\./)?[\w.][\w./-]*")
_LEAVING = ("git", "mkdir", "ssh")
_joined = lru_cache(maxsize=512)(paths.join)
_MOST_PLACES = 3
_MOST_VISITED = 16


class Step(NamedTuple):
    """A command that is still to be run, in a folder that the project has."""

    path: str
    command: Command


class WrongFolder(NamedTuple):
    span: Span
    written: str
    places: Sequence[str]  # Relative to the project's root.


@dataclass(frozen=True)
class WrongFolders:
    found: Sequence[WrongFolder]


def follow_commands(bundle: Bundle, project: Project) -> list[Step]:
    """Adds the folders that are somewhere else, and gives the other commands."""
    steps: list[Step] = []
    wrong: list[WrongFolder] = []
    for document in bundle.documents:
        if document.is_blank_template or not (document.role is Role.TASKS or document.name.lower() == "quickstart.md"):
            continue
        if commands := document.outline.derive(commands_of):
            tasks = [each for each in bundle.tasks if each.item.span.path == document.path]
            for command, absent in _walk(commands, project):
                if command.is_hedged or _is_past(command.line, tasks):
                    continue
                if not absent:
                    steps.append(Step(document.path, command))
                elif places := _elsewhere(absent, bundle, project):
                    wrong.append(WrongFolder(command.span(document.path, 1, 1), absent, places))
    bundle.add_fact(WrongFolders(wrong))
    return steps


def _is_past(line: int, tasks: Sequence[Task]) -> bool:
    index = bisect_right(tasks, line, key=lambda task: task.item.span.line) - 1
    return index >= 0 and not tasks[index].is_remaining and line <= tasks[index].item.extent.end_line


def _walk(commands: Sequence[Command], project: Project) -> Iterator[tuple[Command, str]]:
    """Each command but for a good `cd`, with the folder if it is a `cd` that leads nowhere.

    Authors start again from the top without saying so, so a `cd` may start from any folder that came before.
    """
    visited = {project.root: None}
    # The script that is in a place that we do not know, in a folder that is not there, and in a subfolder.
    abroad = astray = inside = None
    for command in commands:
        program, folder = command.words[0], "".join(command.words[1:2])
        if command.script == abroad:
            continue
        if program != "cd" and "create" in folder:  # All that follows may be for the new project.
            return
        if program in _LEAVING or (program == "cd" and not _FOLDER.fullmatch(folder)):
            abroad = command.script
        elif program != "cd":
            if command.script != astray:
                yield command, ""
        elif found := [path for each in visited if project.is_dir(path := _joined(each, folder))]:
            visited |= dict.fromkeys(found[: _MOST_VISITED - len(visited)])
            inside = None if project.root in found else command.script
        elif command.script == inside:  # It does not start from the top.
            abroad = command.script
        else:
            astray = command.script
            yield command, folder.removeprefix("./").rstrip("/") or "."


def _elsewhere(folder: str, bundle: Bundle, project: Project) -> list[str]:
    path = paths.join(project.root, folder)
    if folder.startswith(".") or project.is_ignored(path + "/x") or project.is_dir(paths.join(bundle.path, folder)):
        return []
    named = (each for each in project.files_like(path) if each.endswith("/" + folder))
    places = [each for each in named if project.is_dir(each) and is_own(each, project.root)]
    if not 0 < len(places) <= _MOST_PLACES or any(each.outline.derive(_makes, folder) for each in bundle.documents):
        return []
    return [each[len(project.root) + 1 :] for each in places]


def _makes(outline: Outline, folder: str) -> bool:
    return any(_line_makes(line, folder.lower()) for line in lines_with(outline, folder))


@lru_cache(maxsize=1024)
def _line_makes(line: str, folder: str) -> bool:
    """Whether the feature creates the folder at the top, or moves it there."""
    verb = r"\b(?:creat|init|scaffold|mov|renam|mkdir|clone)"
    return bool(re.search(rf"{verb}.{{0,80}}(?<![\w/.-])(?<!cd ){re.escape(folder)}(?:[/`]|\s*$)", line))
