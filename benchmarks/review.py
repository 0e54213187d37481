"""Replays a model's replies through `judge --request` and `--answer`, and holds the findings against their labels.

A checkout is named `OWNER__NAME@COMMIT`, with the first eight digits of the commit. Its code is never run. The replies
in `benchmarks/replies/` give each quote by its position, so that they hold none of a repository's text.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any, NamedTuple

import click

from specloom.model import CONVINCED
from specloom.text import Span
from specloom.text.disk import read_source

REPLIES = Path(__file__).parent / "replies"
MISSED = -1
COLUMNS = ("Set", "Bundles", "Faults found", "By a warning", "Warnings useful", "Hints useful", "A bundle", "Dropped")


class Replay(NamedTuple):
    repository: str
    faults: list[int]  # For each that the authors fixed, the highest conviction that reports it, or MISSED.
    warnings: list[str]  # Their labels.
    hints: list[str | None]  # A sample has labels.
    dropped: int


def judge(root: Path, cache: str, *arguments: str, given: str | None = None) -> dict[str, Any]:
    # -P keeps the checkout's own modules off the path.
    command = [sys.executable, "-P", "-m", "specloom", "judge", *arguments, "--format", "json"]
    environment = {**os.environ, "XDG_CACHE_HOME": cache}
    done = subprocess.run(
        command, cwd=root, env=environment, input=given, capture_output=True, encoding="utf-8", check=False
    )
    if done.returncode:
        raise click.ClickException(f"judge failed in {root}: {done.stderr}")
    return json.loads(done.stdout)


def quoted(bundle: Path, file: str, line: int, column: int, end_line: int, end_column: int) -> dict[str, Any]:
    source = read_source(os.path.normpath(bundle / file))
    return {"file": file, "line": line, "quote": source.slice(Span(file, line - 1, column, end_line - 1, end_column))}


def replay(snapshot: dict[str, Any], checkouts: Path) -> Replay:
    root = checkouts / f"{snapshot['repository'].replace('/', '__')}@{snapshot['commit'][:8]}"
    head = subprocess.run(["git", "-C", root, "rev-parse", "HEAD"], capture_output=True, text=True, check=False)
    if head.stdout.strip() != snapshot["commit"]:
        raise click.ClickException(f"{root} is not a checkout of {snapshot['repository']} at {snapshot['commit']}")
    bundle, claims = snapshot["bundle"], snapshot["findings"]
    # Its number is the message, which says which finding is which.
    findings = [
        each | {"message": str(number), "places": [quoted(root / bundle, *place) for place in each["places"]]}
        for number, each in enumerate(claims)
    ]
    with tempfile.TemporaryDirectory() as cache:
        (request,) = judge(root, cache, bundle, "--request")["requests"]
        reply = json.dumps({"request": request["id"], "model": snapshot["model"], "findings": findings})
        report = judge(root, cache, bundle, "--answer", "-", given=reply)
    shown = [claims[int(each["details"]["reasoning"])] for each in report["findings"]]
    warnings = [each["label"] for each in shown if each["conviction"] >= CONVINCED]
    hints = [each.get("label") for each in shown if each["conviction"] < CONVINCED]
    faults = [
        max((each["conviction"] for each in shown if fault in each.get("reports", ())), default=MISSED)
        for fault in snapshot["faults"]
    ]
    return Replay(snapshot["repository"], faults, warnings, hints, len(claims) - len(shown))


def share(pairs: Iterable[tuple[str, bool]]) -> str:
    """Of them all, and in brackets the mean over repositories."""
    by_repository = defaultdict(list)
    for repository, holds in pairs:
        by_repository[repository].append(holds)
    every = [each for own in by_repository.values() for each in own]
    return f"{sum(every)} of {len(every)}, {mean(every):.0%} ({mean(map(mean, by_repository.values())):.0%})"


def row(name: str, replays: Sequence[Replay]) -> str:
    cells = [
        name,
        f"{len(replays)} in {len({each.repository for each in replays})} repositories",
        share((each.repository, conviction != MISSED) for each in replays for conviction in each.faults),
        sum(conviction >= CONVINCED for each in replays for conviction in each.faults),
        share((each.repository, label == "useful") for each in replays for label in each.warnings),
        share((each.repository, label == "useful") for each in replays for label in each.hints if label),
        f"{median(len(each.warnings) for each in replays):g} warnings, "
        f"{median(len(each.hints) for each in replays):g} hints",
        sum(each.dropped for each in replays),
    ]
    return f"| {' | '.join(map(str, cells))} |"


@click.command(help=__doc__)
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(checkouts: Path) -> None:
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for path in sorted(REPLIES.glob("*.json")):
        snapshots = json.loads(path.read_text(encoding="utf-8"))
        print(row(path.stem, [replay(each, checkouts) for each in snapshots]))


if __name__ == "__main__":
    main()
