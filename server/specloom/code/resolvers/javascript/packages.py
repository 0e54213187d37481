"""The project's own packages, and which of them a package's name means."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from specloom.code.build_files import is_own
from specloom.code.classify import Role
from specloom.code.manifests import NPM_SECTIONS, first_string, load_json, strings, table
from specloom.code.resolvers.globs import anchored
from specloom.code.resolvers.javascript.aliases import Aliases
from specloom.code.resolvers.javascript.names import is_relative, split_package
from specloom.code.resolvers.layout import Layout
from specloom.code.version_ranges import ranges_of
from specloom.text import UnreadableError, regex
from specloom.text.paths import is_within, join, relative

_MANIFESTS = ("package.json", "deno.json", "deno.jsonc")
_USUAL_CONDITIONS = frozenset({"import", "require", "node", "default", "types"})
_ENTRY_FIELDS = ("source", "main", "module", "svelte", "browser", "types", "typings")
_LOCAL_PATH = regex(r"(?:file:|link:|portal:|workspace:(?=\.)|(?=\.\.?/))(.*)")


class Package:
    """A folder with a `package.json` or a `deno.json`."""

    def __init__(self, layout: Layout, folder: str) -> None:
        self.folder = folder
        self._layout = layout
        npm, deno, commented = (load_json(layout.text(f"{folder}/{name}")) for name in _MANIFESTS)
        self._deno = deno or commented
        manifest = self._deno | npm
        self.name, self.version, self.tsconfig = (
            first_string(manifest.get(key)) for key in ("name", "version", "tsconfig")
        )
        self.entries = [join(folder, entry) for key in _ENTRY_FIELDS for entry in strings(manifest.get(key))]
        self.requires = {
            name: wanted
            for section in NPM_SECTIONS
            for name, wanted in table(npm, section).items()
            if isinstance(wanted, str)
        }
        self._exports, self._imports = manifest.get("exports"), table(npm, "imports")
        self._workspaces = npm.get("workspaces") or self._deno.get("workspace")

    @cached_property
    def exports(self) -> Aliases:
        is_map = any(key.startswith(".") for key in table(self._exports))
        return _subpaths(self.folder, table(self._exports) if is_map else {".": self._exports})

    @cached_property
    def imports(self) -> Aliases:
        """Node's `#imports`, and Deno's import map."""
        path = join(self.folder, first_string(self._deno.get("importMap")))
        if mapped := table(load_json(self._layout.text(path)), "imports"):
            return _subpaths(posixpath.dirname(path), mapped, is_import_map=True)
        mapped = table(self._deno, "imports")
        return _subpaths(self.folder, self._imports | mapped, is_import_map=bool(mapped))

    @cached_property
    def has_member(self) -> Callable[[str], bool]:
        """Whether a folder below it is in a workspace of which it is the top."""
        listed = table(self._workspaces)
        patterns = [
            *strings(listed.get("packages") or listed.get("members") or self._workspaces),
            *strings(load_json(self._layout.text(f"{self.folder}/lerna.json")).get("packages")),
            *_pnpm_packages(self._layout.text(f"{self.folder}/pnpm-workspace.yaml")),
        ]
        return anchored(patterns)


class Packages:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        endings = tuple(f"/{name}" for name in (*_MANIFESTS, "pnpm-workspace.yaml"))
        # A workspace may have a package in a folder such as `e2e` or `generated`.
        paths = (path for role in (Role.PRODUCT, Role.TEST, Role.GENERATED) for path in layout.by_role[role])
        folders = dict.fromkeys(posixpath.dirname(path) for path in paths if path.endswith(endings))
        self.at = {folder: Package(layout, folder) for folder in folders}
        self._named: dict[str, list[Package]] = defaultdict(list)
        for package in self.at.values():
            if package.name:
                self._named[package.name].append(package)
        self._required = {name for package in self.at.values() for name in package.requires}
        self._own_scopes = {_scope(name) for name in self._named} - {""}
        self._foreign_scopes = {_scope(name) for name in self._required if name not in self._named} - {""}
        self._local: dict[tuple[str, str], Package | None] = {}

    def above(self, folder: str) -> Iterator[Package]:
        return (self.at[each] for each in self._layout.upwards(folder) if each in self.at)

    def wanted(self, folder: str, name: str) -> str:
        """The version or the source that the nearest manifest asks for."""
        return next((package.requires[name] for package in self.above(folder) if name in package.requires), "")

    def is_required(self, name: str) -> bool:
        """By any manifest, as a package manager may put a package where all can reach it."""
        return name in self._required or f"@types/{name.lstrip('@').replace('/', '__')}" in self._required

    def has_own_scope(self, name: str) -> bool:
        return _scope(name) in self._own_scopes

    def has_foreign_scope(self, name: str) -> bool:
        return _scope(name) in self._foreign_scopes

    def local(self, folder: str, name: str) -> Package | None:
        """The project's package that code in a folder gets by this name, if it does not get a registry's."""
        if name not in self._named and name not in self._required:
            return None
        nearest = next(self.above(folder), None)
        key = nearest.folder if nearest else self._layout.root, name
        if key not in self._local:
            self._local[key] = self._find(*key)
        return self._local[key]

    def _find(self, folder: str, name: str) -> Package | None:
        asker = next((package for package in self.above(folder) if name in package.requires), None)
        wanted = asker.requires[name] if asker else ""
        if asker and (path := _LOCAL_PATH.match(wanted)):
            return self.at.get(join(asker.folder, path[1]))
        if wanted.startswith("workspace:"):
            alias = split_package(wanted.removeprefix("workspace:"))[0] if "@" in wanted else ""
            return self._nearest(folder, self._named.get(alias or name, []))
        named = self._named.get(name, [])
        if asker:
            fitting = [package for package in named if package is not asker and _fits(package.version, wanted)]
            return self._nearest(folder, [package for package in fitting if self._is_member(package, folder)])
        # A workspace may be declared where we do not look, so a name that no registry serves is the project's own.
        is_free = name not in self._required
        return self._nearest(
            folder,
            [
                package
                for package in named
                if self._is_member(package, folder) or (is_free and is_own(f"{package.folder}/", self._layout.root))
            ],
        )

    def _nearest(self, folder: str, packages: list[Package]) -> Package | None:
        def closeness(package: Package) -> tuple[bool, int]:
            return self._is_member(package, folder), len(posixpath.commonpath([package.folder, folder]))

        return max(packages, key=closeness, default=None)

    def _is_member(self, package: Package, folder: str) -> bool:
        """Whether it is in a workspace that holds the folder, or holds the folder itself."""
        return any(
            top is package or top.has_member(relative(package.folder, top.folder))
            for top in self.above(folder)
            if is_within(package.folder, top.folder)
        )


def _scope(name: str) -> str:
    return name.partition("/")[0] if name.startswith("@") else ""


def _fits(version: str, wanted: str) -> bool:
    """Whether a package manager would link a workspace's package of this version."""
    if wanted.startswith("npm:"):
        return False
    own = ranges_of(version or "0.0.0")[0]
    return any(own.meets(allowed) for allowed in ranges_of(wanted))


def _pnpm_packages(text: str | None) -> list[str]:
    if not text:
        return []
    from specloom.text.safe_yaml import child, compose_yaml, scalar

    try:
        listed = child(compose_yaml(text, aliases=True), "packages")
    except UnreadableError:
        return []
    return list(filter(None, map(scalar, listed.value))) if listed else []


def _subpaths(folder: str, entries: dict[str, Any], *, is_import_map: bool = False) -> Aliases:
    """A target is an absolute path, or else the name of another package."""
    targets = {
        pattern: [join(folder, target) if is_relative(target) else target for target in _under_any_condition(entry)]
        for pattern, entry in entries.items()
    }
    if is_import_map:  # Deno lets the entry of a package stand for its subpaths too.
        whole = {f"{key}/": to for key, to in targets.items() if to and to[0].startswith(("npm:", "jsr:"))}
        targets = whole | targets
    return Aliases(targets.items())


def _under_any_condition(entry: object) -> list[str]:
    """What Node would load comes first, and declarations last."""
    found: list[tuple[bool, bool, str]] = []
    pending: list[tuple[object, frozenset[str]]] = [(entry, frozenset())]
    while pending:
        value, conditions = pending.pop()
        if isinstance(value, str):
            found.append(("types" in conditions, not conditions <= _USUAL_CONDITIONS, value))
        elif isinstance(value, list):
            pending += ((inner, conditions) for inner in reversed(value))
        else:
            pending += ((inner, conditions | {key}) for key, inner in reversed(table(value).items()))
    return [target for *_, target in sorted(found, key=lambda each: each[:2])]
