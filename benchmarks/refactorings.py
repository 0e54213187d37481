"""Applies every rename and renumbering on offer in some repositories, in memory, and has each judged independently.

    python -m benchmarks.refactorings REPOSITORY... [--every N] [--plant] [--log FILE]

Nothing is written to the repositories. Doubtful places are left as they are, as the command line leaves them.
"""

import gc
import json
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import quantiles
from typing import IO, NamedTuple
from unittest.mock import patch

import click

from benchmarks.plain_ids import Number, number_of
from benchmarks.refactoring_check import Fault, Feature, Renumbered, name_faults, number_faults
from specloom.ide.cursor import citing_bundles
from specloom.ide.earlier import saved_and_committed
from specloom.ide.refactoring import Refactoring
from specloom.ide.rename import family, renamable, rename
from specloom.ide.renumber import series_renumbering
from specloom.model import Analysis, Item, Kind, Naming, UserError
from specloom.text import Edit, Source, Span, paths
from specloom.workspace.wider_citations import WiderSearch
from specloom.workspace.workspace import Workspace

_LINE_END = re.compile(r"\r\n|\r|\n")
_LARGEST_FILE = 1_000_000


class Trials(Workspace):
    """Tries every edited text in one warm twin, where the product starts a cold copy for each."""

    def __init__(self, root: str) -> None:
        super().__init__([root])
        self._twins = Workspace([root]), Workspace([root])
        for each in (self, *self._twins):
            each.discover()
            each.locations()
        self.settle()

    def snapshot(self, changed: Iterable[Source] = ()) -> Workspace:
        wanted = {each.path: each for each in changed}
        # Texts that only gain a blank line come again and again, so they have a twin of their own.
        twin = self._twins[all(self.view(path).text(path) == each.text[:-1] for path, each in wanted.items())]
        buffers = twin.disk.store.buffers
        for path in [*buffers, *wanted]:
            source = wanted.get(path) or self.read(path)
            if source and (path not in buffers or buffers[path].text != source.text):
                twin.set_buffer(source)
        return twin

    def close_buffers(self) -> None:
        for twin in self._twins:
            for path in list(twin.disk.store.buffers):
                twin.close_buffer(path)


class Attempt(NamedTuple):
    what: str
    item: Item
    new_id: str  # Empty for a renumbering.
    make: partial[Refactoring]


def attempts(workspace: Workspace, home: Analysis) -> Iterator[Attempt]:
    items = [each for each in home.bundle.items if each.naming is not Naming.NONE]
    highest: Counter[object] = Counter()
    for item in (each for each in items if family(each)):
        highest[family(item)] = max(highest[family(item)], (number_of(item.id) or ((0,),))[0][-1])
    for item in items:
        target = renamable(workspace, Span.point(*item.span[:3]))
        if target and target.item.span == item.span:  # A copy is renamed with its original.
            new = "XXXIX" if item.kind is Kind.PRINCIPLE else f"{item.id} anew"
            if family(item) and item.kind is not Kind.PRINCIPLE:
                new = re.sub(r"(\d+)[A-Za-z]?$", partial(_padded, highest[family(item)] + 50), item.id)
            yield Attempt("rename", item, new, partial(rename, workspace, target, new))
    for series, item in {family(each): each for each in items}.items():
        if series and (offer := series_renumbering(workspace, home, series, partial(saved_and_committed, workspace))):
            yield Attempt("renumber", item, "", partial(offer.make))


def _padded(number: int, old: re.Match[str]) -> str:
    return str(number).zfill(len(old[1]))


def applied(texts: dict[str, list[str]], edits: Iterable[Edit]) -> dict[str, list[str]]:
    edited: dict[str, list[str]] = {}
    for (path, line, start, _, end), text in sorted(edits, reverse=True):
        lines = edited[path] if path in edited else edited.setdefault(path, list(texts[path]))
        lines[line] = lines[line][:start] + text + lines[line][end:]
    return edited


def renumbered(attempt: Attempt, home: Analysis, feature: Feature, edited: dict[str, list[str]]) -> Renumbered:
    """Each item's new number is read off its own line. A repeated number means the first item that has it."""
    series = family(attempt.item)
    assert series
    before: dict[Number, int] = {}
    after: dict[Number, int] = {}
    groups: dict[tuple[int, ...], tuple[int, ...]] = {}
    items = [each for each in home.bundle.items if family(each) == series]
    for index, item in enumerate(items):
        old = new = number_of(item.id) or ((), "")
        path, line, column = item.span[:3]
        above = groups.get(old[0][:-1], old[0][:-1])
        if item.naming is not Naming.NONE and path in edited and edited[path][line] != feature.texts[path][line]:
            written = re.search(r"\d+(?:\.\d+)*(?:[a-zA-H](?![A-Za-z]))?", edited[path][line][column:])
            new = (written and number_of(written[0])) or old
        if item.naming is not Naming.WRITTEN:
            new = ((*above, new[0][-1]), "")
        groups[old[0]] = new[0]
        before.setdefault(old, index)
        after.setdefault(new, index)
    lines = {item.span[:2] for item in items}
    return Renumbered(series[0], series[1].value, before, after, lines, attempt.what == "rename")


def new_findings(workspace: Trials, home: Analysis, edited: dict[str, list[str]]) -> Iterator[tuple[str, str, int]]:
    """Those that a blank line at the end of the same files would bring back too are told apart."""
    twin = workspace.snapshot(_rejoined(workspace, path, lines) for path, lines in edited.items())
    readers = (each.location for each in citing_bundles(workspace, home))
    for location in {home.location, *readers, *filter(None, map(workspace.location_of, edited))}:
        if found := _findings(twin.analysis(location)) - _findings(workspace.analysis(location)):
            touched = workspace.snapshot(Source(path, f"{workspace.view(path).text(path)}\n") for path in edited)
            woken = _findings(touched.analysis(location))
            yield from (("finding that any edit wakes", *each[1:]) if each in woken else each for each in found)


def _findings(analysis: Analysis) -> Counter[tuple[str, str, int]]:
    return Counter((one.rule, *one.span[:2]) for each in analysis.findings for one in each.unfolded())


def _rejoined(workspace: Workspace, path: str, lines: list[str]) -> Source:
    source = workspace.read(path)
    assert source
    ends = [*_LINE_END.findall(source.text), ""]
    return Source(path, "".join(map(str.__add__, lines, ends)), source.encoding, source.bom)


def planted(
    edits: list[Edit], feature: Feature, home: Analysis, chance: random.Random
) -> tuple[str, list[Edit]] | None:
    """The same edits with one fault."""
    defined = {item.span[:2] for item in home.bundle.items}
    cited = [each for each in edits if each.span[:2] not in defined and each.text[-1:].isdigit()]
    if not cited:
        return None
    one, fault = chance.choice(cited), chance.choice(["dropped edit", "wrong number", "stray word"])
    spoilt = {"wrong number": one.text[:-1] + str((int(one.text[-1]) + 1) % 10), "stray word": one.text + " too"}
    others = [each for each in edits if each is not one]
    return fault, others if fault == "dropped edit" else [*others, one._replace(text=spoilt[fault])]


def judge(workspace: Trials, home: Analysis, feature: Feature, attempt: Attempt, chance: random.Random | None) -> dict:
    record = {"what": attempt.what, "at": attempt.item.span[:2], "id": attempt.item.id, "new": attempt.new_id}
    try:
        edits, doubts = attempt.make()
    except UserError as error:
        return record | {"refused": str(error)}
    if chance and (fault := planted(list(edits), feature, home, chance)):
        record["planted"], edits = fault
    edited, listed = applied(feature.texts, edits), {each.span[:2] for each in doubts}
    if attempt.item.naming is Naming.NAME or attempt.item.kind is Kind.PRINCIPLE or not family(attempt.item):
        faults = list(name_faults(feature, attempt.item.id, attempt.new_id, edited, listed))
    else:
        faults = list(number_faults(feature, renumbered(attempt, home, feature, edited), edited, listed))
    if not any(each.span[:2] == attempt.item.span[:2] for each in edits) and attempt.what == "rename":
        faults.append(Fault("not renamed", *attempt.item.span[:2]))
    for rule, path, line in new_findings(workspace, home, edited):
        faults.append(
            Fault(f"new {rule}" + " at a listed place" * ((path, line) in listed and " " not in rule), path, line)
        )
    return record | {
        "faults": [(*each, (edited.get(each.path) or feature.texts[each.path])[each.line][:400]) for each in faults],
        "edits": [(*each.span[:3], each.text) for each in edits],
        "doubts": [(*each.span[:3], each.reason) for each in doubts],
    }


def records(repository: Path, every: int, chance: random.Random | None) -> Iterator[dict]:
    root = paths.normal(repository)
    workspace = Trials(root)
    files = (path for path in workspace.view(root).files_under(root) if Path(path).is_file())
    sources = (workspace.read(path) for path in files if Path(path).stat().st_size < _LARGEST_FILE)
    texts = {each.path: _LINE_END.split(each.text) for each in sources if each}
    locations, seen = workspace.locations(), 0
    gc.collect()
    for location in locations:
        home = workspace.analysis(location)
        others = {each.path for each in locations if each != location}
        feature = Feature(texts, root, location.path, {each.path for each in home.bundle.documents}, others)
        search = cache(lambda home=home: WiderSearch(workspace, home, citing_bundles(workspace, home)))
        with patch("specloom.ide.relabel.WiderSearch", lambda *_, search=search: search()):  # No text changes here.
            for attempt in attempts(workspace, home):
                if attempt.what == "renumber" or (seen := seen + 1) % every == 0:
                    yield judge(workspace, home, feature, attempt, chance)
        workspace.close_buffers()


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
        totals[each["what"]].update(["refused" if "refused" in each else "applied", *kinds])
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
@click.option("--every", default=1, help="Only each Nth rename.")
@click.option("--plant", is_flag=True, help="Spoil one edit of each refactoring, to see that the check can fail.")
@click.option("--log", type=click.File("w"), help="Each refactoring with its edits, doubts and faults, as JSON lines.")
def main(repositories: tuple[Path, ...], every: int, plant: bool, log: IO[str] | None) -> None:
    def logged() -> Iterator[dict]:
        for record in (each for one in repositories for each in records(one, every, chance)):
            if log:
                click.echo(json.dumps(record), log)
            yield record

    gc.set_threshold(100_000, 20, 100)
    chance = random.Random(1) if plant else None
    report(logged())


if __name__ == "__main__":
    main()
