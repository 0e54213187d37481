"""Maps a project's code onto the architecture that a document declares."""

from collections.abc import Collection, Sequence

from specloom.boundaries.code_files import CodeFiles
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.plan import Outlook
from specloom.boundaries.tracking import Selection, Tracker
from specloom.model import Project


def survey(
    project: Project,
    root: str,
    architecture: Architecture,
    *,
    home: str | None = None,
    siblings: Sequence[Architecture] = (),
    only: Collection[str] | None = None,
) -> CodeMap:
    """Reads the code under `root` that the document speaks of, or `only` some files of it.

    `home` is the part of the project that the document is about, and `siblings` may document the rest of that.
    """
    outlook = Outlook.of(architecture, home or root, siblings)
    is_wanted = bool(architecture.components or architecture.prohibitions)
    return _survey(project, root, (architecture.path, f"code in {root}") if is_wanted else None, outlook, only)


def survey_all(project: Project, root: str, bundle: str, only: Collection[str] | None = None) -> CodeMap:
    """Reads every source file, and places none."""
    return _survey(project, root, (bundle, f"all code in {root}"), Outlook(root, takes_all=True), only)


def _survey(
    project: Project, root: str, slot: tuple[str, str] | None, outlook: Outlook, only: Collection[str] | None
) -> CodeMap:
    selection = Selection(project.config.exclude, project.config.folder, None if only is None else frozenset(only))
    files = slot and project.follower(CodeFiles.slot(root), lambda: CodeFiles(root, project))
    if not (slot and files):
        return CodeMap(root, outlook.home, Tracker(CodeFiles(root, project), project, outlook, selection))
    files.catch_up(project)
    tracker = project.follower(slot, lambda: Tracker(files, project, outlook, selection))
    assert tracker
    tracker.catch_up(project, outlook, selection)
    code = CodeMap(root, outlook.home, tracker)
    code.is_unlisted = tracker.plan is None
    return code
