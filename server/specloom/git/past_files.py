"""Every file that the history of HEAD has held, from one git process for each commit."""

import os
from collections.abc import Iterable
from functools import cached_property, partial

from specloom.git.repository import GitError, Repository, repository_at
from specloom.git.versions import shallow_ends
from specloom.model import Project
from specloom.read.similar_paths import SimilarPaths
from specloom.text import paths

_KEPT_COMMITS = 4


class PastFiles:
    def __init__(self, top: str = "", files: Iterable[str] = (), gap: str = "") -> None:
        self.gap = gap  # Why there may have been more files than these.
        self._top = top
        self._files = frozenset(files)

    def held(self, path: str) -> bool:
        """A file, a folder, or anything in a submodule, which git lists as a file."""
        return path in self.similar.folders or not self._files.isdisjoint((path, *paths.ancestors(path)))

    @cached_property
    def similar(self) -> SimilarPaths:
        return SimilarPaths(self._top, self._files)


def past_files(project: Project, path: str) -> PastFiles:
    """Of the repository around a path. With no repository or no commit, there is no past."""
    project.depend_on("git")
    if not (repository := repository_at(project.boundary, path)):
        return PastFiles()
    try:
        commit = repository.commit("HEAD")
    except GitError as error:
        return PastFiles(gap=str(error))
    if not commit:
        return PastFiles()
    key = repository, commit, bool(shallow_ends(repository))
    return project.remembered("past files", key, partial(_read, *key), _KEPT_COMMITS)


def _read(repository: Repository, commit: str, is_shallow: bool) -> PastFiles:
    """A failure is kept too, so that no keystroke asks again."""
    listing = ("--format=", "--name-only", "-z", "--root", "--no-renames", "--no-relative", "--diff-filter=AD")
    try:
        names = os.fsdecode(repository.run("log", *listing, commit, "--")).split("\0")
    except GitError as error:
        return PastFiles(gap=str(error))
    files = (f"{repository.top}/{name}" for name in names if name)
    return PastFiles(repository.top, files, "the git clone is shallow" if is_shallow else "")
