"""Stand-ins for the workspace, so that reading code is tested on its own."""

from pathlib import Path
from textwrap import dedent
from types import SimpleNamespace

from specloom.code.codebase import Codebase

ROOT = "/project"


class MemoryTree:
    def __init__(self, files):
        self.files = files
        self.computed = []
        self._cache = {}

    def text(self, path):
        return self.files.get(path)

    def files_under(self, folder):
        return [path for path in self.files if path.startswith(folder + "/")]

    def derived(self, path, compute):
        key = path, self.files[path], compute
        if key not in self._cache:
            self.computed.append(path)
            self._cache[key] = compute(SimpleNamespace(path=path, text=self.files[path]))
        return self._cache[key]


def tree_of(files):
    return MemoryTree({f"{ROOT}/{path}": dedent(text) for path, text in files.items()})


def python_tree(folder: Path):
    return MemoryTree({path.as_posix(): path.read_text(encoding="utf-8") for path in folder.rglob("*.py")})


def targets(files, path):
    """Where a file's imports lead: project paths as they are, anything else after its origin."""
    found = Codebase(tree_of(files), ROOT).dependencies(f"{ROOT}/{path}")
    return [d.target.removeprefix(ROOT + "/") if d.origin == "project" else f"{d.origin}:{d.target}" for d in found]
