"""Holds `check` against `openspec archive`, which it runs on a scratch copy for each open change."""

import argparse
import os
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from specloom.model import Analysis, Location
from specloom.text import paths
from specloom.workspace.workspace import Workspace

# The rules whose findings in a change say that it cannot be archived.
REFUSALS = {
    "conflicting-delta",
    "dropped-scenario",
    "duplicate-requirement",
    "empty-delta",
    "empty-requirement",
    "invalid-skip-specs",
    "misplaced-delta",
    "misread-delta",
    "nested-change",
    "requirement-without-scenario",
    "unknown-requirement",
    "unmergeable-delta",
    "unpaired-rename",
}


def run_openspec(program: str, root: Path, *arguments: str) -> subprocess.CompletedProcess[str]:
    """On a copy without links, and with no settings of the user's, so that it can write nowhere else."""

    def links(folder: str, names: list[str]) -> list[str]:
        return [name for name in names if Path(folder, name).is_symlink()]

    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(root / "openspec", Path(scratch, "openspec"), ignore=links)
        env = {"PATH": os.environ["PATH"], "HOME": scratch, "OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
        command = [os.path.abspath(program), *arguments]
        return subprocess.run(
            command, cwd=scratch, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=120
        )


def our_verdict(analysis: Analysis) -> str:
    faults = (each for finding in analysis.findings for each in finding.unfolded())
    if any(each.rule in REFUSALS or each.details.get("refused") for each in faults):
        return "reported"
    return "not checked" if any(each.rule == "unmergeable-delta" for each in analysis.not_checked) else "clean"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openspec", help="the path of the openspec program")
    parser.add_argument("roots", nargs="+", type=Path, help="folders that hold an openspec folder")
    arguments = parser.parse_args()
    tally: Counter[tuple[str, str]] = Counter()
    for root in arguments.roots:
        workspace = Workspace([paths.normal(root)])
        for change in sorted(root.glob("openspec/changes/[!.]*/")):
            if change.name != "archive":
                done = run_openspec(arguments.openspec, root, "archive", change.name, "--yes")
                ours = our_verdict(workspace.analysis(Location(paths.normal(change), "openspec")))
                verdicts = "refused" if done.returncode else "archived", ours
                tally[verdicts] += 1
                if verdicts not in (("refused", "reported"), ("archived", "clean")):
                    print(*verdicts, change, sep="\t")
    for verdicts, number in sorted(tally.items()):
        print(number, *verdicts, sep="\t")


if __name__ == "__main__":
    main()
