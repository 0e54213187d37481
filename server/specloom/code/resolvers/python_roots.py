"""The folders from which a project's Python is imported."""

import posixpath
from collections.abc import Iterator
from typing import Any

from specloom.code.manifests import load_toml, strings, table
from specloom.code.resolvers.layout import Layout
from specloom.text.paths import join


def shared_roots(layout: Layout) -> set[str]:
    """Those that any file of the project may reach, once their packages are installed."""
    packages = {posixpath.dirname(path) for path in layout.named("__init__.py")}
    tops = {folder for folder in packages if packages.isdisjoint(list(layout.upwards(folder))[1:])}
    roots = {posixpath.dirname(top) for top in tops}
    for path in layout.named("pyproject.toml", "setup.py", "setup.cfg"):
        stated = _stated(load_toml(layout.text(path))) if path.endswith(".toml") else ()
        roots.update(join(posixpath.dirname(path), root) for root in ("src", *stated))
    return roots


def _stated(pyproject: dict[str, Any]) -> Iterator[str]:
    tool = table(pyproject, "tool")
    yield from strings(table(tool, "setuptools", "packages", "find").get("where"))
    yield from strings(table(tool, "setuptools", "package-dir").get(""))
    yield from strings(table(tool, "maturin").get("python-source"))
    yield from strings(table(tool, "uv", "build-backend").get("module-root"))
    yield from strings(table(tool, "pytest", "ini_options").get("pythonpath"))
    yield from map(posixpath.dirname, strings(table(tool, "hatch", "build", "targets", "wheel").get("packages")))
    listed = table(tool, "poetry").get("packages")
    for package in listed if isinstance(listed, list) else ():
        yield from strings(table(package).get("from", "."))
