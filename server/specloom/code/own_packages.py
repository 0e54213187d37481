"""The packages that a project's own manifests publish, by the names that documents know them by."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase

from specloom.code.manifests import load_json, load_toml, strings, table
from specloom.code.packages import normal_name
from specloom.code.resolvers.go import module_of
from specloom.code.resolvers.layout import Layout
from specloom.text.paths import join


class OwnPackages:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._folders: dict[str, list[str]] = defaultdict(list)
        for path in layout.named("package.json", "Cargo.toml", "pyproject.toml", "go.mod"):
            for name in _names(posixpath.basename(path), layout.text(path)):
                self._folders[normal_name(name)].append(posixpath.dirname(path))

    def places(self, name: str) -> list[str]:
        """The folders of `@shop/cart`, `@shop/*` or `@shop/cart/ui`. The whole project is no part of itself."""
        parts = normal_name(name).split("/")
        if "*" in name:
            found = [
                each
                for own, folders in self._folders.items()
                if fnmatchcase(own, normal_name(name))
                for each in folders
            ]
        else:
            written = name.split("/")
            found = [
                join(folder, inner, *written[end:])
                for end in range(1, len(parts) + 1)
                for folder in self._folders.get("/".join(parts[:end]), ())
                for inner in (("", "src") if end < len(parts) else ("",))
            ]
        return [path for path in found if path != self._layout.root and path in self._layout.folders]


def _names(manifest: str, text: str | None) -> Iterator[str]:
    if manifest == "go.mod":
        yield from strings(module_of(text))
    elif manifest == "package.json":
        yield from strings(load_json(text).get("name"))
    else:
        data = load_toml(text)
        for keys in (("package",), ("project",), ("tool", "poetry")):
            yield from strings(table(data, *keys).get("name"))
