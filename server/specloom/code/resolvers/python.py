"""Python: relative imports, packages and namespace packages, wherever their source root is."""

import posixpath
import sys
from collections.abc import Iterator

from specloom.code.classify import Role
from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.packages import provides
from specloom.code.resolvers.layout import Layout, Target, join

# Modules of other supported Python versions, so that the answer does not depend on the one we run on.
_OTHER_VERSIONS = (
    "aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 "
    "mailcap msilib nis nntplib ossaudiodev pipes smtpd sndhdr spwd sunau telnetlib uu xdrlib _typeshed __main__"
)
_STANDARD = sys.stdlib_module_names | frozenset(_OTHER_VERSIONS.split())


class PythonResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        holders = {posixpath.dirname(path) for path in layout.files if path.endswith((".py", ".pyi"))}
        self._code_folders = {folder for holder in holders for folder in layout.upwards(holder)}
        packages = {posixpath.dirname(path) for path in layout.named("__init__.py")}
        projects = {posixpath.dirname(path) for path in layout.named("pyproject.toml", "setup.py")}
        tops = {folder for folder in packages if packages.isdisjoint(list(layout.upwards(folder))[1:])}
        roots = {posixpath.dirname(top) for top in tops} | {join(folder, "src") for folder in projects}
        self._shared_roots = sorted(roots, key=lambda root: (root.count("/"), root))
        manifests = (p for p in layout.by_role[Role.PRODUCT] if p.endswith((".txt", "/pyproject.toml", "/Pipfile")))
        self._required = layout.required(path for path in manifests if "requirements" in path or path[-3:] != "txt")

    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterator[Target]:
        name = statement.module.lstrip(".")
        parts = name.split(".") if name else []
        if level := len(statement.module) - len(name):
            base: str | None = join(path, *[".."] * level)
        else:
            base = self._root_of(path, parts, statement.names)
        if base is None:
            yield Origin.STANDARD if parts[0] in _STANDARD else Origin.THIRD_PARTY, parts[0]
            return
        for tail in [[member] for member in statement.names] or [[]]:
            # A name that is no module lives in the module before it.
            modules = (self._module(join(base, *(parts + tail)[:end])) for end in range(len(parts + tail), -1, -1))
            target = next(filter(None, modules), None)
            yield (Origin.PROJECT, target) if target else (Origin.UNRESOLVED, statement.module)

    def _module(self, stem: str) -> str | None:
        for ending in ("/__init__.py", ".py", "/__init__.pyi", ".pyi"):
            if stem + ending in self._layout.files:
                return stem + ending
        return stem if stem in self._code_folders else None

    def _root_of(self, path: str, parts: list[str], names: tuple[str, ...]) -> str | None:
        """The source root that holds an absolute import, or None if it comes from elsewhere."""
        for root in self._roots(posixpath.dirname(path)):
            top = self._module(join(root, parts[0]))
            if top is None or (top == path and not top.endswith("/__init__.py")):
                continue
            inner = parts[1:2] or names
            if any(self._module(join(root, parts[0], member)) for member in inner):
                return root
            # A file or folder named after the library that it wraps does not hide that library.
            is_library = parts[0] in _STANDARD or any(provides(package, parts[0]) for package in self._required)
            if not is_library or (top.endswith("/__init__.py") and parts[0] not in _STANDARD):
                return root
        return None

    def _roots(self, folder: str) -> Iterator[str]:
        for above in self._layout.upwards(folder):
            if f"{above}/__init__.py" not in self._layout.files or above.endswith("/src") or above == self._layout.root:
                is_package_root = above == self._layout.root and f"{above}/__init__.py" in self._layout.files
                yield posixpath.dirname(above) if is_package_root else above
                yield join(above, "src")
        yield from self._shared_roots
