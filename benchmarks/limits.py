"""What input past a limit costs under a memory cap, and how the cost of input inside them grows. Linux only."""

import json
import os
import random
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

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
EXAMPLES = Path(__file__).parents[1] / "examples"


class Growing(NamedTuple):
    example: str
    file: str  # The text is added to it.
    command: str
    size: int
    text: Callable[[int], str]


def repeated(text: str, times: int) -> str:
    return "".join(text.format(n=number) for number in range(times))


_OPENSPEC = ("openspec-plans", "openspec/changes/overdue-reminders/tasks.md", "review overdue-reminders")
_PRD = ("docs", "specs/table-booking/prd.md", "check")
_TASKS = ("docs", "specs/table-booking/tasks.md", "check")
_ARCHITECTURE = ("architecture", "docs/arch/library.arch.md", "arch")
INSIDE_THE_LIMITS = {
    "Ten task lines of 19,000 characters of paths, under `review`": Growing(
        *_OPENSPEC, 1_800, lambda size: repeated("- [ ] 9.{n} Update " + repeated("`b{n}.py` ", size) + "\n", 10)
    ),
    "2,000 tasks with files of one name, under `review`": Growing(
        *_OPENSPEC, 2_000, lambda size: repeated("- [ ] 9.{n} Create `src/a{n}/b.py`, and update `lib/b.py`\n", size)
    ),
    "9,000 ignore comments": Growing(*_PRD, 9_000, lambda size: "<!-- specloom: ignore broken-link -->\n" * size),
    "3,000 `ignore-file` comments, and as many findings": Growing(
        *_PRD, 3_000, lambda size: repeated("<!-- specloom: ignore-file broken-link -->\n[a](b{n}.md)\n\n", size)
    ),
    "Ten lines of 4,000 `TODO`s": Growing(*_TASKS, 3_996, lambda size: ("TODO " * size + "\n\n") * 10),
    "Ten lines of 19,000 dashes": Growing(
        *_PRD, 19_000, lambda size: "## Out of scope\n" + f"- {'-' * size}a step\n" * 10
    ),
    "2,000 components and as many rules, under `arch`": Growing(
        *_ARCHITECTURE,
        2_000,
        lambda size: (
            "## Component Boundaries\n| Component | Responsibility |\n|---|---|\n"
            + repeated("| `a{n}` | Lends |\n", size)
            + "\n## Dependency Direction\n"
            + repeated("- `a{n}` must not import `loans`.\n", size)
        ),
    ),
    "4,000 tasks that cite missing requirements": Growing(
        *_TASKS, 4_000, lambda size: repeated("- [ ] T1{n} Build shelf {n} (FR-9{n})\n", size)
    ),
}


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


def command_seconds(case: Growing, size: int, root: Path) -> float:
    """The processor time of the whole command, in a new copy of the example."""
    shutil.rmtree(root, ignore_errors=True)
    project = shutil.copytree(EXAMPLES / case.example, root / case.example)
    with (project / case.file).open("a") as file:
        file.write(f"\n{case.text(size)}" if size else "")
    before = os.times()
    done = subprocess.run(
        [sys.executable, "-m", "specloom", *case.command.split()],
        cwd=project,
        env={**os.environ, "XDG_CACHE_HOME": str(root / "cache")},
        capture_output=True,
        text=True,
    )
    assert done.returncode in (0, 1) and "unreadable-file" not in done.stdout, done.stdout + done.stderr
    return sum(os.times()[2:4]) - sum(before[2:4])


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
        print("\n| Added to an example | ÷ the example alone | ÷ a quarter as much |\n|---|---|---|")
        for name, case in INSIDE_THE_LIMITS.items():
            alone, quarter, whole = (
                min(command_seconds(case, size, Path(scratch, "growing")) for _ in range(3))
                for size in (0, case.size // 4, case.size)
            )
            print(f"| {name} | {whole / alone:.1f} | {whole / quarter:.1f} |")
        small, large = (
            statistics.median(kiro_bundle_seconds(size, Path(scratch, f"{size}-{n}")) for n in range(ROUNDS))
            for size in (USUAL_REQUIREMENTS, 10 * USUAL_REQUIREMENTS)
        )
        print(f"\nA bundle of 500 criteria costs {large / small:.1f} times one of 50.")


if __name__ == "__main__":
    main()
