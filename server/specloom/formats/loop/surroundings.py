"""Where a plan's project, state and inventory are."""

import os
from collections.abc import Callable
from typing import TypeVar

from specloom.formats.loop.adrs import ADR_FOLDER
from specloom.formats.loop.layout import PLAN_FOLDERS
from specloom.model.bundle import Bundle
from specloom.model.documents import Role, UnreadableFile
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.limits import UnreadableError
from specloom.text.source import Source

T = TypeVar("T")
DEFAULT_INVENTORY = "~/.claude/tools-inventory.json"


def project_of(plan: str, project: Project) -> tuple[Project, str]:
    """The project that the plan's paths are in, and why it is of no use if it is not."""
    working = project.seen_from(None)
    if given := project.options.plan_root:
        chosen = project.seen_from(_user_path(given, working.root))
        return chosen, "" if chosen.is_dir(chosen.root) else f"the project folder {given} does not exist"
    folder = paths.parent(plan)
    keeper = paths.parent(paths.parent(folder)) if folder.endswith(PLAN_FOLDERS) else None
    is_global = keeper == _user_path("~", "")
    if paths.is_within(plan, working.boundary) and not is_global:
        working = project.seen_from(keeper if keeper and project.contains(keeper) else _own_project(plan, project))
    is_tool_folder = keeper and (
        working.root in (folder, paths.parent(folder)) or (is_global and working.root == keeper)
    )
    return (
        working,
        "the plan's project is unknown; name it with --root, or the plan.root setting" if is_tool_folder else "",
    )


def _own_project(plan: str, project: Project) -> str:
    """A repository may hold several projects, each with its ADRs."""
    folders = (folder for folder in paths.ancestors(plan) if paths.is_within(folder, project.root))
    return next((folder for folder in folders if project.is_dir(paths.join(folder, ADR_FOLDER))), project.root)


def inventory_path(project: Project) -> str:
    """Opens it too. Only the user can say where it is."""
    path = _user_path(project.options.inventory or DEFAULT_INVENTORY, project.seen_from(None).root)
    project.allow(path)
    return path


def _user_path(path: str, base: str) -> str:
    return paths.normal(os.path.join(base, os.path.expanduser(path)))


def load(path: str, parse: Callable[[Source], T | UnreadableError], bundle: Bundle, project: Project) -> T | str:
    """What a JSON file holds, or else why it cannot be used."""
    try:
        found = project.derived(path, parse) if project.source(path) else None
    except UnreadableError as error:
        found = error
    if isinstance(found, UnreadableError):
        bundle.unreadable.append(UnreadableFile.of(Role.SIDE, path, found))
        return f"{paths.name(path)} {found.cause}"
    return f"{paths.name(path)} was not found" if found is None else found
