"""When files were last worked on, measured against the repository's own commits and never against the clock."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from specloom.git.repository import Repository

_DAY = 86_400
_TIME = ("--format=%ct", "--no-merges")


class Rest(NamedTuple):
    days: int
    commits: int  # At most as many as were asked for.


def rest_of(repository: Repository, commit: str, files: Sequence[str], most_commits: int) -> Rest:
    """How far the repository has come since a commit last touched one of the files. Raises GitError."""
    touched = _times(repository, "-1", commit, "--", *_literal(files))
    newest = _times(repository, f"-{most_commits}", commit, "--")
    if not touched or not newest:
        return Rest(0, 0)
    return Rest(max(0, max(newest) - touched[0]) // _DAY, sum(each > touched[0] for each in newest))


def written_since(repository: Repository, commit: str, anchor: str, files: Sequence[str], *, with_it: bool) -> int:
    """How many of the files were written after the anchor was added, or also with it. Raises GitError."""
    history = "--no-renames", "--root", commit, "--"
    if not (born := _times(repository, "--diff-filter=A", *history, *_literal([anchor]))):
        return 0
    listing = "--format=", "--name-only", "-z", f"--max-age={min(born) + (not with_it)}"
    return len({*os.fsdecode(repository.run("log", *listing, *history, *_literal(files))).split("\0")} - {""})


def _times(repository: Repository, *arguments: str) -> list[int]:
    return [int(each) for each in repository.run("log", *_TIME, *arguments).split() if each.isdigit()]


def _literal(files: Sequence[str]) -> list[str]:
    return [f":(literal){each}" for each in files]
