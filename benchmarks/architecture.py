"""What a large project with an architecture spec costs the real server, in processor time. Linux only.

python -m benchmarks.architecture [FILES]
"""

import compileall
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import specloom
from benchmarks.lsp_client import Client
from benchmarks.monorepo import ARCHITECTURE, TASKS, TYPED_IN, write_project

# A measure, its figure, what that is held against, the ratio, and the most that the ratio may be.
Row = tuple[str, str, str, float, float]
SMALL = 500
KEYS = 14
_QUIET_SECONDS = 0.1
_REST_SECONDS = 1.0  # Longer than the server puts work off for after a keystroke or a hover.
_IDLE_SHARE = 0.03
_SECONDS_BETWEEN_HOVERS = 3
_SECONDS_BETWEEN_PROBES = 0.02
# The file, the text after which the key goes, and the key. Every other keystroke takes it away again.
SPEC_KEY = TASKS, "T050 ", "x"
SOURCE_KEYS = {
    "A key in a source comment": (TYPED_IN, '"""The ', "x"),
    "A new line in a source file": (TYPED_IN, '."""\n', "\n"),
    "Typing a forbidden import": (TYPED_IN, '."""\n', "import shop.store\n"),
}
ARCHITECTURE_KEYS = {
    "A key in the architecture spec's prose": (ARCHITECTURE, "Several teams", "x"),
    "A key in one of its rules": (ARCHITECTURE, "`rules` must not import `store", "x"),
    "A key in a component's name": (ARCHITECTURE, "| `shop/orders", "x"),
}


class Editor:
    """Has the feature's tasks open, and their first diagnostics."""

    def __init__(self, root: Path) -> None:
        self.root, self.client = root, Client([sys.executable, "-P", "-m", "specloom", "serve"], root)
        self._texts: dict[str, str] = {}
        self._version = 0
        self.open(TASKS)
        self.client.wait(lambda message: message.get("method") == "textDocument/publishDiagnostics")
        self.first_diagnostics = self.client.processor_time()

    def open(self, name: str) -> None:
        self._texts[name] = text = (self.root / name).read_text(encoding="utf-8")
        document = {**self._document(name), "languageId": "", "version": 0, "text": text}
        self.client.notify("textDocument/didOpen", {"textDocument": document})

    def close(self, name: str) -> None:
        self.client.notify("textDocument/didClose", {"textDocument": self._document(name)})

    def keystroke(self, name: str, after: str, key: str) -> float:
        """The median cost of all the work that a key causes."""
        texts = [self._texts[name].replace(after, after + key, 1), self._texts[name]]
        assert texts[0] != texts[1]
        return statistics.median(self.cost(lambda n=n: self._set_text(name, texts[n % 2])) for n in range(KEYS))

    def cost(self, action: Callable[[], object]) -> float:
        before = self.client.processor_time()
        action()
        for _ in self._until_idle(_QUIET_SECONDS):
            time.sleep(_QUIET_SECONDS)
        return self.client.processor_time() - before

    def longest_wait(self) -> float:
        """For a hover, until the server is idle.

        A hover makes the server rest, so most of the probes are requests for a definition, and a hover's cost is added.
        """
        hovers, probes, next_hover = [], [0.0], 0.0
        for _ in self._until_idle(_REST_SECONDS):
            if time.monotonic() > next_hover:
                hovers.append(self._wait_for("hover"))
                next_hover = time.monotonic() + _SECONDS_BETWEEN_HOVERS
            probes.append(self._wait_for("definition"))
            time.sleep(_SECONDS_BETWEEN_PROBES if self.client.is_indexing else _QUIET_SECONDS)
        return max(*hovers, max(probes) + self._wait_for("hover"))

    def _until_idle(self, seconds: float) -> Iterator[None]:
        while True:
            before, end = self.client.processor_time(), time.monotonic() + seconds
            while time.monotonic() < end:
                yield
            if not self.client.is_indexing and self.client.processor_time() - before < seconds * _IDLE_SHARE:
                return

    def _wait_for(self, method: str) -> float:
        lines = self._texts[TASKS].split("\n")
        line = next(number for number, text in enumerate(lines) if "FR-" in text)
        at = {"textDocument": self._document(TASKS), "position": {"line": line, "character": len(lines[line]) - 3}}
        before = self.client.processor_time()
        assert self.client.request(f"textDocument/{method}", at)[1], f"{method} gave nothing"
        return self.client.processor_time() - before

    def _set_text(self, name: str, text: str) -> None:
        self._version += 1
        document = {**self._document(name), "version": self._version}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def _document(self, name: str) -> dict[str, str]:
        return {"uri": (self.root / name).as_uri()}


@contextmanager
def started(root: Path, *names: str) -> Iterator[Editor]:
    editor = Editor(root)
    try:
        for name in names:
            editor.open(name)
        yield editor
    finally:
        editor.client.stop()


def waits_after_changes(editor: Editor) -> Iterator[tuple[str, float]]:
    added, manifest = editor.root / "src/shop/rules/added.py", editor.root / "pyproject.toml"
    changes: dict[str, Callable[[], object]] = {
        "a source file is created": lambda: added.write_text("import shop.store\n"),
        "it is deleted": added.unlink,
        "a manifest is saved": lambda: manifest.write_text(manifest.read_text().replace('"]', '", "httpx"]')),
    }
    for name, change in changes.items():
        change()
        yield f"Longest wait for a hover after {name}", editor.longest_wait()


def rows(small: Path, large: Path) -> Iterator[Row]:
    with started(small, ARCHITECTURE, TYPED_IN) as little, ThreadPoolExecutor() as pool:
        plain = pool.submit(_wait_at_start, large)  # Beside the other start, as each takes minutes.
        with started(large, ARCHITECTURE, TYPED_IN) as editor:
            with_files_open = editor.longest_wait()
            yield from _rows(little, editor, plain.result(), with_files_open)


def _wait_at_start(root: Path) -> float:
    with started(root) as editor:
        return editor.longest_wait()


def _rows(little: Editor, editor: Editor, at_start: float, with_files_open: float) -> Iterator[Row]:
    waits = {
        "Longest wait for a hover at start": at_start,
        "The same, with the architecture spec and a source file open": with_files_open,
    }
    read = editor.client.processor_time()
    little.longest_wait()
    for name, key in SOURCE_KEYS.items():
        cost = editor.keystroke(*key)
        yield name, _ms(cost), f"The same at {SMALL} files", cost / little.keystroke(*key), 1.5
    unit = editor.keystroke(*SPEC_KEY)
    keys = {name: editor.keystroke(*key) for name, key in ARCHITECTURE_KEYS.items()}
    waits |= waits_after_changes(editor)
    for name, cost in (keys | waits).items():
        yield name, _ms(cost), "A spec keystroke", cost / unit, 10
    cost = max(editor.cost(lambda: editor.open(".gitignore")), editor.cost(lambda: editor.close(".gitignore")))
    yield "Opening or closing an unchanged `.gitignore`", _ms(cost), "A spec keystroke", cost / unit, 1
    memory = editor.client.memory()
    yield "Peak memory", f"{memory:.0f} MB", "400 MB", memory / 400, 1
    print(f"A spec keystroke: {_ms(unit)}. First diagnostics: {editor.first_diagnostics:.1f} s", file=sys.stderr)
    print(f"All the code was read after {read:.0f} s", file=sys.stderr)


def _ms(seconds: float) -> str:
    return f"{seconds * 1000:,.0f} ms"


def main(arguments: Sequence[str]) -> None:
    compileall.compile_dir(Path(specloom.__file__).parent, quiet=1)  # As an installer does.
    size = int(arguments[0]) if arguments else 50_000
    with tempfile.TemporaryDirectory() as scratch:
        small, large = Path(scratch, "small"), Path(scratch, "large")
        write_project(small, SMALL)
        write_project(large, size)
        table = list(rows(small, large))
    print(f"| Measure | At {size:,} files | Against | Ratio | Target, at most | Met |\n|---|---|---|---|---|---|")
    for name, figure, against, ratio, bound in table:
        print(f"| {name} | {figure} | {against} | {ratio:.2f} | {bound} | {'yes' if ratio <= bound else 'no'} |")


if __name__ == "__main__":
    main(sys.argv[1:])
