"""`tsconfig.json` and its like, with what they inherit."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from specloom.code.classify import Role
from specloom.code.manifests import load_json, strings, table
from specloom.code.resolvers.globs import fixed_part
from specloom.code.resolvers.javascript.aliases import Aliases
from specloom.code.resolvers.javascript.names import is_relative, split_package
from specloom.code.resolvers.javascript.packages import Packages
from specloom.code.resolvers.layout import Layout
from specloom.text import regex
from specloom.text.paths import is_within, join

_CONFIG = regex(r"[tj]sconfig(?:[.-][\w.-]+)?\.json")
_OWN_FOLDER = "${configDir}"


@dataclass(frozen=True, slots=True, eq=False)
class Config:
    folder: str
    paths: Aliases
    base_url: list[str]
    root_dirs: list[str]
    """Folders that relative imports see as one."""
    inputs: list[str]
    """The folders and files that it compiles."""
    source_roots: list[str]
    outputs: list[str]

    def covers(self, folder: str) -> bool:
        return any(is_within(folder, each) for each in self.inputs)


class Configs:
    def __init__(self, layout: Layout, packages: Packages) -> None:
        self._layout, self._packages = layout, packages
        self._data: dict[str, dict[str, Any]] = {}
        self._configs: dict[str, Config] = {}
        self._aliases: dict[tuple[str, str, str], Aliases] = {}
        self._at: dict[str, list[Config]] = {}
        self._for_folder: dict[str, list[list[Config]]] = {}
        self._files: dict[str, list[str]] = defaultdict(list)
        for path in (*layout.by_role[Role.PRODUCT], *layout.by_role[Role.TEST]):
            if path.endswith(".json") and _CONFIG.fullmatch(posixpath.basename(path)):
                self._files[posixpath.dirname(path)].append(path)

    def above(self, folder: str) -> list[list[Config]]:
        """Those of each folder on the way up. In one folder, those that compile this code come first."""
        if folder not in self._for_folder:
            levels = (self._in(each) for each in self._layout.upwards(folder) if each in self._files)
            self._for_folder[folder] = [sorted(level, key=lambda config: not config.covers(folder)) for level in levels]
        return self._for_folder[folder]

    def _in(self, folder: str) -> list[Config]:
        """With the projects that they refer to, where those compile code from outside their own folder."""
        if folder not in self._at:
            own = sorted(self._files[folder], key=lambda path: (len(path), "/jsconfig" in path, path))
            referred = (self._config(path) for each in own for path in self._references(each))
            reaching = (each for each in referred if not all(is_within(path, each.folder) for path in each.inputs))
            self._at[folder] = list(dict.fromkeys([*map(self._config, own), *reaching]))
        return self._at[folder]

    def _references(self, path: str) -> Iterator[str]:
        listed = self._read(path).get("references")
        for reference in listed if isinstance(listed, list) else ():
            for written in strings(table(reference).get("path")):
                yield from self._existing(join(posixpath.dirname(path), written))

    def _config(self, path: str) -> Config:
        if path not in self._configs:
            self._configs[path] = self._merged(path)
        return self._configs[path]

    def _merged(self, path: str) -> Config:
        folder = posixpath.dirname(path)
        settings: dict[str, tuple[str, Any]] = {}
        for origin in self._inherited(path):
            data = self._read(origin)
            for key, value in (data | table(data, "compilerOptions")).items():
                settings.setdefault(key, (origin, value))

        def paths(*keys: str) -> list[str]:
            found = (settings[key] for key in keys if key in settings)
            return [_path(to, posixpath.dirname(origin), folder) for origin, value in found for to in strings(value)]

        base_url = paths("baseUrl")
        inputs = list(map(fixed_part, paths("include", "files"))) if {"include", "files"} & set(settings) else [folder]
        aliases = self._paths(settings.get("paths", (path, None))[0], base_url, folder)
        source_roots = paths("rootDir") or [*inputs, folder]
        outputs = paths("outDir", "declarationDir")
        return Config(folder, aliases, base_url, paths("rootDirs"), inputs, source_roots, outputs)

    def _paths(self, origin: str, base_url: list[str], folder: str) -> Aliases:
        """Made once for all that inherit them, as a monorepo may have a thousand of each."""
        base = base_url[0] if base_url else posixpath.dirname(origin)
        key = origin, base, folder if _OWN_FOLDER in (self._layout.text(origin) or "") else ""
        if key not in self._aliases:
            entries = table(self._read(origin), "compilerOptions", "paths").items()
            self._aliases[key] = Aliases(
                (name, [_path(to, base, folder) for to in strings(it)]) for name, it in entries
            )
        return self._aliases[key]

    def _inherited(self, config: str) -> Iterator[str]:
        """A configuration and those that it extends, strongest first."""
        pending, seen = [config], set()
        while pending:
            path = pending.pop()
            if path not in seen:
                seen.add(path)
                yield path
                for written in strings(self._read(path).get("extends")):
                    pending += self._parent(posixpath.dirname(path), written)

    def _parent(self, folder: str, written: str) -> list[str]:
        _, is_installed, module = written.rpartition("node_modules/")
        if is_relative(written) and not is_installed:
            return self._existing(join(folder, written))
        name, subpath = split_package(module)
        package = self._packages.local(folder, name)
        if package is None:
            return []
        exported = package.exports.match(subpath)
        own = join(package.folder, package.tsconfig if subpath == "." else subpath)
        return self._existing(*(exported.targets if exported else ()), own)

    def _existing(self, *stems: str) -> list[str]:
        """The first configuration that one of these names, if any."""
        paths = (stem + ending for stem in stems for ending in ("", ".json", "/tsconfig.json"))
        return [path for path in paths if path.endswith(".json") and path in self._layout.files][:1]

    def _read(self, path: str) -> dict[str, Any]:
        if path not in self._data:
            self._data[path] = load_json(self._layout.text(path))
        return self._data[path]


def _path(written: str, base: str, own_folder: str) -> str:
    written = written.replace("\\", "/")
    if written.startswith(_OWN_FOLDER):
        return join(own_folder, written.removeprefix(_OWN_FOLDER).lstrip("/"))
    return join(base, written)
