"""Counts, by kind, the faults that authors really fixed and that `check` finds with no model.

The faults are those of `real-defects.tsv`, beside the corpus. A checkout is named `OWNER__NAME@COMMIT`, with the first
eight digits of the commit. Its code is never run.
"""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import click

from benchmarks.checkouts import report_of, snapshot_at, table
from benchmarks.corpus import corpus_folder

# A finding on the right line counts only if its rule is about that kind of fault.
REASONS = {
    "duplicate": ("similar-requirement", "duplicate-id"),
    "false parallel marker": ("false-parallel", "parallel-conflict"),
    "design item with no task": ("omitted-field",),
    "name differs between documents": ("renamed-entity", "differing-field", "differing-values"),
    "number differs": ("conflicting-value",),
    "path wrong or absent": ("unbuilt-file", "conflicting-path", "nothing-to-change", "missing-path", "wrong-folder"),
    "requirement missing from design table": ("incomplete-trace-table",),
    "requirement with no task": ("uncovered-requirement",),
    "stale status": ("unticked-parent",),
    "stated count out of date": ("wrong-count", "miscounted-list"),
    "task order or dependency": ("used-before-made", "task-order", "task-cycle"),
    "technology or version differs": ("version-mismatch", "rejected-dependency"),
    "vague wording": ("vague-requirement",),
    "wrong or dangling reference": ("unknown-reference", "wrong-phase", "wrong-task", "story-outside-phase"),
}


@cache
def findings(checkouts: Path, repository: str, commit: str, bundle: str) -> list[dict[str, Any]]:
    return report_of(snapshot_at(checkouts, repository, commit), "check", bundle, highest_exit=1)["findings"]


def finding_of(fault: dict[str, str], checkouts: Path) -> dict[str, Any] | None:
    """One that stands on the fault's line, or has it as a related location."""
    for each in findings(checkouts, fault["repository"], fault["commit"], fault["bundle"]):
        places = {(place["path"], str(place["line"])) for place in (each, *each.get("related", ()))}
        if each["rule"] in REASONS.get(fault["kind"], ()) and (fault["path"], fault["line"]) in places:
            return each
    return None


@click.command(help=__doc__)
@click.argument("checkouts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--list", "is_listed", is_flag=True, help="Also print each fault that is found, with its finding.")
def main(checkouts: Path, is_listed: bool) -> None:
    faults = table(corpus_folder().parent / "real-defects.tsv")
    rules = defaultdict(list)
    for fault in faults:
        if found := finding_of(fault, checkouts):
            rules[fault["kind"]].append(found["rule"])
            if is_listed:
                place = f"{fault['repository']}@{fault['commit'][:8]} {fault['path']}:{fault['line']}"
                print(f"{place}\n  {fault['description']}\n  {found['rule']}: {found['message']}\n")
    print("| Kind | Faults | Found | By |\n|---|---|---|---|")
    for kind, number in sorted(Counter(each["kind"] for each in faults).items(), key=lambda row: (-row[1], row[0])):
        names = ", ".join(f"`{each}`" for each in sorted(set(rules[kind])))
        print(f"| {kind.capitalize()} | {number} | {len(rules[kind])} | {names} |")
    print(f"| All | {len(faults)} | {sum(map(len, rules.values()))} | |")


if __name__ == "__main__":
    main()
