"""Where a project starts, and where the workspace ends."""

import os
from collections.abc import Callable

from specloom.formats import FORMATS
from specloom.text import paths

PROJECT_MARKERS = (".git", *(marker for each in FORMATS.values() for marker in each.markers))
_SIGNS_OF_CODE = ("src", "specloom.toml", "pyproject.toml", "package.json", "go.mod", "Cargo.toml", "pom.xml")


def _folders_up(folder: str) -> list[str]:
    """Never the home folder or above: tools keep their own `.kiro` and `.git` there."""
    home = paths.normal(os.path.expanduser("~"))
    above = [each for each in paths.ancestors(folder) if not paths.is_within(home, each)]
    return [folder, *above]


def _has(folder: str, *names: str) -> bool:
    return any(os.path.exists(paths.join(folder, name)) for name in names)


def is_marked(folder: str) -> bool:
    return _has(folder, *PROJECT_MARKERS)


def _by_layout(folders: list[str]) -> str | None:
    """With no marker, the folder that holds `specs/` or `docs/specs/`."""
    for folder in folders[:3]:
        if paths.name(folder) in ("specs", "arch") and (above := paths.parent(folder)) in folders:
            return paths.parent(above) if paths.name(above) == "docs" and paths.parent(above) in folders else above
    return None


def _around_code(folders: list[str]) -> str | None:
    """With no marker, the project of an audited feature, or of the code that an architecture spec is about."""
    in_feature = any(_has(each, "micro-specs") for each in folders[:2])
    signs = _SIGNS_OF_CODE if in_feature else ("docs/arch",)
    return next((each for each in folders[:4] if _has(each, *signs)), None)


def boundary_of(folder: str) -> str:
    """Widens a folder to its repository, so that results do not depend on where inside it one starts."""
    folders = _folders_up(folder)
    repository = next((each for each in folders if _has(each, ".git")), None)
    marked = next(filter(is_marked, folders), None)
    return repository or marked or _by_layout(folders) or _around_code(folders) or folder


def project_root(folder: str, boundary: str, marked: Callable[[str], bool] = is_marked) -> str:
    folders = [each for each in (folder, *paths.ancestors(folder)) if paths.is_within(each, boundary)]
    return next(filter(marked, folders), None) or _by_layout(folders) or boundary
