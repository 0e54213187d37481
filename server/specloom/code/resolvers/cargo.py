"""The crates of a project, and the names by which they know each other."""

import posixpath
from collections.abc import Iterator
from typing import Any

from specloom.code.facts import Origin
from specloom.code.manifests import cargo_dependencies, first_string, load_toml, table
from specloom.code.resolvers.layout import Layout, Target
from specloom.text.paths import join


class Crates:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._manifests = {posixpath.dirname(path): load_toml(layout.text(path)) for path in layout.named("Cargo.toml")}
        self.root_files: dict[str, str] = {}
        """Each library's, by the folder of its manifest."""
        self._libraries: dict[str, Target] = {}
        self._declared: dict[str, dict[str, Target]] = {folder: {} for folder in self._manifests}
        for folder, data in self._manifests.items():
            root = join(folder, first_string(table(data, "lib").get("path")) or "src/lib.rs")
            if root in layout.files:
                self.root_files[folder] = root
                name = first_string(table(data, "lib").get("name") or table(data, "package").get("name"))
                self._libraries[_in_code(name)] = self._declared[folder][_in_code(name)] = Origin.PROJECT, root
        for folder, own in self._declared.items():
            self._declared[folder] = dict(self._dependencies(folder)) | own

    def named(self, name: str, path: str) -> Target | None:
        """The root file of the project's crate that a file means by this name, or else the registry's name for it."""
        for folder in self._layout.upwards(path):
            if target := self._declared.get(folder, {}).get(name):
                return target
        return self._libraries.get(name)

    def _dependencies(self, folder: str) -> Iterator[tuple[str, Target]]:
        above = (each for each in self._layout.upwards(folder) if "workspace" in self._manifests.get(each, {}))
        top = next(above, folder)
        inherited = table(self._manifests[top], "workspace", "dependencies")
        for name, own, _ in cargo_dependencies(self._manifests[folder]):
            base, settings = (top, table(inherited, name)) if own.get("workspace") else (folder, own)
            package = first_string(settings.get("package")) or name
            patches = (table(source, package) for source in table(self._manifests[top], "patch").values())
            roots = (self._root_file(base, settings), *(self._root_file(top, patch) for patch in patches))
            if root := next(filter(None, roots), None):
                yield _in_code(name), (Origin.PROJECT, root)
            elif not (own.get("workspace") and name not in inherited and _in_code(name) in self._libraries):
                yield _in_code(name), (Origin.THIRD_PARTY, _in_code(package))

    def _root_file(self, base: str, settings: dict[str, Any]) -> str | None:
        path = first_string(settings.get("path"))
        return self.root_files.get(join(base, path)) if path else None


def _in_code(name: str) -> str:
    return name.replace("-", "_")
