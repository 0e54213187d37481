"""Starts a bundle in the project's format."""

import os
from typing import NamedTuple

from specloom.formats import FORMATS
from specloom.model import Project, UserError
from specloom.text import Source, paths
from specloom.workspace.bundle_names import folder_name, require_good_slug, title_of
from specloom.workspace.habits import Habit, habit_of, written_bundles
from specloom.workspace.roots import boundary_of, project_root
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save_changes


class Started(NamedTuple):
    path: str
    files: list[str]
    habit: Habit


def start_bundle(folder: str, slug: str, dialect: str | None = None) -> Started:
    """In the project that holds a folder. Writes all of the files or none. Raises UserError."""
    require_good_slug(slug)
    root = project_root(folder, boundary_of(folder))
    workspace = Workspace([root])
    project = workspace.view(root)
    workspace.disk.configs.require_good(folder)
    workspace.discover()
    # A project inside this one has its own habits.
    own = [each for each in workspace.locations() if workspace.view(each.path).root == project.root]
    habit = habit_of(project, written_bundles(project, own), dialect)
    require_good_slug(slug, habit.skeleton)
    path = paths.join(habit.folder, folder_name(slug, habit.folder, habit.skeleton, project))
    _require_room(path, project)
    pages = habit.skeleton.pages(path, title_of(paths.name(path)), project, habit.model)
    sources = [Source(page.path, page.text) for page in pages if not page.is_optional]
    _require_read(workspace, path, sources, project)
    save_changes(workspace, [(None, source) for source in sources])
    return Started(path, [source.path for source in sources], habit)


def _require_room(path: str, project: Project) -> None:
    for folder in (each for each in (path, *paths.ancestors(path)) if paths.is_within(each, project.root)):
        if not paths.really_within(folder, project.root):
            problem = "leads out of the project by a link"
        elif os.path.lexists(folder) and not os.path.isdir(folder):
            problem = "exists already, and is no folder"
        elif folder == path and project.children(path):
            problem = "exists already"
        else:
            continue
        raise UserError(f"Nothing was written: {paths.relative(folder, project.root)} {problem}.")


def _require_read(workspace: Workspace, path: str, sources: list[Source], project: Project) -> None:
    """Some names mean a template or an archive, and the configuration may exclude others."""
    trial = workspace.snapshot(sources)
    location = trial.location_of(sources[0].path) if sources else None
    if not location or location.path != path or FORMATS[location.reader].read(path, trial.view(path)).is_archived:
        shown = paths.relative(path, project.root)
        raise UserError(f"Nothing was written: a spec in {shown} would not be checked. Give another slug.")
