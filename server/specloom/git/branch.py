"""What the current branch has changed. Every function raises GitError."""

import os
from collections.abc import Hashable
from functools import lru_cache

from specloom.git.repository import Repository
from specloom.text import Source

_DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master", "trunk", "develop")


def merge_base(repository: Repository) -> str | None:
    """Where HEAD left the default branch; None without one. Git is asked again only when one of them moves."""
    return _merge_base(repository, tuple(map(repository.stamp, _DEFAULT_BRANCHES)))


@lru_cache(maxsize=16)
def _merge_base(repository: Repository, _stamp: Hashable) -> str | None:
    default = next(filter(None, map(repository.commit, _DEFAULT_BRANCHES)), None)
    if not default or not (head := repository.commit("HEAD")):
        return None
    return repository.run("merge-base", default, head, allow_failure=True).decode().strip() or None


def changed_files(repository: Repository, commit: str) -> list[str]:
    """The files on disk that differ from a commit, deleted and untracked ones included. Runs git on each call."""
    tracked = repository.run("diff", "--name-only", "--no-renames", "--no-relative", "-z", commit, "--")
    untracked = repository.run("ls-files", "--others", "--exclude-standard", "-z")
    return sorted({f"{repository.top}/{os.fsdecode(name)}" for name in (tracked + untracked).split(b"\0") if name})


def introduced_lines(repository: Repository, commit: str, source: Source) -> set[int]:
    """The lines, from 0, that are uncommitted or that git blames on work after a commit. Runs git on each call."""
    name = source.path.removeprefix(repository.top + "/")
    every = set(range(len(source.lines)))
    if not repository.run("rev-parse", "--verify", "--quiet", f"HEAD:{name}", allow_failure=True):
        return every
    text = source.to_bytes()
    blamed = repository.run("blame", "--line-porcelain", "--contents", "-", f"^{commit}", "--", name, stdin=text)
    inherited, line = set(), 0
    for row in blamed.split(b"\n"):
        if row == b"boundary":
            inherited.add(line)
        line += row.startswith(b"\t")
    return every - inherited
