"""Holds real code to ordinary architecture documents: as it stands, and with one import that breaks each rule.

`planted_imports.tsv` has the imports. A checkout is named `OWNER__NAME@COMMIT`, with the first eight digits of the
commit. It is not changed, as documents and imports are given as unsaved text, and its code is never run.
"""

import re
from collections import Counter
from itertools import groupby
from pathlib import Path

import click

from benchmarks.checkouts import snapshot_at, table
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.unverified import unverified
from specloom.model import Analysis, Finding
from specloom.text import Source, paths
from specloom.workspace.workspace import Workspace

HERE = Path(__file__).parent


def findings_on_code(analysis: Analysis) -> list[Finding]:
    found = (each for lead in analysis.findings for each in lead.unfolded())
    return [each for each in found if each.span.path != analysis.location.path]


def with_import(source: Source, statement: str) -> tuple[Source, int]:
    """The file with one more import, and the line of that."""
    clause = re.search(r"^package .*\n", source.text, re.MULTILINE) if source.path.endswith(".go") else None
    start = clause.end() if clause else 0
    return Source(source.path, f"{source.text[:start]}{statement}\n{source.text[start:]}"), source.text.count(
        "\n", 0, start
    )


def outcome(workspace: Workspace, root: str, document: str, plant: dict[str, str]) -> str:
    path, location = f"{root}/{plant['file']}", workspace.location_of(document)
    if location is None:
        return "missed"
    source, line = with_import(workspace.read(path) or Source(path, ""), plant["import"])
    workspace.set_buffer(source)
    workspace.settle()
    analysis = workspace.analysis(location)
    doubts = unverified(analysis.bundle.fact(Architecture), analysis.bundle.fact(CodeMap))
    workspace.close_buffer(path)
    if any(each.span[:2] == (path, line) for each in findings_on_code(analysis)):
        return "caught"
    rule = int(plant["line"]) - 1
    is_listed = any(each.statement.span.line <= rule <= each.statement.span.end_line for each in doubts)
    return "unverified" if is_listed else "missed"


@click.command(help=__doc__)
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--set", "only", help="Only the rows of this set.")
def main(checkouts: Path, only: str | None) -> None:
    plants = [each for each in table(HERE / "planted_imports.tsv") if only in (None, each["set"])]
    counts: dict[str, Counter[str]] = {each["set"]: Counter() for each in plants}
    for (name, repository, commit, written), rows in groupby(plants, key=lambda row: tuple(row.values())[:4]):
        root = paths.normal(snapshot_at(checkouts, repository, commit))
        workspace, document = Workspace([root]), f"{root}/{written or 'ARCHITECTURE.md'}"
        if not written:
            ours = HERE / "documents" / f"{repository.replace('/', '__')}.md"
            workspace.set_buffer(Source(document, ours.read_text(encoding="utf-8")))
        location = workspace.location_of(document)
        standing = findings_on_code(workspace.analysis(location)) if location else []
        for (is_error, message), number in Counter((each.is_error, each.message) for each in standing).items():
            counts[name]["errors as it stands" if is_error else "other findings as it stands"] += number
            click.echo(f"{repository}: {number} × {'error' if is_error else 'finding'}: {message}")
        for plant in rows:
            counts[name][result := outcome(workspace, root, document, plant)] += 1
            if result != "caught":
                click.echo(f"{repository}: {result}: line {plant['line']}: {plant['file']}: {plant['import']}")
    for name, count in counts.items():
        click.echo(f"{name}: {', '.join(f'{number} {what}' for what, number in sorted(count.items()))}")


if __name__ == "__main__":
    main()
