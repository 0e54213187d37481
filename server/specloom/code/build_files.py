"""Finds the files that say how a project is built, also in the folders of a monorepo."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from specloom.code.declared_versions import READERS
from specloom.model import Project
from specloom.text import Source, paths, regex

_NOT_OUR_OWN = regex(
    r"/(?:\.[\w-]+|_*(?:fixtures?|testdata|examples?|samples?|[\w-]*templates?|vendor|third[_-]party|archived?|specs)_*)/",
    re.IGNORECASE,
)
_SOLUTIONS = (".sln", ".slnx")
_IN_SOLUTION = regex(r'"([^"\r\n]+\.[cf]sproj)"')
_CODE_FOLDERS = ("src", "backend", "server", "api", "dotnet")


def own_files(project: Project, names: Iterable[str]) -> list[str]:
    """Without those of examples, fixtures and other people's code. The nearest to the top come first."""
    return list(_own(project.root, tuple(path for name in names for path in project.files_named(name))))


def is_own(path: str, root: str) -> bool:
    return not _NOT_OUR_OWN.search(path, len(root))


def manifests(project: Project) -> list[str]:
    return [*own_files(project, READERS), *_dotnet_projects(project)]


@lru_cache(maxsize=64)
def _own(root: str, files: tuple[str, ...]) -> tuple[str, ...]:
    own = (path for path in files if is_own(path, root))
    return tuple(sorted(own, key=lambda path: (path.count("/"), path)))


def _dotnet_projects(project: Project) -> Iterator[str]:
    """They have no fixed name, so their solution leads to them."""
    inner = (f"{project.root}/{name}" for name in project.children(project.root) if name.lower() in _CODE_FOLDERS)
    for folder in (project.root, *inner):
        for name in project.children(folder):
            if name.endswith(_SOLUTIONS):
                yield from project.derived(f"{folder}/{name}", _projects_of) or ()
            elif name.endswith(".csproj"):
                yield f"{folder}/{name}"


def _projects_of(solution: Source) -> tuple[str, ...]:
    folder = paths.parent(solution.path)
    listed = _IN_SOLUTION.findall(solution.text)
    return _own(folder, tuple(paths.join(folder, each.replace("\\", "/")) for each in listed))
