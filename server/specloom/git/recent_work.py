"""What the latest commits did to the code. Every function raises GitError."""

import os
from collections.abc import Mapping
from functools import lru_cache

from specloom.git.branch import merge_base
from specloom.git.folders import own_and_shared
from specloom.git.repository import Repository

_COMMITS_SEARCHED = 200
_PLAIN = ("--format=", "--no-relative", "--no-color")


def before_work_at_hand(repository: Repository, head: str) -> tuple[str, ...]:
    """The commits that today's files are held against: HEAD, its parent, and where this branch began."""
    return tuple(dict.fromkeys(filter(None, (head, repository.commit(f"{head}~1"), merge_base(repository)))))


def is_sparse(repository: Repository) -> bool:
    """Whether files of HEAD may be absent without anyone having deleted them."""
    return os.path.exists(f"{own_and_shared(repository.top)[0]}/info/sparse-checkout")


@lru_cache(maxsize=16)
def removed_lines(repository: Repository, head: str, pattern: str) -> str:
    """What recent commits took out of those files in which they changed a line with the pattern. Not of Markdown."""
    search = "-p", "-U0", "--no-renames", "--diff-filter=DM", "-i", f"-G{pattern}"
    patch = repository.run("log", *_PLAIN, *search, *_recent(repository, head), "--", ":(exclude,icase)*.md")
    return b"\n".join(line for line in patch.split(b"\n") if line.startswith(b"-")).decode(errors="replace")


@lru_cache(maxsize=64)
def last_change(repository: Repository, head: str, path: str) -> str | None:
    """The latest of the recent commits that wrote or deleted a file."""
    found = repository.run("log", "-1", "--format=%H", *_recent(repository, head), "--", f":(literal){path}")
    return found.decode().strip() or None


@lru_cache(maxsize=16)
def renames_by(repository: Repository, commit: str) -> Mapping[str, str]:
    listing = "-r", "-M", "--diff-filter=R", "--name-status", "--no-commit-id", "-z"
    parts = [
        f"{repository.top}/{os.fsdecode(each)}" for each in repository.run("diff-tree", *listing, commit).split(b"\0")
    ]
    return dict(zip(parts[1::3], parts[2::3], strict=False))


def _recent(repository: Repository, head: str) -> list[str]:
    start = repository.commit(f"{head}~{_COMMITS_SEARCHED}")
    return [head, f"^{start}"] if start else [head]
