"""Rust: `crate::`, `super::`, `self::`, child modules and the crates of a workspace."""

import posixpath
from collections.abc import Iterator

from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.resolvers.cargo import Crates
from specloom.code.resolvers.layout import Layout, Target
from specloom.text.paths import join

_STANDARD = frozenset({"std", "core", "alloc", "proc_macro", "test"})
_OWN_FOLDER = ("mod.rs", "lib.rs", "main.rs")


class RustResolver:
    """A module is known by the folder that holds, or would hold, its children."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._crates = Crates(layout)
        self._root_files = {posixpath.dirname(root): root for root in self._crates.root_files.values()}
        self._last_imported: tuple[SourceFile, set[str]] = SourceFile(), set()

    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterator[Target]:
        first, *rest = statement.module.removeprefix("::").split("::")
        here = join(self._module_folder(path), *filter(None, statement.scope.split("::")))
        if first == "crate":
            yield Origin.PROJECT, self._descend(self._crate_folder(path), rest) or path
        elif first in ("self", "super") or (self._file(join(here, first)) and not statement.module.startswith("::")):
            yield Origin.PROJECT, self._descend(here, [first, *rest]) or path
        elif first in _STANDARD:
            yield Origin.STANDARD, first
        elif statement.inline and first in self._imported_names(file):
            return  # The `use` that brought the name in is the dependency.
        elif crate := self._crates.named(first, path):
            origin, target = crate
            if origin is Origin.PROJECT:
                target = self._descend(posixpath.dirname(target), rest) or path
            yield origin, target
        elif not statement.inline and first.islower():
            yield from self._undeclared(path, file, first, rest)

    def _undeclared(self, path: str, file: SourceFile, first: str, rest: list[str]) -> Iterator[Target]:
        if first in self._imported_names(file) or first in file.mentions:
            return
        crate = self._crate_folder(path)
        if self._file(join(crate, first)):  # The 2015 edition starts a `use` at the crate's root.
            yield Origin.PROJECT, self._descend(crate, [first, *rest]) or path
        elif rest and not any(found.module.endswith("*") and not found.test_only for found in file.imports):
            yield Origin.THIRD_PARTY, first

    def _module_folder(self, path: str) -> str:
        folder, name = posixpath.split(path)
        is_root = self._root_files.get(folder) == path or folder.endswith("/src/bin")
        return folder if name in _OWN_FOLDER or is_root else path.removesuffix(".rs")

    def _crate_folder(self, path: str) -> str:
        for folder in self._layout.upwards(posixpath.dirname(path)):
            is_root = folder in self._root_files or folder.endswith("/src/bin")
            if is_root or any(f"{folder}/{name}" in self._layout.files for name in ("lib.rs", "main.rs")):
                return folder
        above = self._layout.upwards(posixpath.dirname(path))
        return next((folder for folder in above if folder.endswith("/src")), posixpath.dirname(path))

    def _file(self, module: str) -> str | None:
        candidates = (f"{module}.rs", *(f"{module}/{name}" for name in _OWN_FOLDER))
        return self._root_files.get(module) or next((path for path in candidates if path in self._layout.files), None)

    def _descend(self, module: str, segments: list[str]) -> str | None:
        """The file of the last module on a path. What follows is an item, or an inline module, in that file."""
        for segment in segments:
            child = join(module, {"self": ".", "super": ".."}.get(segment, segment))
            if segment not in ("self", "super") and not self._file(child) and child not in self._layout.folders:
                break
            module = child
        if module in self._layout.folders and not self._file(module):
            return module
        return next(filter(None, map(self._file, self._layout.upwards(module))), None)

    def _imported_names(self, file: SourceFile) -> set[str]:
        """Kept, as each path in a file's code asks."""
        if self._last_imported[0] is not file:
            used = (found.module for found in file.imports if not found.inline and "::" in found.module)
            self._last_imported = file, {module.rpartition("::")[2] for module in used}
        return self._last_imported[1]
