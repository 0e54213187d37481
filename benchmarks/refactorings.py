"""Applies every rename and renumbering on offer in some repositories, in memory, and has each judged independently.

    python -m benchmarks.refactorings REPOSITORY... [--verify-every N] [--plant] [--log FILE]

Nothing is written to the repositories. Doubtful places are left as they are, as the command line leaves them. A
comment that is left so may then get a `stale-comment`, which is counted only for those that are made in full.

A rename is first made without the product's own verification, and those whose edits do not touch are checked for
new findings together. One that shows any fault, each Nth other, and every renumbering is made in full: verified as
for a user, and checked on its own.
"""

import gc
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import quantiles
from typing import IO
from unittest.mock import patch

import click

from benchmarks.attempts import Attempt, applied, attempts, planted, renumbered
from benchmarks.refactoring_check import Fault, Feature, name_faults, number_faults
from benchmarks.trials import LINE_END, Trials, new_findings
from specloom.ide.cursor import citing_bundles
from specloom.ide.rename import family
from specloom.model import Analysis, Kind, Naming, UserError
from specloom.text import Edit, paths
from specloom.workspace.roots import boundary_of
from specloom.workspace.wider_citations import WiderSearch

_LARGEST_FILE = 1_000_000
_Made = tuple[Attempt, dict, Sequence[Edit]]


@dataclass
class Bench:
    """The refactorings of one bundle."""

    workspace: Trials
    home: Analysis
    feature: Feature
    chance: random.Random | None

    def by_text(self, attempt: Attempt) -> tuple[dict, Sequence[Edit]]:
        item, feature = attempt.item, self.feature
        record = {"what": attempt.what, "at": item.span[:2], "id": item.id, "new": attempt.new_id, "faults": []}
        try:
            edits, doubts = attempt.make()
        except UserError as error:
            return record | {"refused": str(error)}, []
        if self.chance and (fault := planted(list(edits), self.home, self.chance)):
            record["planted"], edits = fault
        edited, listed = applied(feature.texts, edits), {each.span[:2] for each in doubts}
        if item.naming is Naming.NAME or item.kind is Kind.PRINCIPLE or not family(item):
            faults = list(name_faults(feature, item.id, attempt.new_id, edited, listed))
        else:
            faults = list(number_faults(feature, renumbered(attempt, self.home, feature, edited), edited, listed))
        if attempt.what == "rename" and not any(each.span[:2] == item.span[:2] for each in edits):
            faults.append(Fault("not renamed", *item.span[:2]))
        return record | {
            "faults": [
                (*each, (edited.get(each.path) or feature.texts[each.path])[each.line][:400]) for each in faults
            ],
            "edits": [(*each.span[:3], each.text) for each in edits],
            "doubts": [(*each.span[:3], each.reason) for each in doubts],
        }, edits

    def in_full(self, attempt: Attempt) -> dict:
        record, edits = self.by_text(attempt)
        listed = {each[:2] for each in record.get("doubts", ())}
        for rule, path, line in self._new_findings(edits):
            remark = " at a listed place" * ((path, line) in listed)
            record["faults"].append((f"new {rule}{remark}", path, line, ""))
        return record | {"verified": True}

    def all(self, verify_every: int) -> Iterator[dict]:
        batches: list[tuple[set[tuple[str, int, int]], list[_Made]]] = []
        for position, attempt in enumerate(attempts(self.workspace, self.home), 1):
            if attempt.what == "renumber" or position % verify_every == 0:
                yield self.in_full(attempt)
                continue
            with patch("specloom.ide.relabel.require_same_meaning"):
                record, edits = self.by_text(attempt)
            if self.chance or "refused" in record:
                yield record
            elif record["faults"]:
                yield self.in_full(attempt)
            else:
                cells = {(*span[:2], column) for span, _ in edits for column in range(span.column - 1, span.end_column)}
                if not (batch := next((each for each in batches if each[0].isdisjoint(cells)), None)):
                    batches.append(batch := (set(), []))
                batch[0].update(cells)
                batch[1].append((attempt, record, edits))
        for _, batch in batches:
            yield from self._together(batch)

    def _together(self, batch: Sequence[_Made]) -> Iterator[dict]:
        found = self._new_findings([edit for _, _, edits in batch for edit in edits])
        listed = {each[:2] for _, record, _ in batch for each in record["doubts"]}
        if all(rule == "stale-comment" and (path, line) in listed for rule, path, line in found):
            yield from (record for _, record, _ in batch)
        elif len(batch) == 1:
            yield self.in_full(batch[0][0])
        else:
            yield from (*self._together(batch[::2]), *self._together(batch[1::2]))

    def _new_findings(self, edits: Sequence[Edit]) -> list[tuple[str, str, int]]:
        return list(new_findings(self.workspace, self.home, applied(self.feature.texts, edits))) if edits else []


def records(repository: Path, verify_every: int, chance: random.Random | None) -> Iterator[dict]:
    root = paths.normal(repository)
    if (boundary := boundary_of(root)) != root:
        raise click.ClickException(f"{root} would be read as a part of {boundary}. Copy it to a folder of its own.")
    workspace = Trials(root)
    listed = {*workspace.view(root).files_under(root), *map(paths.normal, repository.rglob("*.md"))}
    files = (path for path in sorted(listed) if Path(path).is_file() and Path(path).stat().st_size < _LARGEST_FILE)
    texts = {each.path: LINE_END.split(each.text) for each in map(workspace.read, files) if each}
    whole, locations = {path: "\n".join(lines) for path, lines in texts.items()}, workspace.locations()
    for location in locations:
        home = workspace.analysis(location)
        others = {each.path for each in locations if each != location}
        feature = Feature(texts, whole, root, location.path, {each.path for each in home.bundle.documents}, others)
        search = cache(lambda home=home: WiderSearch(workspace, home, citing_bundles(workspace, home)))
        with patch("specloom.ide.relabel.WiderSearch", lambda *_, search=search: search()):  # No text changes here.
            yield from Bench(workspace, home, feature, chance).all(verify_every)
        workspace.close_buffers()
    gc.collect()


def report(found: Iterable[dict]) -> None:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    lengths = defaultdict(list)
    for each in found:
        kinds = {fault[0] for fault in each.get("faults", ())}
        if "planted" in each:
            totals[f"planted: {each['planted']}"].update(
                ["in all", *["caught"] * any(not kind.startswith("new ") for kind in kinds)]
            )
            continue
        totals[each["what"]].update(
            ["refused" if "refused" in each else "applied", *kinds, *["in full"] * ("verified" in each)]
        )
        if "refused" not in each:
            totals[each["what"]].update({"edits": len(each["edits"]), "with no list": not each["doubts"]})
            lengths[each["what"]].append(len(each["doubts"]))
    for what, counts in sorted(totals.items()):
        click.echo(f"{what}: " + ", ".join(f"{name} {number}" for name, number in sorted(counts.items())))
        if len(listed := lengths[what]) > 1:
            cuts = quantiles(listed, n=100, method="inclusive")
            click.echo(
                f"  places listed: median {cuts[49]:.0f}, 90% {cuts[89]:.0f}, 99% {cuts[98]:.0f}, most {max(listed)}"
            )


@click.command()
@click.argument("repositories", nargs=-1, required=True, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--verify-every", default=100, help="Of the renames of a bundle, make each Nth in full.")
@click.option("--plant", is_flag=True, help="Spoil one edit of each refactoring, to see that the check can fail.")
@click.option("--log", type=click.File("w"), help="Each refactoring with its edits, doubts and faults, as JSON lines.")
def main(repositories: tuple[Path, ...], verify_every: int, plant: bool, log: IO[str] | None) -> None:
    def logged() -> Iterator[dict]:
        for record in (each for one in repositories for each in records(one, verify_every, chance)):
            if log:
                click.echo(json.dumps(record), log)
            yield record

    gc.set_threshold(100_000, 20, 100)
    chance = random.Random(1) if plant else None
    report(logged())


if __name__ == "__main__":
    main()
