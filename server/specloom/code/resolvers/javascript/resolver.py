"""Tries the ways to resolve a name in the order that the compiler and Node do."""

import posixpath
from collections.abc import Iterator
from functools import cached_property

from specloom.code.classify import Role
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.languages import is_declaration
from specloom.code.resolvers.built import BuiltFiles
from specloom.code.resolvers.globs import fixed_part
from specloom.code.resolvers.javascript import names
from specloom.code.resolvers.javascript.aliases import Aliases
from specloom.code.resolvers.javascript.configs import Configs
from specloom.code.resolvers.javascript.files import Files
from specloom.code.resolvers.javascript.packages import Packages
from specloom.code.resolvers.layout import Layout, Target
from specloom.text import regex
from specloom.text.paths import is_within, join

# Often set only in a bundler's configuration, which is code and is never run. Each leads into one of these folders.
_USUAL_ALIASES = {
    "@/": ("src", ".", "app"),
    "~/": ("src", ".", "app"),
    "@@/": (".",),
    "~~/": (".",),
    "@site/": (".",),
    "$lib/": ("src/lib", "lib"),
    "/": (".", "public", "static"),
}
_ROUTE_TYPES = regex(r"/[$+]types(?:[/.]|$)")
# These give their plugins `#names` that no file declares.
_MAKE_UP_IMPORTS = ("nuxt", "@nuxt/kit", "nitro", "nitropack")


class JavaScriptResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._packages = Packages(layout)
        self._configs = Configs(layout, self._packages)
        self._files = Files(layout, self._packages, self._configs)
        self._built = BuiltFiles(layout)

    def resolve(self, path: str, file: SourceFile, statement: Import) -> list[Target]:
        folder, module = posixpath.dirname(path), names.without_options(statement.module)
        if statement.inline and fixed_part(module) != module:
            return [(Origin.PROJECT, target) for target in self._globbed(folder, module)]
        targets = self._resolve(folder, module)
        is_certain = targets and targets[0][1] in self._layout.files
        return targets if is_certain or not statement.inline else []

    def _resolve(self, folder: str, module: str) -> list[Target]:
        if names.is_relative(module):
            return self._relative(folder, module)
        for way in (self._by_config, self._by_import_map, self._by_convention):
            if (targets := way(folder, module)) is not None:
                return targets
        return self._by_name(folder, module)

    def _globbed(self, folder: str, pattern: str) -> list[str]:
        fixed = fixed_part(pattern)
        if names.is_relative(fixed or "."):
            return self._files.matching(join(folder, pattern))
        # The folder may be behind an alias, and a file that cannot be there leads to it.
        holders = (to for origin, to in self._resolve(folder, f"{fixed}/*") if origin is Origin.PROJECT)
        return [path for holder in holders for path in self._files.matching(holder + pattern[len(fixed) :])]

    def _relative(self, folder: str, module: str) -> list[Target]:
        stem = join(folder, module)
        is_folder = module.endswith(("/", "."))
        if target := self._files.index(stem) if is_folder else self._files.file(stem):
            return [(Origin.PROJECT, target)]
        stems = [stem, *self._in_other_roots(folder, stem)]
        if target := self._files.load(stems):
            return [(Origin.PROJECT, target)]
        return self._missing(module, stems)

    def _in_other_roots(self, folder: str, stem: str) -> Iterator[str]:
        for level in self._configs.above(folder)[:1]:
            for roots in (config.root_dirs for config in level):
                if own := max((root for root in roots if is_within(stem, root)), key=len, default=None):
                    yield from (root + stem[len(own) :] for root in roots)

    def _by_config(self, folder: str, module: str) -> list[Target] | None:
        """`paths` and `baseUrl`."""
        name = names.split_package(module)[0]
        is_package = name in names.STANDARD or self._packages.is_required(name)
        # Only the nearest configuration can hide a package.
        for level in self._configs.above(folder)[: 1 if is_package else None]:
            claimed: list[str] = []
            for config in level:
                match = config.paths.match(module)
                stems = [*(match.targets if match else ()), *(join(base, module) for base in config.base_url)]
                if target := self._files.load(map(posixpath.normpath, stems)):
                    return [(Origin.PROJECT, target)]
                if match and match.prefix not in ("", "@"):
                    claimed += map(posixpath.normpath, match.targets)
            if claimed and not is_package and not self._packages.local(folder, name):
                return self._by_import_map(folder, module) or self._missing(module, claimed)
        return None

    def _by_import_map(self, folder: str, module: str) -> list[Target] | None:
        for package in self._packages.above(folder):
            if (match := package.imports.match(module)) and match.targets:
                stems = [posixpath.normpath(to) for to in match.targets if to.startswith(self._layout.root)]
                if target := self._files.load(stems):
                    return [(Origin.PROJECT, target)]
                return self._missing(module, stems) if stems else self._by_name(folder, match.targets[0])
        return None

    def _by_convention(self, folder: str, module: str) -> list[Target] | None:
        head, _, rest = module.partition("/")
        places = _USUAL_ALIASES.get(f"{head}/")
        if places is None or self._packages.is_required(names.split_package(module)[0]):
            return None
        stems = [join(home, place, rest) for home in self._homes(folder) for place in places]
        if target := self._files.load(stems):
            return [(Origin.PROJECT, target)]
        return self._missing(module, stems[: len(places)])

    def _by_name(self, folder: str, module: str) -> list[Target]:
        if foreign := names.by_scheme(module):
            return [foreign]
        name, subpath = names.split_package(module)
        if name in names.STANDARD:
            return [(Origin.STANDARD, name)]
        if package := self._packages.local(folder, name):
            # What it builds may have no source that we can tell, and the import still reaches into the package.
            return [(Origin.PROJECT, self._files.in_package(package, subpath) or package.folder)]
        wanted = self._packages.wanted(folder, name)
        if foreign := (wanted.startswith(("npm:", "jsr:")) and names.by_scheme(wanted)) or names.virtual(module):
            return [foreign]
        is_own = wanted.startswith("workspace:") or self._looks_own(folder, module, name)
        if is_own and not names.is_asset(module) and not self._declared.match(module):
            return [(Origin.UNRESOLVED, module)]
        return [] if is_own else [(Origin.THIRD_PARTY, name or module.partition("/")[0])]

    def _looks_own(self, folder: str, module: str, name: str) -> bool:
        if not name:
            return not (module.startswith("#") and any(map(self._packages.is_required, _MAKE_UP_IMPORTS)))
        if self._packages.is_required(name):
            return False
        if self._packages.has_own_scope(name):
            return True
        if self._packages.has_foreign_scope(name):
            return False
        stems = [join(home, place, module.lstrip("@")) for home in self._homes(folder) for place in ("src", ".")]
        if "/" in module:
            return any(self._files.file(stem) or self._files.holder(stem) for stem in stems)
        # With no manifest, a folder is as likely to be named after the library that it wraps.
        return any(self._packages.above(folder)) and any(map(self._files.index, stems))

    def _homes(self, folder: str) -> list[str]:
        return [package.folder for package in self._packages.above(folder)] or [self._layout.root]

    def _missing(self, module: str, stems: list[str]) -> list[Target]:
        """For a name of the project's own that leads to no file."""
        _, is_installed, installed = stems[0].rpartition("/node_modules/")
        if is_installed:
            return [(Origin.THIRD_PARTY, names.split_package(installed)[0] or installed)]
        holder = next(filter(None, map(self._files.holder, stems)), None)
        is_named = holder and (names.is_relative(module) or posixpath.basename(holder) in module)
        reached = [(Origin.PROJECT, holder)] if holder and is_named else []
        if names.is_asset(module) or _ROUTE_TYPES.search(module) or names.virtual(module):
            return reached
        for stem in stems:
            if self._built.include(stem, f"{stem}.ts", f"{stem}/index.ts"):
                return reached or [(Origin.PROJECT, stem)]
        return reached if self._declared.match(module) else [*reached, (Origin.UNRESOLVED, module)]

    @cached_property
    def _declared(self) -> Aliases:
        """The modules of a `declare module`, which a bundler makes up. One such as `*.vue` says nothing of that."""
        paths = (path for path in self._layout.by_role[Role.PRODUCT] if is_declaration(path) and path.endswith("ts"))
        declared = (name for path in paths for _, name in self._layout.declares(path))
        return Aliases((name, []) for name in declared if not name.startswith(("*", ".")))
