"""Times the real server beside Marksman and rumdl, and `check` beside `openspec validate`, in one run. Linux only."""

import argparse
import compileall
import itertools
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import specloom
from benchmarks.corpus import corpus_folder, repositories, working_copy
from benchmarks.lsp_client import Client

SPECLOOM = [sys.executable, "-m", "specloom"]
EDITED_LINES = 480
EDITS = 60
SLOW_EDITS = 7  # For a server that takes seconds over each.
STARTS = 7
TYPING_PAUSE = 0.03
SIZES = (10, 100, 1000)


@dataclass
class Run:
    starts: list[float] = field(default_factory=list)
    whole: list[float] = field(default_factory=list)
    ranged: list[float] = field(default_factory=list)
    while_indexing: list[float] = field(default_factory=list)
    hover: list[float] = field(default_factory=list)
    completion: list[float] = field(default_factory=list)
    memory: float = 0.0


def build_workspace(root: Path, size: int) -> Path:
    """A committed repository of copies of the Kiro bundles. Returns the `tasks.md` that is edited."""
    bundles = [
        each.parent for repository in repositories("kiro") for each in sorted(repository.glob(".kiro/specs/*/tasks.md"))
    ]
    bundles.sort(key=lambda folder: abs((folder / "tasks.md").read_bytes().count(b"\n") - EDITED_LINES))
    for number, bundle in zip(range(size), itertools.cycle(bundles)):
        copy = root / "specs" / f"{number:04}-{bundle.name}"
        copy.mkdir(parents=True)
        for file in bundle.glob("*.md"):
            shutil.copyfile(file, copy / file.name)
    git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Copies"]):
        subprocess.run([*git, *arguments], cwd=root, check=True)
    return root / "specs" / f"0000-{bundles[0].name}" / "tasks.md"


class Editor:
    """Keeps one line in the middle of the file linking to a file that is missing, under a new name each time."""

    def __init__(self, command: Sequence[str], root: Path, file: Path) -> None:
        self.lines = file.read_text(encoding="utf-8").split("\n")
        self.line = next(n for n in range(len(self.lines) // 2, len(self.lines)) if "_Requirements" in self.lines[n])
        self.document = {"uri": file.as_uri()}
        self.version = 0
        self.lines.insert(self.line, self._link())
        self.client = Client(command, root)
        opened = {**self.document, "languageId": "markdown", "version": 0, "text": "\n".join(self.lines)}
        self.client.notify("textDocument/didOpen", {"textDocument": opened})
        self.start = self.client.wait_for_diagnostic("missing-0") - self.client.started

    def _link(self) -> str:
        return f"  - See [the notes](missing-{self.version}.md)"

    def edit(self, *, ranged: bool = False) -> float:
        time.sleep(TYPING_PAUSE)
        self.version += 1
        old, self.lines[self.line] = self.lines[self.line], self._link()
        place = {"start": {"line": self.line, "character": 0}, "end": {"line": self.line, "character": len(old)}}
        change = {"range": place, "text": self._link()} if ranged else {"text": "\n".join(self.lines)}
        params = {"textDocument": {**self.document, "version": self.version}, "contentChanges": [change]}
        sent = self.client.notify("textDocument/didChange", params)
        return self.client.wait_for_diagnostic(f"missing-{self.version}") - sent

    def ask(self, method: str) -> float:
        """A request on the first criterion that the next line cites."""
        position = {"line": self.line + 1, "character": self.lines[self.line + 1].index(":") + 3}
        seconds, result = self.client.request(method, {"textDocument": self.document, "position": position})
        assert result, f"{method} gave nothing"
        return seconds


def measure(name: str, command: Sequence[str], root: Path, file: Path) -> Run:
    run = Run()
    editor = Editor(command, root, file)
    try:
        while name == "specloom" and editor.client.is_indexing and len(run.while_indexing) < EDITS:
            run.while_indexing.append(editor.edit())
        while name == "specloom" and editor.client.is_indexing:  # Indexing rests for as long as the typing lasts.
            time.sleep(0.1)
        for _ in range(SLOW_EDITS if name == "Marksman" else EDITS):
            run.whole.append(editor.edit())
            if name == "specloom":
                run.ranged.append(editor.edit(ranged=True))
                run.hover.append(editor.ask("textDocument/hover"))
                run.completion.append(editor.ask("textDocument/completion"))
        run.memory = editor.client.memory()
    finally:
        editor.client.stop()
    return run


def start_time(command: Sequence[str], root: Path, file: Path) -> float:
    editor = Editor(command, root, file)
    editor.client.stop()
    return editor.start


def wall_time(command: Sequence[str], folder: Path) -> float:
    started = time.perf_counter()
    environment = {**os.environ, "OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True)
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return time.perf_counter() - started


def p95(values: Sequence[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]


def target_rows(runs: dict[tuple[str, int], Run], checks: dict[object, float]) -> Iterator[tuple[str, float, float]]:
    """Each target's name, the measured value and its bound."""
    median = statistics.median
    ours = {size: runs["specloom", size] for size in SIZES}
    for size in (10, 100):
        yield f"Edit ÷ rumdl, {size} bundles", median(ours[size].whole) / median(runs["rumdl", size].whole), 3
    yield "Edit, 1,000 ÷ 10 bundles", median(ours[1000].whole) / median(ours[10].whole), 1.5
    yield "Ranged ÷ whole-text edit, 100 bundles", median(ours[100].ranged) / median(ours[100].whole), 1
    yield "Edit p95 ÷ median, 1,000 bundles", p95(ours[1000].whole) / median(ours[1000].whole), 3
    yield "Edit p95 while indexing ÷ median at rest", p95(ours[1000].while_indexing) / median(ours[1000].whole), 3
    yield "Start ÷ Marksman, 10 bundles", median(ours[10].starts) / median(runs["Marksman", 10].starts), 0.6
    yield "Start, 1,000 ÷ 10 bundles", median(ours[1000].starts) / median(ours[10].starts), 1.5
    yield "Peak memory ÷ Marksman, 100 bundles", ours[100].memory / runs["Marksman", 100].memory, 1
    yield "Peak memory in MB, 1,000 bundles indexed", ours[1000].memory, 400
    yield "Hover p95 in ms, 1,000 bundles", p95(ours[1000].hover) * 1000, 10
    yield "Completion p95 in ms, 1,000 bundles", p95(ours[1000].completion) * 1000, 10
    yield "`check` ÷ `openspec validate`", checks["specloom"] / checks["openspec"], 1
    yield "`check`, 1,000 ÷ 100 bundles", checks[1000] / checks[100], 11


def print_report(runs: dict[tuple[str, int], Run], checks: dict[object, float]) -> None:
    print("| Measure | Result | Target, at most | Met |\n|---|---|---|---|")
    for name, value, bound in target_rows(runs, checks):
        print(f"| {name} | {value:.2f} | {bound} | {'yes' if value <= bound else 'no'} |")
    print("\n| Server | Bundles | Edit, median | Start to first diagnostic | Peak memory |\n|---|---|---|---|---|")
    for (name, size), run in sorted(runs.items(), key=lambda row: row[0][1]):
        edit, start = statistics.median(run.whole) * 1000, statistics.median(run.starts)
        print(f"| {name} | {size:,} | {edit:.1f} ms | {start:.2f} s | {run.memory:.0f} MB |")
    print("\n" + ", ".join(f"{name}: {seconds:.2f} s" for name, seconds in checks.items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {"marksman": "marksman server", "rumdl": "rumdl server", "openspec": "openspec"}.items():
        parser.add_argument(f"--{name}", default=default, type=shlex.split, help=f"its command (default: {default})")
    commands = parser.parse_args()
    compileall.compile_dir(Path(specloom.__file__).parent, quiet=1)  # As an installer does.
    servers = {"specloom": [*SPECLOOM, "serve"], "rumdl": commands.rumdl, "Marksman": commands.marksman}
    runs: dict[tuple[str, int], Run] = {}
    checks: dict[object, float] = {}
    places = {}
    with tempfile.TemporaryDirectory() as scratch:
        for size in SIZES:
            root = Path(scratch, str(size))
            file = build_workspace(root, size)
            for name in ["specloom"] if size == SIZES[-1] else servers:
                print(f"{name} on {size} bundles", file=sys.stderr)
                runs[name, size] = measure(name, servers[name], root, file)
            places[size] = root, file
            checks[size] = wall_time([*SPECLOOM, "check"], root)
        # In turns, so that a change in the machine's speed falls on all alike.
        for _, (name, size) in itertools.product(range(STARTS), runs):
            if (name, size) != ("Marksman", 100) or not runs[name, size].starts:
                runs[name, size].starts.append(start_time(servers[name], *places[size]))
        project = working_copy(corpus_folder() / "openspec/Fission-AI__OpenSpec", Path(scratch), with_code=False)
        rivals = {"specloom": [*SPECLOOM, "check"], "openspec": [*commands.openspec, "validate", "--all", "--strict"]}
        rounds = [{name: wall_time(command, project) for name, command in rivals.items()} for _ in range(11)]
        checks |= {name: statistics.median(each[name] for each in rounds) for name in rivals}
    print_report(runs, checks)


if __name__ == "__main__":
    main()
