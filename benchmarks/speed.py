"""Times the real server beside Marksman and rumdl, and the commands beside `openspec validate`, in one run. Linux only.

Each CHECKOUTS is a folder of repositories. Together they need 1,000 different bundles. None is changed or run.
"""

import compileall
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from statistics import median, quantiles
from string import ascii_lowercase

import click

import specloom
from benchmarks.checkouts import commit_all
from benchmarks.corpus import corpus_folder, working_copy
from benchmarks.lsp_client import Client
from benchmarks.speed_inputs import Real, Spot, build_workspace, real_bundles, typical

SPECLOOM = [sys.executable, "-P", "-m", "specloom"]  # -P keeps a checkout's own modules off the path.
EDITS = 40
STARTS = 7
COMMAND_RUNS = 11
TYPING_PAUSE = 0.03
SIZES = (10, 100, 1000)
HEADING_LINK, FILE_LINK = "#missing-{}-part", "missing-{}-part.md"
Servers = dict[str, Sequence[str]]
Row = tuple[str, float, float]  # A target's name, the measured value and its bound.


class Editor:
    """Each edit types a letter of a word, and changes a link that leads nowhere, so that the server must answer."""

    def __init__(self, command: Sequence[str], spot: Spot, link: str = HEADING_LINK) -> None:
        self.lines, self.line = spot.file.read_text(encoding="utf-8").split("\n"), spot.line
        self.document, self.version = {"uri": spot.file.as_uri()}, 0
        self._written, self._link = self.lines[self.line], link
        self.lines[self.line] = self._typed()
        self.client = Client(command, spot.root)
        opened = {**self.document, "languageId": "markdown", "version": 0, "text": "\n".join(self.lines)}
        self.client.notify("textDocument/didOpen", {"textDocument": opened})
        self.start = self.client.wait_for_diagnostic("missing-0-") - self.client.started

    def _typed(self) -> str:
        word = "".join(ascii_lowercase[each] for each in divmod(self.version % 26**2, 26))
        end = len(self._written.rstrip(" |\r"))  # In a table, inside the last cell.
        return f"{self._written[:end]} with{word} [notes]({self._link.format(self.version)}){self._written[end:]}"

    def edit(self) -> float:
        time.sleep(TYPING_PAUSE)
        self.version += 1
        self.lines[self.line] = self._typed()
        document, changes = {**self.document, "version": self.version}, [{"text": "\n".join(self.lines)}]
        sent = self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": changes})
        return self.client.wait_for_diagnostic(f"missing-{self.version}-") - sent

    def ask(self, method: str) -> float:
        """A request on the first ID that the next lines cite."""
        line = next(n for n in range(self.line, len(self.lines)) if "_Requirements:" in self.lines[n])
        position = {"line": line, "character": self.lines[line].index("_Requirements:") + len("_Requirements: ") + 1}
        seconds, result = self.client.request(method, {"textDocument": self.document, "position": position})
        assert result, f"{method} gave nothing"
        return seconds

    def rest(self) -> None:
        while self.client.is_indexing:
            time.sleep(0.1)


def edit_times(servers: Servers, spot: Spot) -> tuple[float, float]:
    """Ours and rumdl's, in turns, so that a change in the machine's speed falls on both alike."""
    ours, rumdl = Editor(servers["specloom"], spot), Editor(servers["rumdl"], spot)
    try:
        ours.edit()
        ours.rest()
        times = [(ours.edit(), rumdl.edit()) for _ in range(EDITS)]
    finally:
        ours.client.stop()
        rumdl.client.stop()
    return median(each[0] for each in times), median(each[1] for each in times)


def typed_spots(bundles: Sequence[Real]) -> dict[tuple[str, str], list[Spot]]:
    cases = itertools.product(sorted({each.dialect for each in bundles}), ("requirement", "task"))
    return {case: [each.spots[case[1]] for each in chosen] for case in cases if (chosen := typical(bundles, *case))}


def typing_rows(servers: Servers, bundles: Sequence[Real]) -> Iterator[Row]:
    print("| Format | Typing in a | specloom | rumdl | Ratio |\n|---|---|---|---|---|")
    ratios = []
    for (dialect, what), spots in typed_spots(bundles).items():
        times = [edit_times(servers, spot) for spot in spots]
        ratios.append(median(ours / rumdl for ours, rumdl in times))
        ours, rumdl = (median(each) * 1000 for each in zip(*times, strict=True))
        print(f"| {dialect} | {what} | {ours:.1f} ms | {rumdl:.1f} ms | {ratios[-1]:.1f} |", flush=True)
    yield "Edit ÷ rumdl, median over the formats", median(ratios), 2


@dataclass
class Run:
    edits: list[float] = field(default_factory=list)
    while_indexing: list[float] = field(default_factory=list)
    hover: list[float] = field(default_factory=list)
    completion: list[float] = field(default_factory=list)
    memory: float = 0.0


def at_each_size(command: Sequence[str], spots: dict[int, Spot]) -> dict[int, Run]:
    runs, editors = {size: Run() for size in spots}, {}
    try:
        for size, spot in spots.items():
            editor = editors[size] = Editor(command, spot)
            while editor.client.is_indexing and len(runs[size].while_indexing) < EDITS:
                runs[size].while_indexing.append(editor.edit())
            editor.rest()
        for _, (size, editor) in itertools.product(range(EDITS), editors.items()):
            runs[size].edits.append(editor.edit())
            runs[size].hover.append(editor.ask("textDocument/hover"))
            runs[size].completion.append(editor.ask("textDocument/completion"))
            runs[size].memory = editor.client.memory()
    finally:
        for editor in editors.values():
            editor.client.stop()
    return runs


def started(servers: Servers, name: str, spot: Spot) -> tuple[float, float]:
    """The seconds to the first diagnostic, and the memory by then."""
    # Marksman reports no missing heading, and to specloom a file that an open task names may be planned.
    editor = Editor(servers[name], spot, FILE_LINK if name == "Marksman" else HEADING_LINK)
    memory = editor.client.memory()
    editor.client.stop()
    return editor.start, memory


def p95(values: Sequence[float]) -> float:
    return quantiles(values, n=20, method="inclusive")[-1]


def size_rows(servers: Servers, bundles: Sequence[Real], scratch: Path) -> Iterator[Row]:
    edited = typical(bundles, "kiro", "task")[1]
    spots = {size: build_workspace(scratch / str(size), bundles, edited, size) for size in SIZES}
    runs, starts = at_each_size(servers["specloom"], spots), defaultdict(list)
    for _, (name, size) in itertools.product(range(STARTS), [("specloom", 10), ("Marksman", 10), ("specloom", 1000)]):
        starts[name, size].append(started(servers, name, spots[size])[0])
    start, large = {each: median(times) for each, times in starts.items()}, runs[1000]
    checks = {size: wall_time([*SPECLOOM, "check"], spots[size].root) for size in (100, 1000)}
    again = wall_time([*SPECLOOM, "check"], spots[1000].root)
    print("\n" + ", ".join(f"Start of {name} on {size}: {each:.2f} s" for (name, size), each in start.items()))
    print(f"check on 100: {checks[100]:.1f} s, on 1,000: {checks[1000]:.1f} s, again: {again:.1f} s")
    yield "Edit, 1,000 ÷ 10 bundles", median(large.edits) / median(runs[10].edits), 1.5
    yield "Edit p95 ÷ median, 1,000 bundles", p95(large.edits) / median(large.edits), 3
    yield "Edit p95 while indexing ÷ median at rest", p95(large.while_indexing) / median(large.edits), 3
    yield "Start ÷ Marksman, 10 bundles", start["specloom", 10] / start["Marksman", 10], 0.4
    yield "Start, 1,000 ÷ 10 bundles", start["specloom", 1000] / start["specloom", 10], 1.5
    yield "Peak memory ÷ Marksman, 100 bundles", runs[100].memory / started(servers, "Marksman", spots[100])[1], 1
    yield "Peak memory in MB, 1,000 bundles indexed", large.memory, 400
    yield "Hover p95 in ms, 1,000 bundles", p95(large.hover) * 1000, 10
    yield "Completion p95 in ms, 1,000 bundles", p95(large.completion) * 1000, 10
    yield "`check`, 1,000 ÷ 100 bundles", checks[1000] / checks[100], 11


def wall_time(command: Sequence[str], folder: Path, given: str = "") -> float:
    begun = time.perf_counter()
    done = subprocess.run(command, cwd=folder, input=given.encode(), capture_output=True)
    seconds = time.perf_counter() - begun
    assert done.returncode in (0, 1) and done.stdout, done.stderr
    return seconds


class Commands:
    """Each use of a command on OpenSpec's own repository. The edited file is the task list of median size."""

    def __init__(self, program: Sequence[str], scratch: Path) -> None:
        self.project = working_copy(corpus_folder() / "openspec/Fission-AI__OpenSpec", scratch, with_code=False)
        commit_all(self.project)
        lists = sorted(self.project.glob("openspec/changes/*/tasks.md"), key=lambda each: (each.stat().st_size, each))
        self._program, self._file, self._numbers = program, lists[len(lists) // 2], itertools.count()
        self._written = self._file.read_text(encoding="utf-8")

    def first_run(self) -> float:
        shutil.rmtree(os.environ["XDG_CACHE_HOME"], ignore_errors=True)
        return self.again()

    def again(self) -> float:
        return wall_time([*self._program, "check"], self.project)

    def one_changed(self) -> float:
        self._edit()
        return self.again()

    def hook(self) -> float:
        self._edit()
        event = {"hook_event_name": "PostToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(self._file)}}
        return wall_time([*self._program, "hook", "--agent", "claude"], self.project, json.dumps(event))

    def _edit(self) -> None:
        self._file.write_text(f"{self._written}\nSee [the notes](missing-{next(self._numbers)}.md).\n", "utf-8")


def command_rows(openspec: Sequence[str], scratch: Path) -> Iterator[Row]:
    commands = Commands(SPECLOOM, scratch)
    measures = {
        ("`check` ÷ `openspec validate`, first run", 0.8): commands.first_run,
        ("The same, run again", 0.33): commands.again,
        ("The same, with one file changed", 0.33): commands.one_changed,
        ("`hook` after one edit ÷ `openspec validate`", 0.4): commands.hook,
    }
    validate = partial(wall_time, [*openspec, "validate", "--all", "--strict"], commands.project)
    rounds = [[each() for each in (validate, *measures.values())] for _ in range(COMMAND_RUNS)]
    rival, *ours = map(median, zip(*rounds, strict=True))
    print(f"\nopenspec validate: {rival:.2f} s. Ours: {', '.join(f'{each:.2f} s' for each in ours)}")
    for (name, bound), seconds in zip(measures, ours, strict=True):
        yield name, seconds / rival, bound


@contextmanager
def scratch_folder() -> Iterator[Path]:
    compileall.compile_dir(Path(specloom.__file__).parent, quiet=1)  # As an installer does.
    with tempfile.TemporaryDirectory() as scratch:
        os.environ |= {"XDG_CACHE_HOME": f"{scratch}/cache", "OPENSPEC_TELEMETRY": "0", "DO_NOT_TRACK": "1"}
        yield Path(scratch)


@click.command(help=__doc__)
@click.argument("checkouts", nargs=-1, type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--marksman", default="marksman server", show_default=True, help="Its command.")
@click.option("--rumdl", default="rumdl server", show_default=True, help="Its command.")
@click.option("--openspec", default="openspec", show_default=True, help="Its command.")
def main(checkouts: tuple[Path, ...], marksman: str, rumdl: str, openspec: str) -> None:
    servers: Servers = {
        "specloom": [*SPECLOOM, "serve"],
        "rumdl": shlex.split(rumdl),
        "Marksman": shlex.split(marksman),
    }
    with scratch_folder() as scratch:
        rows = list(command_rows(shlex.split(openspec), scratch))
        if bundles := real_bundles(checkouts):
            rows = [*typing_rows(servers, bundles), *size_rows(servers, bundles, scratch), *rows]
    print("\n| Measure | Result | Target, at most | Met |\n|---|---|---|---|")
    for name, value, bound in rows:
        print(f"| {name} | {value:.2f} | {bound} | {'yes' if value <= bound else 'no'} |")


if __name__ == "__main__":
    main()
