"""The files that a design draws in its tree, and whether the project has them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from specloom.markdown.trees import TreeEntry, tree_entries
from specloom.model import Bundle, Project, Role
from specloom.text import paths

_DOCUMENTS = ("plan.md", "tasks.md")


class PlannedFile(NamedTuple):
    entry: TreeEntry
    resolved: str | None
    has_namesake: bool  # The project has a file of its name, here or elsewhere.

    @property
    def name(self) -> str:
        return paths.name(self.entry.path)


@dataclass(frozen=True)
class PlannedFiles:
    files: Sequence[PlannedFile]  # And folders that are drawn with nothing in them.


def add_planned_files(bundle: Bundle, project: Project) -> None:
    if bundle.is_archived:
        return
    designs = (each.outline for each in bundle.documents if each.role is Role.DESIGN and not each.is_blank_template)
    entries = [each for outline in designs for each in outline.derive(tree_entries) if each.is_leaf]
    # A plan draws its own folder too.
    own = {paths.parent(each.path) for each in entries if paths.name(each.path) in _DOCUMENTS}
    entries = [each for each in entries if not any(each.path.startswith(f"{folder}/") for folder in own)]
    if entries:
        bundle.add_fact(PlannedFiles([_planned(each, bundle.root, project) for each in entries]))


def _planned(entry: TreeEntry, root: str, project: Project) -> PlannedFile:
    if project.exists(path := paths.join(root, entry.path)):
        return PlannedFile(entry, path, True)
    namesakes = () if entry.is_folder else project.files_named(paths.name(path))
    return PlannedFile(
        entry, next((each for each in namesakes if is_same_path(each, entry.path)), None), bool(namesakes)
    )


def is_same_path(one: str, other: str) -> bool:
    """Trees and tasks each start where they like."""
    return f"/{one}".endswith(f"/{other}") or f"/{other}".endswith(f"/{one}")
