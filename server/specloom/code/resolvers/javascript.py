"""JavaScript and TypeScript: relative paths, index files, `tsconfig` paths, subpath imports and workspaces."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from specloom.code.classify import Role
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.manifests import load_json, strings, table
from specloom.code.resolvers.layout import Layout, Target, join

_BUILT_IN = (
    "assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain "
    "events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl "
    "stream string_decoder timers tls trace_events tty url util v8 vm wasi worker_threads zlib"
)
_STANDARD = frozenset(_BUILT_IN.split())
_EXTENSIONS = (".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".json", ".vue", ".svelte")
_COMPILED = re.compile(r"\.[mc]?jsx?$")
_CONFIG = re.compile(r"/[tj]sconfig(?:\.[\w.-]+)?\.json$")
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?\w[\w.-]*(?=/|$)")

_Aliases = list[tuple[str, list[str]]]
"""Patterns with at most one `*`, each with the absolute patterns that it stands for."""


class JavaScriptResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._manifests = {posixpath.dirname(p): load_json(layout.text(p)) for p in layout.named("package.json")}
        self._workspaces = {
            name: folder for folder, manifest in self._manifests.items() for name in strings(manifest.get("name"))
        }
        self._aliases: dict[str, _Aliases] = defaultdict(list)
        for config in filter(_CONFIG.search, layout.by_role[Role.PRODUCT]):
            self._aliases[posixpath.dirname(config)] += self._config_aliases(config)
        for folder, manifest in self._manifests.items():
            self._aliases[folder] += _subpaths(folder, table(manifest, "imports"))

    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterator[Target]:
        module = statement.module.partition("?")[0]
        folder = posixpath.dirname(path)
        if module.startswith(("./", "../")) or module in (".", ".."):
            stem = join(folder, module)
            is_folder = module.endswith(("/", "."))
            target = (None if is_folder else self._file(stem)) or self._index(stem) or self._holder(stem)
            yield (Origin.PROJECT, target) if target else (Origin.UNRESOLVED, module)
        else:
            yield self._bare(folder, module)

    def _bare(self, folder: str, module: str) -> Target:
        if module.startswith(("node:", "bun:")):
            return Origin.STANDARD, module.removeprefix("node:").partition("/")[0]
        for above in self._layout.upwards(folder):
            if target := self._aliased(self._aliases.get(above, []), module):
                return Origin.PROJECT, target
        match = _PACKAGE.match(module.removeprefix("npm:").removeprefix("jsr:"))
        if match is None:
            return self._conventional(folder, module)
        package = match[0]
        if package in self._workspaces:
            return Origin.PROJECT, self._in_workspace(self._workspaces[package], f".{module.removeprefix(package)}")
        return Origin.STANDARD if package in _STANDARD else Origin.THIRD_PARTY, package

    def _conventional(self, folder: str, module: str) -> Target:
        """`@/x` and `~/x` are often set only in a bundler's configuration, which is code and is never run."""
        if module.startswith(("@/", "~/", "$lib/")):
            tail = module[1:].lstrip("/")
            for above in self._layout.upwards(folder):
                if above in self._manifests and (target := self._load(join(above, "src", tail), join(above, tail))):
                    return Origin.PROJECT, target
        return Origin.UNRESOLVED, module

    def _in_workspace(self, folder: str, subpath: str) -> str:
        exported = self._aliased(_subpaths(folder, table(self._manifests[folder], "exports")), subpath)
        return exported or self._load(join(folder, "src", subpath), join(folder, subpath)) or folder

    def _aliased(self, aliases: _Aliases, module: str) -> str | None:
        for pattern, replacements in sorted(aliases, key=lambda alias: -len(alias[0].partition("*")[0])):
            prefix, star, suffix = pattern.partition("*")
            if module == pattern or (star and module.startswith(prefix) and module.endswith(suffix)):
                matched = module[len(prefix) : len(module) - len(suffix)]
                stems = [posixpath.normpath(replacement.replace("*", matched)) for replacement in replacements]
                if target := self._load(*stems):
                    return target
        return None

    def _load(self, *stems: str) -> str | None:
        return next(filter(None, (self._file(stem) or self._index(stem) for stem in stems)), None)

    def _file(self, stem: str) -> str | None:
        if stem in self._layout.files:
            return stem
        # TypeScript imports name the file that the compiler will write.
        candidates = (base + extension for base in (stem, _COMPILED.sub("", stem)) for extension in _EXTENSIONS)
        return next((path for path in candidates if path in self._layout.files), None)

    def _index(self, folder: str) -> str | None:
        entries = [*strings(self._manifests.get(folder, {}).get("main")), "index"]
        return next(filter(None, (self._file(join(folder, entry)) for entry in entries)), None)

    def _holder(self, stem: str) -> str | None:
        """An import of a file that is not written yet still reaches into the folder that it names."""
        return next((folder for folder in (stem, posixpath.dirname(stem)) if folder in self._layout.folders), None)

    def _config_aliases(self, config: str) -> _Aliases:
        base_url: str | None = None
        paths: dict[str, Any] = {}
        paths_folder = ""
        for path, options in reversed(list(self._inherited(config))):
            folder = posixpath.dirname(path)
            for written in strings(options.get("baseUrl")):
                base_url = join(folder, written)
            if "paths" in options:
                paths, paths_folder = table(options, "paths"), folder
        aliases = [(key, [join(base_url or paths_folder, to) for to in strings(paths[key])]) for key in paths]
        return [*aliases, ("*", [join(base_url, "*")])] if base_url else aliases

    def _inherited(self, config: str) -> Iterator[tuple[str, dict[str, Any]]]:
        """The compiler options of a configuration and of those that it extends, strongest first."""
        pending, seen = [config], set()
        while pending:
            path = pending.pop()
            if path not in seen:
                seen.add(path)
                data = load_json(self._layout.text(path))
                yield path, table(data, "compilerOptions")
                for parent in strings(data.get("extends")):
                    pending.append(join(posixpath.dirname(path), parent.removesuffix(".json") + ".json"))


def _subpaths(folder: str, entries: dict[str, Any]) -> _Aliases:
    """The `imports` or `exports` of a package, under any condition."""
    return [
        (pattern, [join(folder, to) for value in (table(entry).values() or [entry]) for to in strings(value)])
        for pattern, entry in entries.items()
    ]
