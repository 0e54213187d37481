"""What the latest commits did to the code. Every function raises GitError."""

import os
from collections.abc import Mapping
from functools import lru_cache

from specloom.git.branch import merge_base
from specloom.git.folders import own_and_shared
from specloom.git.repository import Repository

_COMMITS_SEARCHED = 200
_NO_MARKDOWN = ("--", ":(exclude,icase)*.md")


def before_work_at_hand(repository: Repository, head: str) -> dict[str, bool]:
    """HEAD, where its branch began, and its parent. Each with whether the changes since are still to be merged."""
    base, parent = merge_base(repository) or head, repository.commit(f"{head}~1")
    found = dict.fromkeys((head, base), True)
    # A merged commit that adds files has reworked what it deletes.
    if parent and parent not in found and (base != head or not _adds_files(repository, parent, head)):
        found[parent] = base != head
    return found


@lru_cache(maxsize=16)
def _adds_files(repository: Repository, parent: str, commit: str) -> bool:
    return bool(repository.run("diff-tree", "-r", "--no-renames", "--diff-filter=A", "--name-only", parent, commit))


def is_sparse(repository: Repository) -> bool:
    """Whether files of HEAD may be absent without anyone having deleted them."""
    return os.path.exists(f"{own_and_shared(repository.top)[0]}/info/sparse-checkout")


def removed_lines(repository: Repository, head: str, pattern: str) -> str:
    """What was taken out of the files in which a line with the pattern changed, in recent commits or since."""
    uncommitted = repository.run("diff", *_patches_with(pattern), head, *_NO_MARKDOWN)
    return _removed_by_commits(repository, head, pattern) + _removed(uncommitted)


@lru_cache(maxsize=16)
def _removed_by_commits(repository: Repository, head: str, pattern: str) -> str:
    commits = _recent(repository, head)
    return _removed(repository.run("log", "--format=", *_patches_with(pattern), *commits, *_NO_MARKDOWN))


def _patches_with(pattern: str) -> tuple[str, ...]:
    return "-p", "-U0", "--no-color", "--no-renames", "--diff-filter=DM", f"-G{_in_any_case(pattern)}"


def _in_any_case(pattern: str) -> str:
    """`git diff` has no `-i`."""
    return "".join(f"[{each}{each.upper()}]" if each.isalpha() else each for each in pattern)


def _removed(patch: bytes) -> str:
    return b"".join(line for line in patch.splitlines(keepends=True) if line.startswith(b"-")).decode(errors="replace")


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
