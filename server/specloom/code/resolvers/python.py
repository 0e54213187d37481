"""Python: relative imports, packages and namespace packages, wherever their source root is."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property, partial

from specloom.code.classify import Role
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.manifests import is_python_manifest, load_toml, strings, table
from specloom.code.packages import name_parts, provides
from specloom.code.resolvers.built import BuiltFiles
from specloom.code.resolvers.layout import Layout, Target
from specloom.code.resolvers.python_roots import shared_roots
from specloom.text import regex
from specloom.text.paths import join

# Modules of other supported Python versions, so that the answer does not depend on the one we run on.
_OTHER_VERSIONS = (
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 "
    "mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib _typeshed __main__"
)
_STANDARD = sys.stdlib_module_names | frozenset(_OTHER_VERSIONS.split())
_COMPILED_FROM = (".pyx", ".c", ".cpp", ".rs", ".so", ".pyd")
_EXTENDS_PATH = regex(r"\b(?:extend_path|declare_namespace)\(")

_Name = tuple[str, ...]


class PythonResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._built = BuiltFiles(layout)
        code = [path for path in layout.files if path.endswith((".py", ".pyi"))]
        holders = set(map(posixpath.dirname, code))
        self._code_folders = {folder for holder in holders for folder in layout.upwards(holder)}
        self._manifests = list(filter(is_python_manifest, layout.by_role[Role.PRODUCT]))
        self._required = layout.required(self._manifests)
        self._shared = shared_roots(layout)
        projects = set(map(posixpath.dirname, self._manifests))
        self._outside_packages: dict[str, list[str]] = defaultdict(list)
        """By a name, the folders that hold a module of that name and are no package themselves."""
        self._installed: dict[_Name, list[str]] = defaultdict(list)
        """By a name, the shared roots that hold it."""
        for stem in sorted({*self._code_folders, *(path.rpartition(".")[0] for path in code)}, key=_shallow_first):
            folder, name = posixpath.split(stem)
            if f"{folder}/__init__.py" not in layout.files:
                self._outside_packages[name].append(folder)
            # A namespace package in a flat layout has no `__init__.py` to show its root.
            if folder in self._shared or (folder in projects and stem in self._shared):
                self._installed[name,].append(folder)
        # No cache may hold `self`, or an outdated layout would live until a full collection.
        self._near_roots = cache(partial(_roots_above, layout, self._code_folders))
        self._is_provided = cache(partial(_any_provides, self._required))

    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterator[Target]:
        written = statement.module.lstrip(".")
        module = tuple(written.split(".")) if written else ()
        level = len(statement.module) - len(written)
        for name in [(*module, member) for member in statement.names] or [module]:
            root = join(path, *[".."] * level) if level else self._root_of(path, name)
            if root is None:
                yield self._foreign(path, name, statement.module)
            else:
                yield from self._within(root, name, statement)

    def _within(self, root: str, name: _Name, statement: Import) -> Iterator[Target]:
        depth, target = self._deepest(root, name)
        # A name that is no module lives in the module before it, which a bare folder is not.
        is_member = bool(statement.names) and depth == len(name) - 1 and target in self._layout.files
        if target and (depth == len(name) or is_member or not self._is_package(target)):
            yield Origin.PROJECT, target
        elif not statement.module.startswith(".") and self._is_shared_with_library(target, name):
            yield Origin.THIRD_PARTY, name[0]
        else:
            if target:
                yield Origin.PROJECT, target
            if not (name[depth:] and self._is_built(join(root, *name[:depth]), name[depth:])):
                yield Origin.UNRESOLVED, statement.module

    def _foreign(self, path: str, name: _Name, written: str) -> Target:
        if name[0] in _STANDARD:
            return Origin.STANDARD, name[0]
        # The project may put any folder on `sys.path`. With no manifest, one name alone may well be a library's.
        least = 1 if self._manifests else 2
        found = (self._deepest(folder, name) for folder in self._outside_packages.get(name[0], ()))
        is_own = (
            not self._is_provided(name[0])
            and any(depth >= least and target != path and target in self._layout.files for depth, target in found)
            and name[0].lower() not in self._library_namespaces
        )
        return (Origin.UNRESOLVED, written) if is_own else (Origin.THIRD_PARTY, name[0])

    def _module(self, stem: str) -> str | None:
        for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"):
            if stem + ending in self._layout.files:
                return stem + ending
        return stem if stem in self._code_folders else None

    def _deepest(self, root: str, name: _Name) -> tuple[int, str]:
        """How many parts of a name lead to a module under a root, and that module."""
        for depth in range(len(name), -1, -1):
            if target := self._module("/".join((root, *name[:depth]))):
                return depth, target
        return 0, ""

    def _root_of(self, path: str, name: _Name) -> str | None:
        """The source root that holds most of an absolute name, or None if it comes from elsewhere."""
        best, most = None, (0, False)
        near = self._near_roots(posixpath.dirname(path))
        for root in (*near, *self._installed_roots(name)):
            top = self._module(f"{root}/{name[0]}")
            if top is None or (top == path and not top.endswith("/__init__.py")):
                continue
            depth, target = self._deepest(root, name)
            # A file or folder named after the library that it wraps does not hide that library.
            is_regular = top.endswith("/__init__.py")
            if depth == 1 and (name[0] in _STANDARD or (not is_regular and self._is_provided(name[0]))):
                continue
            # Python takes a bare folder only where no root has a module of that name.
            is_file = target in self._layout.files
            if (depth, is_file) > most:
                best, most = root, (depth, is_file)
            if is_file and (depth == len(name) or (root in near and not self._is_extended(target, name[: depth + 1]))):
                break
        return best

    def _installed_roots(self, name: _Name) -> list[str]:
        """The shared roots that hold most of a name. A namespace may have hundreds."""
        roots = self._installed.get(name[:1], [])
        for depth in range(2, len(name) + 1):
            if len(roots) < 2:
                break
            start = name[:depth]
            if start not in self._installed:
                self._installed[start] = [root for root in roots if self._module("/".join((root, *start)))]
            if not self._installed[start]:
                return roots[:1]
            roots = self._installed[start]
        return roots

    def _is_package(self, target: str) -> bool:
        return target in self._code_folders or posixpath.basename(target).startswith("__init__.")

    def _is_extended(self, target: str, wanted: _Name) -> bool:
        """Whether another root adds the wanted module to a package, in the way of `pkgutil`."""
        # The text is read only where it decides, as a change to it makes every import resolve again.
        return (
            target.endswith("/__init__.py")
            and any(self._module("/".join((root, *wanted))) for root in self._installed_roots(wanted)[:1])
            and bool(_EXTENDS_PATH.search(self._layout.text(target) or ""))
        )

    def _is_shared_with_library(self, target: str, name: _Name) -> bool:
        """As `google.cloud` is, by a project that adds `google.cloud.own` to it."""
        return target in self._code_folders and name[0].lower() in self._library_namespaces

    @cached_property
    def _library_namespaces(self) -> set[str]:
        """The first word of each required library, such as `google` or `telegram`."""
        projects = (load_toml(self._layout.text(path)) for path in self._manifests if path.endswith(".toml"))
        tables = (each for data in projects for each in (table(data, "project"), table(data, "tool", "poetry")))
        own = {name_parts(name) for each in tables for name in strings(each.get("name"))}
        libraries = (parts for parts in map(name_parts, self._required) if parts not in own)
        return {next((word for word in parts if word != "python"), "") for parts in libraries}

    def _is_built(self, package: str, missing: _Name) -> bool:
        """A build usually adds a private module, such as `_version`, or one with its package's name."""
        stem = f"{package}/{missing[0]}"
        return (
            missing[0].startswith("_")
            or package.endswith(f"/{missing[0]}")
            or any(stem + extension in self._layout.files for extension in _COMPILED_FROM)
            or self._built.include(f"{stem}.py", f"{stem}/__init__.py", join(package, *missing) + ".py")
        )


def _roots_above(layout: Layout, code_folders: set[str], folder: str) -> tuple[str, ...]:
    roots = []
    for above in layout.upwards(folder):
        is_package = f"{above}/__init__.py" in layout.files
        if not is_package or above.endswith("/src") or above == layout.root:
            roots += [posixpath.dirname(above) if is_package and above == layout.root else above]
            roots += [f"{above}/src"] * (f"{above}/src" in code_folders)
    return tuple(roots)


def _any_provides(packages: set[str], module: str) -> bool:
    return any(provides(package, module) for package in packages)


def _shallow_first(path: str) -> tuple[int, str]:
    return path.count("/"), path
