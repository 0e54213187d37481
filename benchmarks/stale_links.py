"""Holds the findings of `stale-link` on repositories' histories against `benchmarks/labels/stale-links.tsv`.

Each bundle is checked at every commit that changed its requirements or design, and at the listed commit. A finding
counts once at each of the two: where it first appeared, and if it still stands at the end.

CHECKOUTS has the repositories of the ROUNDS as `OWNER__NAME`, each with its history and at its listed commit.
`other` is further repositories of the corpus and of the fixed faults, in `labels/other-repositories.tsv`.
SCRATCH is for copies of earlier commits. No repository's code is run.
"""

import json
import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import click

from benchmarks.checkouts import require_commit, share, table
from benchmarks.first_sight import LABELS, MOST_OF_A_RULE, SEED
from benchmarks.revisions import revisions
from specloom.model import Location
from specloom.reports.check_json import finding_json
from specloom.workspace.workspace import Workspace

RULES = ("stale-link", "stale-comment")
ROUNDS = ("1", "2", "other")
FIRST, LAST = "when it appeared", "at the listed commit"


class Row(NamedTuple):
    round: str
    when: str
    repository: str
    commit: str
    path: str
    line: str
    rule: str
    about: str  # The place of the item that changed.


def _findings(workspace: Workspace, locations: Sequence[Location], root: Path) -> Iterator[dict[str, Any]]:
    for location in locations:
        found = workspace.analysis(location).findings
        yield from (finding_json(each, str(root)) for each in found if each.rule in RULES)


def _row(round_: str, when: str, repository: str, commit: str, finding: dict[str, Any]) -> Row:
    about = next((f"{Path(each['path']).name}:{each['line']}" for each in finding["related"]), "")
    return Row(round_, when, repository, commit[:8], finding["path"], str(finding["line"]), finding["rule"], about)


def history_of(round_: str, repository: str, root: Path, head: str, scratch: Path) -> dict[Row, dict[str, Any]]:
    found, seen = {}, set()
    for copy, commit, files in revisions(root, head, scratch):
        workspace = Workspace([str(copy)])
        locations = sorted({each for name in files if (each := workspace.location_of(f"{copy}/{name}"))})
        for each in _findings(workspace, locations, copy):
            # An older finding names the commit of its change, and a shift the last commit before it.
            if (
                mark := (each["bundle"], each["message"].split(", and ")[0].split(" it was ")[0].split(": in ")[0])
            ) not in seen:
                seen.add(mark)
                found[_row(round_, FIRST, repository, commit, each)] = each
    workspace = Workspace([str(root)])
    workspace.discover()
    last = _findings(workspace, workspace.locations(), root)
    return found | {_row(round_, LAST, repository, head, each): each for each in last}


def sampled(rows: Sequence[Row]) -> list[Row]:
    alike = defaultdict(list)
    for row in sorted(rows):
        alike[row.when, row.repository, row.rule].append(row)
    return [row for each in alike.values() for row in random.Random(SEED).sample(each, min(MOST_OF_A_RULE, len(each)))]


def print_table(title: str, rows: Sequence[Row], labels: dict[Row, str]) -> None:
    print(f"\n| {title} | Round | Labelled | Useful | False |\n|---|---|---|---|---|")
    for rule in RULES:
        for when, round_ in (*((each, n) for each in (FIRST, LAST) for n in ROUNDS), ("", "")):
            own = [row for row in rows if row in labels and row.rule == rule]
            if own := [row for row in own if not when or (row.when, row.round) == (when, round_)]:
                useful = [(row.repository, labels[row] == "useful") for row in own]
                cells = len(own), f"{sum(each for _, each in useful)}, {share(useful)}"
                false = sum(labels[row] == "false" for row in own)
                print(f"| `{rule}` {when} | {round_ or 'All'} | {cells[0]} | {cells[1]} | {false} |")


@click.command(help=__doc__)
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("scratch", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.argument("rounds", nargs=-1, type=click.Choice(ROUNDS))
@click.option("--sample", type=click.File("w", encoding="utf-8"), help="Write the findings to label, as JSON.")
def main(checkouts: Path, scratch: Path, rounds: tuple[str, ...], sample) -> None:
    scratch.mkdir(parents=True, exist_ok=True)
    found: dict[Row, dict[str, Any]] = {}
    listed = [*table(LABELS / "repositories.tsv"), *table(LABELS / "other-repositories.tsv")]
    for each in (each for each in listed if each["round"] in (rounds or ROUNDS)):
        require_commit(root := checkouts / each["repository"].replace("/", "__"), each["repository"], each["commit"])
        found |= history_of(each["round"], each["repository"], root.resolve(), each["commit"], scratch)
    written = table(LABELS / "stale-links.tsv")
    labels = {Row(*(each[name] for name in Row._fields)): each["label"] for each in written}
    for trial in sorted({each["at_first_sight"] for each in written} - {""}):
        first = [row for row, each in zip(labels, written, strict=True) if each["at_first_sight"] == trial]
        print_table(f"At first sight, trial {trial}", first, labels)
    print_table("Today", chosen := sampled(list(found)), labels)
    unlabelled = [row._asdict() | {"finding": found[row]} for row in chosen if row not in labels]
    print(f"\n{len(found)} findings, {len(chosen)} sampled, {len(unlabelled)} of those with no label")
    if sample:
        json.dump(unlabelled, sample, ensure_ascii=False, indent=1)


if __name__ == "__main__":
    main()
