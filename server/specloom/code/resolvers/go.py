"""Go: an import path is a module of some `go.mod` followed by a folder."""

import posixpath
import re
from collections.abc import Iterator

from specloom.code.facts import Import, Origin, SourceFile
from specloom.code.resolvers.layout import Layout, Target
from specloom.text import regex
from specloom.text.paths import join

_MODULE = regex(r'^[ \t]*module[ \t]+"?([^\s"]+)', re.MULTILINE)


def module_of(manifest: str | None) -> str | None:
    match = _MODULE.search(manifest or "")
    return match[1] if match else None


class GoResolver:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        manifests = layout.named("go.mod")
        self._modules = {
            module: posixpath.dirname(path) for path in manifests if (module := module_of(layout.text(path)))
        }
        self._required = layout.required(manifests)

    def resolve(self, path: str, file: SourceFile, statement: Import) -> Iterator[Target]:
        parts = statement.module.split("/")
        if parts[0] in (".", ".."):
            yield Origin.PROJECT, join(posixpath.dirname(path), statement.module)
            return
        for end in range(len(parts), 0, -1):
            module = "/".join(parts[:end])
            if module in self._modules:
                yield Origin.PROJECT, join(self._modules[module], *parts[end:])
                return
            if module in self._required:
                yield Origin.THIRD_PARTY, module
                return
        if folder := self._without_module(parts):
            yield Origin.PROJECT, folder
        elif "." in parts[0]:
            yield Origin.THIRD_PARTY, "/".join(parts[:3])
        else:
            yield Origin.STANDARD, statement.module

    def _without_module(self, parts: list[str]) -> str | None:
        """With no `go.mod` the module's name is unknown, so two or more trailing folders have to match."""
        tails = (join(self._layout.root, *parts[start:]) for start in range(len(parts) - 1))
        return None if self._modules else next((tail for tail in tails if tail in self._layout.folders), None)
