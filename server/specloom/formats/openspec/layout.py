"""Where things are in an `openspec/` folder."""

import re
from typing import NamedTuple

from specloom.model import Project
from specloom.text import Source, paths, regex

METADATA = ".openspec.yaml"
SAVED_REVIEW = "plan-review.md"
CHECKLIST = "checklists/requirements.md"
CONFIG_NAMES = ("config.yaml", "config.yml")
_PLACE = regex(r"(.*/openspec)/(specs|changes/archive|changes|archive[ds]?)/(.+)")
_DATED = regex(r"\d{4}-\d\d-\d\d-")
_SPEC_KIT_ID = regex(r"\b(?:FR|SC)-\d|^#+ User Story \d|^\s*[-*+] \[.\] T\d{3}", re.MULTILINE)


class Place(NamedTuple):
    home: str  # The `openspec` folder.
    area: str  # "specs", "changes", or an archive: "changes/archive", or one that was put beside those.
    rest: str

    @property
    def is_archived(self) -> bool:
        return self.area not in ("specs", "changes")

    @property
    def change(self) -> str:
        return f"{self.home}/{self.area}/{self.rest.partition('/')[0]}"


def place_of(path: str) -> Place | None:
    match = _PLACE.fullmatch(path)
    return Place(*match.groups()) if match else None


def locate(path: str, project: Project) -> str | None:
    if "/openspec/" not in path:
        return None
    place, folder = place_of(path), paths.parent(path)
    if place is None:
        return path if paths.name(folder) == "openspec" and path == config_file(folder, project) else None
    if "/" not in place.rest or is_hidden(place.rest.removesuffix(METADATA)):
        return None
    if place.area == "specs":
        return folder if path.lower().endswith(".md") and file_in(folder, "spec.md", project) else None
    return place.change if place.is_archived or not has_spec_kit_shape(place.change, project) else None


def is_hidden(relative: str) -> bool:
    return relative.startswith(".") or "/." in relative


def file_in(folder: str, name: str, project: Project) -> str | None:
    """The file of this lower-case name, in whatever case it was saved."""
    if project.exists(exact := f"{folder}/{name}"):
        return exact
    return next((f"{folder}/{each}" for each in project.children(folder) if each.lower() == name), None)


def config_file(home: str, project: Project) -> str | None:
    return next((f"{home}/{name}" for name in CONFIG_NAMES if project.exists(f"{home}/{name}")), None)


def shows_the_tool(home: str, folder: str, project: Project) -> bool:
    """Whether anything shows that OpenSpec is run here, and not only its layout copied."""
    written = (*CONFIG_NAMES, "project.md", "AGENTS.md", "changes/archive")
    return any(project.exists(f"{home}/{name}") for name in written) or project.exists(f"{folder}/{METADATA}")


def archived_as(change: str, project: Project) -> str | None:
    """The name of an archived change that is this one's, after a day."""
    names = project.children(f"{paths.parent(change)}/archive")
    return next((each for each in names if _DATED.match(each) and _DATED.sub("", each, 1) == paths.name(change)), None)


def has_spec_kit_shape(change: str, project: Project) -> bool:
    spec = file_in(change, "spec.md", project)
    return bool(spec and not project.is_dir(f"{change}/specs") and project.derived(spec, _has_spec_kit_ids))


def _has_spec_kit_ids(source: Source) -> bool:
    return bool(_SPEC_KIT_ID.search(source.text))


def open_changes(home: str, project: Project) -> list[str]:
    names = [name for name in project.children(f"{home}/changes") if name != "archive" and not is_hidden(name)]
    return [f"{home}/changes/{name}" for name in names]


def is_in_archive(change: str, project: Project) -> bool:
    """Archiving puts the day before a name, unless it has one."""
    name = paths.name(change)
    return bool(_DATED.match(name)) and project.exists(f"{paths.parent(change)}/archive/{name}")


def spec_files(change: str, project: Project) -> list[str]:
    """Every file under a change's `specs/` that is not hidden."""
    folder = f"{change}/specs"
    found = project.files_under(folder) if project.is_dir(folder) else ()
    return [path for path in found if not is_hidden(path[len(folder) :])]


def capability_of(path: str, change: str) -> str | None:
    """None for a file under `specs/` that is not where a delta belongs."""
    capability, _, name = path.removeprefix(f"{change}/specs/").rpartition("/")
    return capability if capability and name.lower() == "spec.md" else None


def wrapped_changes(folder: str, project: Project, depth: int = 3) -> list[str]:
    """The changes inside a folder that has no file of its own."""
    children = [f"{folder}/{name}" for name in project.children(folder) if not is_hidden(name)]
    if not depth or _is_change(folder, project) or not all(project.is_dir(child) for child in children):
        return []
    return [
        change
        for child in children
        for change in ([child] if _is_change(child, project) else wrapped_changes(child, project, depth - 1))
    ]


def _is_change(folder: str, project: Project) -> bool:
    return any(file_in(folder, name, project) for name in (METADATA, "proposal.md", "tasks.md", "design.md", "specs"))
