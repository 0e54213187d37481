"""Holds the findings of `unbuilt-task` on a round against `benchmarks/labels/evidence.tsv`, or plants faults for it.

A repository is checked at its listed commit, and at some of the commits that ticked a task. CHECKOUTS has them as
`OWNER__NAME@COMMIT`, with their history. They are cloned, and no repository's code is run.
"""

import json
import random
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import click

from benchmarks.checkouts import share, snapshot_at, table
from benchmarks.drafts import git
from benchmarks.first_sight import LABELS, MOST_OF_A_RULE, SEED
from specloom.code.classify import Role, role_of
from specloom.code.languages import language_of
from specloom.code.names import definitions_in, stem_of
from specloom.model import Bundle, Finding, Location, Stage, State
from specloom.read.ticked import symbols_of
from specloom.text import Source, paths
from specloom.workspace.workspace import Workspace

RULE = "unbuilt-task"
LISTED, TICKED = "listed", "ticked"
COMMITS, BUNDLES = 20, 3  # Of one repository.
_TASK_LISTS = ":(glob)**/tasks.md"


class Row(NamedTuple):
    round: str
    when: str
    repository: str
    commit: str
    path: str
    line: str


def opened(root: Path) -> Workspace:
    workspace = Workspace([paths.normal(root)])
    workspace.discover()
    return workspace


def findings(root: Path, changed: list[str] | None = None) -> Iterator[Finding]:
    """Of all bundles, or of those with one of the changed files."""
    workspace = Workspace([paths.normal(root)]) if changed is not None else opened(root)
    owners = {workspace.location_of(paths.normal(root / each)) for each in changed or ()}
    for location in workspace.locations() if changed is None else sorted(filter(None, owners)):
        yield from (each for each in workspace.analysis(location).findings if each.rule == RULE)


def found_in(root: Path, commit: str) -> Iterator[tuple[str, str, Finding]]:
    """When, at which commit, and what. A finding that stands for several commits counts at the first."""
    yield from ((LISTED, commit, each) for each in findings(root))
    ticking = git(root, "log", "--reverse", "--format=%H", r"-G\[[xX]\]", "--", _TASK_LISTS).split()
    chosen, seen = set(random.Random(SEED).sample(ticking, min(COMMITS, len(ticking)))) - {commit}, set()
    for each in (each for each in ticking if each in chosen):
        git(root, "checkout", "-q", "--force", each)
        changed = git(root, "show", "--format=", "--name-only", each, "--", _TASK_LISTS).splitlines()
        for finding in findings(root, changed):
            if (finding.span.path, finding.message) not in seen:
                seen.add((finding.span.path, finding.message))
                yield TICKED, each, finding


def described(finding: Finding, root: Path) -> dict[str, Any]:
    related = [
        {
            "path": paths.relative(each.span.path, paths.normal(root)),
            "line": each.span.line + 1,
            "message": each.message,
        }
        for each in finding.related
    ]
    return {"message": finding.message, "suggestion": finding.suggestion, "related": related}


def faults(bundle: Bundle, workspace: Workspace, chooser: random.Random) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Each kind, with the new text of each file. Any file or symbol that a ticked task names may be chosen."""
    ticked, view = [each for each in bundle.tasks if each.item.state is State.DONE], workspace.view(bundle.path)
    code = [path for path in view.files_under(bundle.root) if language_of(path)]
    roles = {path: role_of(paths.relative(path, bundle.root)) for path in code}
    product = [source for path in code if roles[path] is Role.PRODUCT and (source := view.readable(path))]
    named = Counter(each.resolved for each in bundle.path_mentions if each.item and each.item.state is State.DONE)
    names = sorted({symbol.name for task in ticked for _, symbol in symbols_of(task, bundle) if symbol.is_code})
    homes: dict[str, list[Source]] = defaultdict(list)
    for source in product:
        for name in (each for each in names if each in source.text and each in definitions_in(source)):
            homes[name].append(source)
    sole = sorted(name for name, sources in homes.items() if len(sources) == 1)
    if files := [each.path for each in product if each.path in named and each.text.strip()]:
        yield "Empty a named file", {chooser.choice(files): ""}
        yield "Delete a named file", {chooser.choice(files): None}
        source = view.readable(chooser.choice(files))
        assert source
        yield (
            "Rename a named file",
            {source.path: None, f"{paths.parent(source.path)}/zz{source.path[-4:]}": source.text},
        )
    if sole:
        source = homes[name := chooser.choice(sole)][0]
        word = re.compile(rf"\b{name}\b")
        yield "Remove a named symbol", {source.path: _without(source, name)}
        yield (
            "Rename a named symbol",
            {each.path: word.sub("zzQuux", each.text) for each in product if name in each.text},
        )
    weights = Counter({path: named[path] for path in files}) + Counter(homes[name][0].path for name in sole)
    for main, _ in weights.most_common(1):
        tests = [path for path in code if roles[path] is Role.TEST and stem_of(main) in stem_of(path)]
        yield "Delete the main source file and its tests", dict.fromkeys([main, *tests])


def _without(source: Source, name: str) -> str:
    """Without a definition: its line, and those that are indented below it or close it."""
    lines, start = list(source.lines), definitions_in(source)[name].line
    indent = len(lines[start]) - len(lines[start].lstrip())
    inside = re.compile(rf"\s*$|\s{{{indent + 1}}}|\s{{{indent}}}[{{}})\]]")
    end = next((number for number in range(start + 1, len(lines)) if not inside.match(lines[number])), len(lines))
    return "\n".join(lines[:start] + lines[end:])


def planted(root: Path) -> Iterator[tuple[str, bool]]:
    """Each fault in some finished features, and whether it brought a finding."""

    def said(location: Location) -> set[str]:
        found = Workspace([paths.normal(root)]).analysis(location).findings
        return {each.message for lead in found for each in lead.unfolded() if each.rule == RULE}

    workspace, chooser = opened(root), random.Random(SEED)
    bundles = {each: workspace.analysis(each).bundle for each in workspace.locations()}
    done = [each for each, bundle in bundles.items() if bundle.stage is Stage.DONE and not bundle.is_archived]
    done = [each for each in done if bundles[each].tasks]
    for location in chooser.sample(done, min(BUNDLES, len(done))):
        before = said(location)
        for kind, texts in list(faults(bundles[location], workspace, chooser)):
            for path, text in texts.items():
                Path(path).unlink() if text is None else Path(path).write_bytes(text.encode())
            yield kind, bool(said(location) - before)
            git(root, "checkout", "-q", "--force")
            git(root, "clean", "-qf")


def clones(round_: str, checkouts: Path) -> Iterator[tuple[str, str, Path]]:
    for each in (each for each in table(LABELS / "repositories.tsv") if each["round"] == round_):
        with tempfile.TemporaryDirectory() as scratch:
            origin, root = snapshot_at(checkouts, each["repository"], each["commit"]), Path(scratch, "clone")
            git(Path(scratch), "clone", "-q", "--shared", "--no-checkout", origin, root)
            git(root, "checkout", "-q", each["commit"])
            yield each["repository"], each["commit"], root


def print_planted(round_: str, checkouts: Path) -> None:
    outcomes = defaultdict(list)
    for repository, _, root in clones(round_, checkouts):
        for kind, is_reported in planted(root):
            outcomes[kind].append((repository, is_reported))
    print("| Planted | Times | Reported | Share |\n|---|---|---|---|")
    for kind, each in sorted(outcomes.items()):
        print(f"| {kind} | {len(each)} | {sum(holds for _, holds in each)} | {share(each)} |")


@click.command(help=__doc__)
@click.argument("round_", metavar="ROUND")
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path))
@click.option("--sample", type=click.File("w", encoding="utf-8"), help="Write the findings to label, as JSON.")
@click.option("--plant", is_flag=True, help="Plant faults and renames instead, and count those that are reported.")
def main(round_: str, checkouts: Path, sample, plant: bool) -> None:
    if plant:
        return print_planted(round_, checkouts)
    found, alike = {}, defaultdict(list)
    for repository, commit, root in clones(round_, checkouts):
        for when, at, finding in found_in(root, commit):
            path = paths.relative(finding.span.path, paths.normal(root))
            row = Row(round_, when, repository, at[:8], path, str(finding.span.line + 1))
            found[row] = described(finding, root)
            alike[when, repository].append(row)
    chosen = [
        row for rows in alike.values() for row in random.Random(SEED).sample(rows, min(MOST_OF_A_RULE, len(rows)))
    ]
    labels = {Row(*(each[name] for name in Row._fields)): each["label"] for each in table(LABELS / "evidence.tsv")}
    print("| When | Findings | Labelled | Useful | False |\n|---|---|---|---|---|")
    for when in (LISTED, TICKED):
        rows = [row for row in chosen if row.when == when and row in labels]
        useful, false = (share([(row.repository, labels[row] == each) for row in rows]) for each in ("useful", "false"))
        print(f"| {when} | {sum(row.when == when for row in found)} | {len(rows)} | {useful} | {false} |")
    if sample:
        json.dump(
            [row._asdict() | found[row] for row in chosen if row not in labels], sample, ensure_ascii=False, indent=1
        )
    return None


if __name__ == "__main__":
    main()
