"""What the benchmarks on checkouts of public repositories share."""

import csv
import json
import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import click


def table(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def require_commit(root: Path, repository: str, commit: str) -> None:
    head = subprocess.run(["git", "-C", root, "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
    if head.stdout.strip() != commit:
        raise click.ClickException(f"{root} is not a checkout of {repository} at {commit}")


def snapshot_at(checkouts: Path, repository: str, commit: str) -> Path:
    """The checkout named `OWNER__NAME@COMMIT`, with the commit's first eight digits."""
    root = checkouts / f"{repository.replace('/', '__')}@{commit[:8]}"
    require_commit(root, repository, commit)
    return root


def report_of(
    root: Path,
    *arguments: str,
    highest_exit: int = 0,
    given: str | None = None,
    variables: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    # -P keeps the checkout's own modules off the path.
    command = [sys.executable, "-P", "-m", "specloom", *arguments, "--format", "json"]
    environment = {**os.environ, **(variables or {})}
    done = subprocess.run(
        command, cwd=root, env=environment, input=given, capture_output=True, encoding="utf-8", check=False
    )
    if not 0 <= done.returncode <= highest_exit:
        raise click.ClickException(f"{arguments[0]} failed in {root}: {done.stderr}")
    return json.loads(done.stdout)


def share(outcomes: Sequence[tuple[str, bool]]) -> str:
    """Of them all, and in brackets the mean over the repositories that they name."""
    if not outcomes:
        return ""
    by_repository = defaultdict(list)
    for repository, holds in outcomes:
        by_repository[repository].append(holds)
    return f"{mean(holds for _, holds in outcomes):.0%} ({mean(map(mean, by_repository.values())):.0%})"


def commit_all(root: Path) -> None:
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Specs"]):
        subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)
