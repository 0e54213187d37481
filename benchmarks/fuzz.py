"""Fuzzes one target with atheris: `python -m benchmarks.fuzz TARGET FOLDER -max_total_time=60`.

An input is one byte that picks a file of the target, and then that file's new text. With `--sweep` in place of
libFuzzer's options, each file is damaged once in each way at each place. The first input that shows a fault is kept in
FOLDER, and the run goes on. The target `typing` edits every spec of `examples/` in one workspace, as an editor does.
"""

import logging
import random
import shutil
import sys
import time
import traceback
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import atheris

from benchmarks.damage import damaged

IS_SWEEP = "--sweep" in sys.argv
SLOW_SECONDS = 3

with nullcontext() if IS_SWEEP else atheris.instrument_imports(include=["specloom"]):
    import pkgutil

    import specloom
    from benchmarks.fuzz_targets import EXAMPLES, KEPT, TARGETS, run, set_up
    from specloom.text import paths
    from specloom.text.source import Source
    from specloom.workspace.workspace import Workspace

    for module in pkgutil.walk_packages(specloom.__path__, "specloom."):  # Most are imported only when needed.
        if module.name.split(".")[1] not in ("__main__", "lsp", "mcp", "ide"):
            __import__(module.name)


class Typing:
    def __init__(self, scratch: Path) -> None:
        root = shutil.copytree(EXAMPLES, scratch / "examples")
        self._workspace = Workspace([paths.normal(root)])
        self._workspace.discover()
        self._workspace.settle()
        self.files = [each for each in sorted(root.rglob("*.md")) if self._workspace.location_of(paths.normal(each))]

    def faults(self, file: Path, content: bytes) -> Iterator[str]:
        source = Source(paths.normal(file), content.decode(errors="ignore"))
        self._workspace.set_buffer(source)
        location = self._workspace.location_of(source.path)
        for finding in self._workspace.analysis(location).findings if location else ():
            finding.fixes()
            span = finding.span
            if span.path == source.path and (
                span.start > span.end or span.end_column > len(source.lines[span.end_line])
            ):
                yield f"{finding.rule} points outside the text"
        self._workspace.close_buffer(source.path)


class Commands:
    def __init__(self, name: str, scratch: Path) -> None:
        self._scratch, self._commands = scratch, TARGETS[name].commands
        self.files = set_up(TARGETS[name], scratch)
        self._start = self._contents()

    def faults(self, file: Path, content: bytes) -> Iterator[str]:
        file.write_bytes(content)
        for command in self._commands:
            done = run(command.removesuffix("<"), content)
            if done.exception and not isinstance(done.exception, SystemExit):
                yield _described(done.exception)
            after = file.read_bytes() if file.exists() else b""
            if KEPT.encode() in content and KEPT.encode() not in after:
                yield f"{command} lost what the file held"
            if done.exit_code == 2 and after != content and "Saved" not in done.stderr and "cache" not in file.parts:
                yield f"{command} failed, and changed the file"
        self._restore()

    def _contents(self) -> dict[Path, bytes]:
        files = (each for each in self._scratch.rglob("*") if ".git" not in each.parts and each.is_file())
        return {each: each.read_bytes() for each in files}

    def _restore(self) -> None:
        now = self._contents()
        for path in now.keys() - self._start.keys():
            path.unlink()
        for path, content in self._start.items():
            if now.get(path) != content:
                path.write_bytes(content)


def _described(error: BaseException) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    ours = [each for each in frames if each.filename.startswith(specloom.__path__[0])][-2:]
    return f"{type(error).__name__} at " + ", ".join(f"{Path(each.filename).name}:{each.lineno}" for each in ours)


class Fuzzer(logging.Handler):
    """Also hears of the crashes that specloom catches and logs."""

    def __init__(self, target: Typing | Commands, folder: Path) -> None:
        super().__init__()
        self._target, self._folder = target, folder
        self._logged: list[str] = []
        self.faults: set[str] = set()
        texts = [(bytes([n]), file.name, file.read_bytes()) for n, file in enumerate(target.files)]
        self.valid = [pick + content for pick, _, content in texts]
        self.damaged = [pick + each for pick, name, content in texts for each in damaged(name, content)]

    def emit(self, record: logging.LogRecord) -> None:
        if record.exc_info and record.exc_info[1]:
            self._logged.append(_described(record.exc_info[1]))

    def try_one(self, data: bytes) -> None:
        if not data:
            return
        file, started = self._target.files[data[0] % len(self._target.files)], time.process_time()
        faults = [*self._target.faults(file, data[1:]), *self._logged]
        faults += [f"{file.name} is slow"] if time.process_time() - started > SLOW_SECONDS else []
        self._logged.clear()
        for fault in sorted(set(faults) - self.faults):
            self.faults.add(fault)
            (kept := self._folder / f"fault-{len(self.faults)}-{file.name}").write_bytes(data[1:])
            print(f"FAULT: {fault} ({kept})", flush=True)

    def mutate(self, data: bytes, max_size: int, seed: int) -> bytes:
        """Bytes alone rarely get past a parser, so one input in four starts afresh from a well-formed one."""
        chooser = random.Random(seed)
        return chooser.choice(self.damaged)[:max_size] if chooser.random() < 0.25 else atheris.Mutate(data, max_size)


def main() -> None:
    if len(sys.argv) < 3 or (name := sys.argv[1]) not in ("typing", *TARGETS):
        sys.exit(f"{__doc__}\nThe other targets: {', '.join(TARGETS)}")
    folder = Path(sys.argv[2], name).resolve()
    scratch, corpus = folder / "scratch", folder / "corpus"
    shutil.rmtree(scratch, ignore_errors=True)
    corpus.mkdir(parents=True, exist_ok=True)
    fuzzer = Fuzzer(Typing(scratch) if name == "typing" else Commands(name, scratch), folder)
    logging.getLogger().addHandler(fuzzer)
    if IS_SWEEP:
        for data in (inputs := [*fuzzer.valid, *fuzzer.damaged]):
            fuzzer.try_one(data)
        print(f"{name}: {len(inputs)} inputs, {len(fuzzer.faults)} faults")
        sys.exit(bool(fuzzer.faults))
    for number, data in enumerate(fuzzer.valid):
        (corpus / f"valid-{number}").write_bytes(data)
    options = [sys.argv[0], str(corpus), "-max_len=20000", "-timeout=60", f"-artifact_prefix={folder}/", *sys.argv[3:]]
    atheris.Setup(options, fuzzer.try_one, custom_mutator=fuzzer.mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
