"""All that git's answers about commits depend on, found with no process."""

import os

from specloom.git.folders import config_files, git_folders, own_and_shared
from specloom.git.repository import Repository, file_version, first_line, git_program

# Git sets these for its hooks, anew at each commit. They change no answer.
_OF_ONE_CALL = ("GIT_AUTHOR_", "GIT_COMMITTER_", "GIT_EDITOR", "GIT_INDEX_FILE", "GIT_PAGER", "GIT_REFLOG_ACTION")


def state_of(repository: Repository) -> list[object]:
    """It differs after any commit, checkout, fetch or change of settings, but not after `git add`. Raises GitError."""
    own, shared = own_and_shared(repository.top)
    stores = git_folders(repository.top)[2:]
    refs = sorted(f"{store}/{name}" for store in stores for name in _names(store))
    heads = (f"{own}/{name}" for name in ("HEAD", "MERGE_HEAD"))
    tables = ("packed-refs", "reftable/tables.list", "shallow", "info/grafts", "objects/info/alternates")
    files = (
        *(f"{shared}/{name}" for name in tables),
        *(f"{own}/{name}" for name in ("reftable/tables.list", "info/sparse-checkout", "config.worktree")),
        f"{shared}/objects/pack",  # A partial clone fetches earlier text without moving a ref.
        *config_files(shared),
        git_program(),
    )
    variables = (each for each in os.environ.items() if each[0].startswith("GIT_"))
    return [
        *((path, first_line(path)) for path in (*heads, *refs)),
        *map(file_version, files),
        *sorted(each for each in variables if not each[0].startswith(_OF_ONE_CALL)),
    ]


def _names(folder: str) -> list[str]:
    return next((files for _, _, files in os.walk(folder)), [])
