"""What the current branch has changed. Every function raises GitError."""

import os
from collections.abc import Hashable
from functools import lru_cache

from specloom.git.repository import GitError, Repository
from specloom.git.versions import shallow_ends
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
    return _shared_commit(repository, default, head)


def base_of(repository: Repository, ref: str) -> str | None:
    """Where HEAD left a revision, so that what that has gained since is not blamed on this branch.

    It is the revision itself where the two share no commit, as in a shallow clone, and None where git does not know it.
    """
    commit = repository.commit(ref)
    return commit and (_left_at(repository, commit) or commit)


def shared_base(repository: Repository, ref: str) -> str:
    """As `base_of`, for a verdict on what the branch did. With no shared commit there can be none."""
    if not repository.commit("HEAD"):
        raise GitError("the git repository has no commit yet")
    if (commit := repository.commit(ref)) and (base := _left_at(repository, commit)):
        return base
    lack = "it shares no commit with HEAD" if commit else "git has no such revision"
    if shallow_ends(repository):
        raise GitError(
            f"{lack} in this shallow clone. Fetch that branch with its history, as `git fetch --unshallow` "
            "or the `fetch-depth: 0` of actions/checkout does"
        )
    raise GitError(f"{lack}. Name the branch, tag or commit that this work started from")


def _left_at(repository: Repository, commit: str) -> str | None:
    head = repository.commit("HEAD")
    return commit if commit == head else head and _shared_commit(repository, commit, head, repository.merging())


@lru_cache(maxsize=16)
def _shared_commit(repository: Repository, one: str, *others: str) -> str | None:
    """While a merge waits for its commit, the files on disk descend from both of its sides."""
    return repository.run("merge-base", one, *filter(None, others), allow_failure=True).decode().strip() or None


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
