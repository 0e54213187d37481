"""The features of a repository as they stood when their task lists were first committed.

Most features at a repository's newest commit have shipped, and say little of a rule for work that is still ahead.
"""

import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

SEED = 1
MOST_FEATURES = 100
_FEWEST_OPEN = 5
_TASK_LISTS = ("specs/**/tasks.md", ".kiro/specs/**/tasks.md", "openspec/changes/*/tasks.md")


def git(root: Path, *arguments: str | Path) -> str:
    command = ["git", "-C", root, "-c", "core.quotepath=off", *arguments]
    return subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False).stdout


def drafts(root: Path, scratch: Path) -> Iterator[tuple[Path, str]]:
    """A checkout under `scratch` and a bundle's path, for some of the task lists that were mostly open then."""
    patterns = [f":(glob){each}" for each in _TASK_LISTS]
    added, commit = {}, ""
    for line in git(root, "log", "--no-renames", "--diff-filter=A", "--format=@%H", "--name-only", *patterns).split(
        "\n"
    ):
        if line.startswith("@"):
            commit = line[1:]
        elif line:
            added[line] = commit
    unbuilt = [
        (path, commit) for path, commit in sorted(added.items()) if _is_open(git(root, "show", f"{commit}:{path}"))
    ]
    for path, commit in sorted(random.Random(SEED).sample(unbuilt, min(MOST_FEATURES, len(unbuilt)))):
        if not (copy := scratch / f"{root.name.partition('@')[0]}@{commit[:8]}").exists():
            git(scratch, "clone", "-q", "--shared", "--no-checkout", root, copy)
            git(copy, "checkout", "-q", commit)
        yield copy, path.rpartition("/")[0]


def _is_open(tasks: str) -> bool:
    return tasks.count("- [ ]") >= max(_FEWEST_OPEN, len(re.findall(r"- \[[xX]\]", tasks)) + 1)
