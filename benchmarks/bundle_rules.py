"""Holds the findings of the rules that check a bundle against itself against `benchmarks/labels/bundle-rules.tsv`.

CHECKOUTS has the repositories of rounds 1 and 2, and the corpus's Spec Kit and Kiro ones, as `OWNER__NAME`, each with
its history and at its listed commit. It has those of `benchmarks.defects` too.
SCRATCH is for copies of the corpus and of earlier commits. No repository's code is run.
"""

import json
import random
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import click

from benchmarks.checkouts import report_of, require_commit, share, snapshot_at, table
from benchmarks.corpus import corpus_folder, repositories, working_copy
from benchmarks.drafts import drafts, git
from benchmarks.first_sight import LABELS, MOST_OF_A_RULE, SEED

LISTED, DRAFTS = "listed", "drafts"
MANUAL = Path(__file__).parents[1] / "docs" / "bundle-checks.md"


class Target(NamedTuple):
    group: str
    source: str  # `corpus`, the round, or `defects`.
    root: Path
    bundle: str = "."


class Row(NamedTuple):
    group: str
    source: str
    checkout: str
    path: str
    line: str
    rule: str

    @property
    def repository(self) -> str:
        return self.checkout.partition("@")[0]


def measured_rules() -> list[str]:
    """Those of the manual's table, as no trait of a rule sets them apart."""
    return sorted(re.findall(r"^\| `([a-z-]+)` \|", MANUAL.read_text(encoding="utf-8"), re.MULTILINE))


def targets(checkouts: Path, scratch: Path) -> Iterator[Target]:
    yield from (Target(LISTED, "corpus", working_copy(each, scratch)) for each in repositories())
    for each in (each for each in table(LABELS / "repositories.tsv") if each["round"] in ("1", "2")):
        require_commit(root := checkouts / each["repository"].replace("/", "__"), each["repository"], each["commit"])
        yield Target(LISTED, each["round"], root)
        yield from (Target(DRAFTS, each["round"], *draft) for draft in drafts(root, scratch))
    yield from _beside_the_defects(checkouts, scratch)
    for each in table(corpus_folder() / "SOURCES.tsv"):
        if each["dialect"] in ("speckit", "kiro"):
            root = checkouts / each["repository"].replace("/", "__")
            require_commit(root, each["repository"], each["commit"])
            yield from (Target(DRAFTS, "corpus", *draft) for draft in drafts(root, scratch))


def _beside_the_defects(checkouts: Path, scratch: Path) -> Iterator[Target]:
    """The other features of the repositories whose faults guided the rules."""
    faults = defaultdict(list)
    for each in table(corpus_folder().parent / "real-defects.tsv"):
        faults[each["repository"]].append(each)
    for repository, own in faults.items():
        roots = sorted({snapshot_at(checkouts, repository, each["commit"]) for each in own})
        newest = max(roots, key=lambda root: int(git(root, "rev-list", "--count", "HEAD")))
        studied = {each["bundle"] for each in own}
        yield from (Target(DRAFTS, "defects", *each) for each in drafts(newest, scratch) if each[1] not in studied)


def findings(target: Target, rules: Sequence[str]) -> list[tuple[Row, dict[str, Any]]]:
    arguments = [target.bundle] if target.group == DRAFTS else []
    found = report_of(target.root, "check", *arguments, highest_exit=1)["findings"]
    return [
        (
            Row(target.group, target.source, target.root.name, each["path"], str(each["line"]), each["rule"]),
            each | {"root": str(target.root)},
        )
        for each in found
        if each["rule"] in rules
    ]


def sampled(rows: Sequence[Row]) -> list[Row]:
    alike = defaultdict(list)
    for row in sorted(set(rows)):
        alike[row.group, row.repository, row.rule].append(row)
    return [row for each in alike.values() for row in random.Random(SEED).sample(each, min(MOST_OF_A_RULE, len(each)))]


def useful(rows: Sequence[Row], labels: dict[Row, str]) -> str:
    outcomes = [(row.repository, labels[row] == "useful") for row in rows if row in labels]
    return f"{sum(holds for _, holds in outcomes)} of {len(outcomes)}, {share(outcomes)}" if outcomes else ""


def print_table(title: str, rows: Sequence[Row], labels: dict[Row, str], rules: Sequence[str]) -> None:
    print(f"\n| {title} | Useful, as listed | Useful, as drafts | Both | False |\n|---|---|---|---|---|")
    for rule in (*rules, ""):
        own = [row for row in rows if rule in (row.rule, "")]
        cells = [useful([row for row in own if row.group == group], labels) for group in (LISTED, DRAFTS)]
        false = sum(labels.get(row) == "false" for row in own)
        print(f"| {f'`{rule}`' if rule else 'All'} | {' | '.join(cells)} | {useful(own, labels)} | {false} |")


@click.command(help=__doc__)
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.argument("scratch", type=click.Path(file_okay=False, resolve_path=True, path_type=Path))
@click.option("--sample", type=click.File("w", encoding="utf-8"), help="Write the findings to label, as JSON.")
def main(checkouts: Path, scratch: Path, sample) -> None:
    scratch.mkdir(parents=True, exist_ok=True)
    rules = measured_rules()
    with ThreadPoolExecutor(2) as pool:
        distinct = {(each.group, each.root, each.bundle): each for each in reversed([*targets(checkouts, scratch)])}
        runs = pool.map(lambda target: findings(target, rules), distinct.values())
        found = dict(pair for run in runs for pair in run)
    written = table(LABELS / "bundle-rules.tsv")
    labels = {Row(*(each[name] for name in Row._fields)): each["label"] for each in written}
    chosen = sampled(list(found))
    for trial in sorted({each["at_first_sight"] for each in written} - {""}):
        first = [row for row, each in zip(labels, written, strict=True) if each["at_first_sight"] == trial]
        print_table(f"At first sight, trial {trial}", first, labels, sorted({row.rule for row in first}))
    print_table("Today", chosen, labels, rules)
    unlabelled = [row._asdict() | found[row] for row in chosen if row not in labels]
    print(f"\n{len(found)} findings, {len(chosen)} sampled, {len(unlabelled)} of those with no label")
    if sample:
        json.dump(unlabelled, sample, ensure_ascii=False, indent=1)


if __name__ == "__main__":
    main()
