"""The file that a path stands for, without its extension, as a folder, or as the compiler's output."""

import posixpath
from collections.abc import Iterable, Iterator

from specloom.code.languages import language_of
from specloom.code.resolvers.globs import anchored, fixed_part
from specloom.code.resolvers.javascript.configs import Configs
from specloom.code.resolvers.javascript.packages import Package, Packages
from specloom.code.resolvers.layout import Layout, starting_with
from specloom.text import regex
from specloom.text.paths import is_within, join

_EXTENSIONS = (
    *(".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs", ".d.ts", ".json", ".vue", ".svelte"),
    *(".d.mts", ".d.cts"),
    # React Native chooses among these.
    *(f".{system}.{kind}" for system in ("native", "ios", "android", "web") for kind in ("ts", "tsx", "js", "jsx")),
)
_SOURCES_OF = {"mjs": (".mts", ".d.mts"), "cjs": (".cts", ".d.cts")}
_COMPILED = regex(r"\.(?:[mc]?jsx?|d\.[mc]?ts)$")
_USUAL_OUTPUT = regex(r"/(dist|build|lib|out|esm?|cjs)(?:/(?:esm?|cjs|mjs|types|lib|src))?(?=/|$)")


class Files:
    def __init__(self, layout: Layout, packages: Packages, configs: Configs) -> None:
        self._layout, self._packages, self._configs = layout, packages, configs

    def load(self, stems: Iterable[str]) -> str | None:
        """The first that is there. A source is preferred to what was built from it, which may or may not be."""
        for stem in stems:
            for path in (*self._sources_of(stem), stem):
                if target := self.file(path) or self.index(path):
                    return target
        return None

    def file(self, stem: str) -> str | None:
        files = self._layout.files
        if stem in files:
            return stem
        for extension in _EXTENSIONS:
            if stem + extension in files:
                return stem + extension
        # TypeScript imports name the file that the compiler will write.
        base = _COMPILED.sub("", stem)
        extensions = (*_SOURCES_OF.get(stem[-3:], ()), *_EXTENSIONS) if base != stem else ()
        return next((base + extension for extension in extensions if base + extension in files), None)

    def index(self, folder: str) -> str | None:
        if folder not in self._layout.folders:
            return None
        entries = self._packages.at[folder].entries if folder in self._packages.at else []
        stems = (each for entry in entries for each in (*self._sources_of(entry, is_published=True), entry))
        candidates = (path for stem in (*stems, folder) for path in (stem, f"{stem}/index") if path != folder)
        return next(filter(None, map(self.file, candidates)), None)

    def in_package(self, package: Package, subpath: str) -> str | None:
        exported = package.exports.match(subpath)
        published = [*(exported.targets if exported else ()), *[join(package.folder, subpath)] * (subpath != ".")]
        stems = (each for path in published for each in (*self._sources_of(path, is_published=True), path))
        if subpath == ".":
            return self.load(stems) or self.index(package.folder) or self.index(f"{package.folder}/src")
        return self.load([*stems, join(package.folder, "src", subpath)])

    def _sources_of(self, path: str, *, is_published: bool = False) -> Iterator[str]:
        """Where the source of a file would be, if it lies in a folder of compiler output."""
        package = next(self._packages.above(path), None)
        if package is None:
            return
        for level in self._configs.above(package.folder)[:1]:
            for config in level:
                for output in config.outputs:
                    if is_within(path, output) and output != config.folder:
                        yield from (root + _as_source(path[len(output) :]) for root in config.source_roots)
        usual = _USUAL_OUTPUT.match(path, len(package.folder))
        # A folder such as `lib` may as well hold sources.
        if usual and (usual[1] == "dist" or (is_published and path[: usual.end(1)] not in self._layout.folders)):
            rest = _as_source(path[usual.end() :])
            yield f"{package.folder}/src{rest}"
            if rest:
                yield package.folder + rest

    def matching(self, pattern: str) -> list[str]:
        """The source files of an `import.meta.glob`."""
        folder = fixed_part(pattern)
        matches = anchored([pattern[len(folder) + 1 :]])
        below = starting_with(f"{folder}/", self._layout.in_order)
        return [path for path in below if language_of(path) and matches(path[len(folder) + 1 :])]

    def holder(self, stem: str) -> str | None:
        """An import of a file that is not written yet still reaches into the folder that it names."""
        return next((folder for folder in (stem, posixpath.dirname(stem)) if folder in self._layout.folders), None)


def _as_source(output: str) -> str:
    return _COMPILED.sub("", output)
