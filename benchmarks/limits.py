"""What input past a limit costs under a memory cap, and how the cost of one bundle grows with its size. Linux only."""

import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from specloom.text import paths
from specloom.workspace.workspace import Workspace

MEMORY_CAP = 512 * 2**20
ROW = "|" + "a|" * 300 + "\n"
HOSTILE_TASKS = {
    "An ordinary file": "- [ ] T001 Build it (FR-001)\n",
    "A 5 MB line": "x" * 5_000_000,
    "A binary file": "PK\0\0\0\3" * 100_000,
    "Lists 500 deep": "".join(f"{'  ' * depth}- x\n" for depth in range(500)),
    "A table of 90,000 cells": ROW + ROW.replace("a", "-") + ROW * 300,
    "`FR-1..FR-999999999`": "- [ ] T001 FR-1..FR-999999999\n",
    "Ranges of 250,000 citations": ("- [ ] T001 " + "FR-001..FR-050, " * 50 + "\n") * 100,
    "The same, in 5,000 tasks": "- [ ] T001 FR-001..FR-050\n" * 5_000,
}
USUAL_REQUIREMENTS = 10
ROUNDS = 5


def check_under_cap(tasks: str, root: Path) -> tuple[float, str]:
    """The seconds that the whole command takes, and the rules that it reports in `tasks.md`."""
    (root / "prd.md").write_text("".join(f"- FR-{number:03}: Rule {number}\n" for number in range(1, 51)))
    (root / "tasks.md").write_text(tasks)
    started = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", "specloom", "check", "--format", "json"],
        cwd=root,
        capture_output=True,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    seconds = time.perf_counter() - started
    rules = {each["rule"] for each in json.loads(done.stdout)["findings"] if each["path"] == "tasks.md"}
    return seconds, ", ".join(f"`{rule}`" for rule in sorted(rules))


def kiro_bundle_seconds(requirements: int, root: Path) -> float:
    """A first check of a bundle of new words, with five criteria and five tasks for each requirement."""
    chooser = random.Random(os.fspath(root))
    words = ["".join(chooser.choices("bcdfglmnprst", k=6)) for _ in range(40 * requirements)]
    spec, tasks = ["# Requirements"], ["# Tasks"]
    for group in range(1, requirements + 1):
        spec += [f"### Requirement {group}", "#### Acceptance Criteria"]
        tasks.append(f"- [ ] {group}. {' '.join(chooser.sample(words, 4))}")
        for number in range(1, 6):
            text = " ".join(chooser.sample(words, 12))
            spec.append(f"{number}. The system SHALL {text}")
            cited = [f"    - _Requirements: {group}.{number}_"] if number < 5 else []
            tasks += [f"  - [ ] {group}.{number} Build {text}", *cited]
    root.mkdir()
    (root / "requirements.md").write_text("\n".join(spec))
    (root / "tasks.md").write_text("\n".join(tasks))
    workspace = Workspace([paths.normal(root)])
    workspace.discover()
    started = time.process_time()
    workspace.settle()
    return time.process_time() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        print("| `tasks.md` | Whole command | Finding |\n|---|---|---|")
        for name, tasks in HOSTILE_TASKS.items():
            seconds, rules = check_under_cap(tasks, Path(scratch))
            print(f"| {name} | {seconds:.2f} s | {rules} |")
        small, large = (
            statistics.median(kiro_bundle_seconds(size, Path(scratch, f"{size}-{n}")) for n in range(ROUNDS))
            for size in (USUAL_REQUIREMENTS, 10 * USUAL_REQUIREMENTS)
        )
        print(f"\nA bundle of 500 criteria costs {large / small:.1f} times one of 50.")


if __name__ == "__main__":
    main()
