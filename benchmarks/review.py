"""Replays a model's replies through `judge --request` and `--answer`, and holds the findings against their labels.

A checkout is named `OWNER__NAME@COMMIT`, with the first eight digits of the commit. Its code is never run. The replies
in `benchmarks/replies/` give each quote by its position, so that they hold none of a repository's text.
"""

import json
import os
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click

from benchmarks.checkouts import report_of, share, snapshot_at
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


def quoted(bundle: Path, file: str, line: int, column: int, end_line: int, end_column: int) -> dict[str, Any]:
    source = read_source(os.path.normpath(bundle / file))
    return {"file": file, "line": line, "quote": source.slice(Span(file, line - 1, column, end_line - 1, end_column))}


def replay(snapshot: dict[str, Any], checkouts: Path) -> Replay:
    root = snapshot_at(checkouts, snapshot["repository"], snapshot["commit"])
    bundle, claims = snapshot["bundle"], snapshot["findings"]
    # Its number is the message, which says which finding is which.
    findings = [
        each | {"message": str(number), "places": [quoted(root / bundle, *place) for place in each["places"]]}
        for number, each in enumerate(claims)
    ]
    with tempfile.TemporaryDirectory() as cache:
        variables = {"XDG_CACHE_HOME": cache}
        (request,) = report_of(root, "judge", bundle, "--request", variables=variables)["requests"]
        reply = json.dumps({"request": request["id"], "model": snapshot["model"], "findings": findings})
        report = report_of(root, "judge", bundle, "--answer", "-", given=reply, variables=variables)
    shown = [claims[int(each["details"]["reasoning"])] for each in report["findings"]]
    warnings = [each["label"] for each in shown if each["conviction"] >= CONVINCED]
    hints = [each.get("label") for each in shown if each["conviction"] < CONVINCED]
    faults = [
        max((each["conviction"] for each in shown if fault in each.get("reports", ())), default=MISSED)
        for fault in snapshot["faults"]
    ]
    return Replay(snapshot["repository"], faults, warnings, hints, len(claims) - len(shown))


def counted(pairs: Iterable[tuple[str, bool]]) -> str:
    outcomes = list(pairs)
    return f"{sum(holds for _, holds in outcomes)} of {len(outcomes)}, {share(outcomes)}"


def row(name: str, replays: Sequence[Replay]) -> str:
    cells = [
        name,
        f"{len(replays)} in {len({each.repository for each in replays})} repositories",
        counted((each.repository, conviction != MISSED) for each in replays for conviction in each.faults),
        sum(conviction >= CONVINCED for each in replays for conviction in each.faults),
        counted((each.repository, label == "useful") for each in replays for label in each.warnings),
        counted((each.repository, label == "useful") for each in replays for label in each.hints if label),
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
