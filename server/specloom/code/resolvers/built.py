"""Tells a file that a build writes from one that is missing."""

import posixpath

from specloom.code.classify import Role, role_in
from specloom.code.resolvers.layout import Layout
from specloom.text.patterns import Patterns


class BuiltFiles:
    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._ignored: dict[str, Patterns | None] = {}

    def include(self, *paths: str) -> bool:
        """Whether one of these has the name of generated or vendored code, or is ignored by git."""
        return any(self._is_built(path) for path in paths if path.startswith(self._layout.root))

    def _is_built(self, path: str) -> bool:
        if role_in(self._layout.root, path) in (Role.GENERATED, Role.VENDORED):
            return True
        return any(
            (ignored := self._ignored_in(folder)) and ignored.verdict(path[len(folder) :].lstrip("/"))
            for folder in self._layout.upwards(posixpath.dirname(path))
        )

    def _ignored_in(self, folder: str) -> Patterns | None:
        if folder not in self._ignored:
            text = self._layout.text(f"{folder}/.gitignore")
            self._ignored[folder] = Patterns(text.splitlines()) if text else None
        return self._ignored[folder]
