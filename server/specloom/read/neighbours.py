"""Finds the other feature that a mention points into."""

import re
from urllib.parse import unquote

from specloom.model.bundle import Bundle
from specloom.model.project import Project
from specloom.read.documents import bundle_files
from specloom.read.index import Index
from specloom.read.mentions import Mention
from specloom.text import paths

_NUMBER = re.compile(r"0*(\d+[a-z]?)(?:-|$)")
# A bare ID of an unknown series is sought in this many siblings, so that its cost does not grow with the workspace.
_SIBLINGS_SEARCHED = 12


class Neighbours:
    def __init__(self, bundle: Bundle, project: Project) -> None:
        self._bundle = bundle
        self._project = project
        self._above = paths.parent(bundle.path)

    def named_by(self, mention: Mention, is_defined_here: bool) -> list[str] | None:
        """The folders of the feature that the text names, which may be none; None if it names no other feature."""
        if mention.feature:
            wanted = _number(mention.feature)
            if wanted == _number(self._bundle.name):
                return None
            return [folder for folder in self._siblings() if _number(paths.name(folder)) == wanted]
        name = unquote(mention.folder or "")
        # A plain word such as "login" is read as a folder only where the ID has no meaning here.
        if name and name != self._bundle.name and ("-" in name or not is_defined_here) and name.strip("."):
            folder = paths.join(self._above, name)
            return [folder] if self._project.is_dir(folder) and bundle_files(folder, self._project) else None
        return None

    def nearby(self) -> list[str]:
        siblings = self._siblings()
        earlier = [folder for folder in siblings if folder < self._bundle.path]
        return earlier[: _SIBLINGS_SEARCHED // 2] + earlier[_SIBLINGS_SEARCHED // 2 :][-_SIBLINGS_SEARCHED // 2 :]

    def index(self, folder: str) -> Index | None:
        """None where the feature cannot be read in full, so that nothing can be said to be missing from it."""
        first = next(iter(bundle_files(folder, self._project)), None)
        bundle = self._project.neighbour(first) if first else None
        return bundle.fact(Index) if bundle and not bundle.unreadable and bundle.items else None

    def _siblings(self) -> list[str]:
        folders = [paths.join(self._above, name) for name in self._project.children(self._above)]
        return [folder for folder in folders if folder != self._bundle.path]


def _number(name: str) -> str | None:
    match = _NUMBER.match(name)
    return match[1] if match else None
