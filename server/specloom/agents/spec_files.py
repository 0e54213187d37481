"""A project's spec files, as they are and as git has them."""

import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace

from specloom.agents.payloads import may_be_of_a_spec
from specloom.formats import FORMATS
from specloom.git.branch import changed_files
from specloom.git.repository import repository_at
from specloom.git.snapshot import content_at, has_stored
from specloom.model import Location, Options
from specloom.text import Source, UnreadableError, decode, paths
from specloom.workspace.edit_findings import bundle_of
from specloom.workspace.workspace import Workspace


class SpecFiles:
    """A text of None stands for no file, or for one that cannot be read. Any method may raise GitError."""

    def __init__(self, top: str) -> None:
        self.top = top
        self._repository = repository_at(top, top)
        self.head = self._repository.commit("HEAD") if self._repository else None
        plain = Workspace([top], Options(current_folder=top))
        usual = (paths.join(top, folder) for each in FORMATS.values() for folder in each.slug_folders)
        # Many keep their specs out of git, and still have an agent write them.
        self._ignored = [each for each in usual if os.path.isdir(each) and not plain.disk.is_discoverable(f"{each}/_")]
        self.workspace = plain.fork(replace(plain.options, named=frozenset(self._ignored)))

    def text(self, path: str) -> str | None:
        return self.workspace.view(path).text(path)

    def committed(self, path: str, commit: str | None = None) -> str | None:
        if self._repository and (commit := commit or self.head):
            real = paths.join(self.top, paths.relative(paths.real(path), paths.real(self.top)))
            if paths.is_within(real, self.top) and (data := content_at(self._repository, commit, real)) is not None:
                with suppress(UnreadableError):
                    return decode(path, data).text
        return None

    def is_from_git(self, path: str) -> bool:
        """Whether a switch, a merge, a reset or a stash may have put its text there."""
        source = self.workspace.read(path)
        return bool(source and self._repository and self.head and has_stored(self._repository, self.head, source))

    def uncommitted(self) -> list[str]:
        """The tracked or untracked files that differ from HEAD."""
        files = changed_files(self._repository, self.head) if self._repository and self.head else []
        return [path for path in files if may_be_of_a_spec(path) and self._is_or_was_of_a_spec(path)]

    def unknown_to_git(self) -> list[str]:
        """Those that it ignores; with no history, all."""
        return [
            path
            for path in self._files(self._ignored if self.head else [self.top, *self._ignored])
            if self.bundle(path)
        ]

    def bundle(self, path: str) -> Location | None:
        return bundle_of(self.workspace, path)

    def bundles_around(self, changed: Collection[str]) -> list[Location]:
        """Their own, and those that name the folder of one, as a link, a citation or an OpenSpec delta does."""
        own = set(filter(None, map(self.bundle, changed)))
        names = {paths.name(each.path) for each in own} | {paths.name(paths.parent(path)) for path in changed}
        for path in self._files([self.top, *self._ignored]):
            if (location := self.workspace.location_of(path)) and location not in own:
                text = f"{paths.relative(path, location.path)}\n{self.text(path)}"
                own.update([location] if any(name in text for name in names) else [])
        return sorted(own)

    def _files(self, folders: Collection[str]) -> list[str]:
        walks = (self.workspace.disk.tree.walk(each, self.top) for each in folders)
        return [path for walk in walks for files in walk for path in files if may_be_of_a_spec(path)]

    def _is_or_was_of_a_spec(self, path: str) -> bool:
        if self.workspace.view(path).exists(path):
            return bool(self.bundle(path))
        return path.lower().endswith(".md") and self.workspace.disk.is_discoverable(path)


def sources(texts: Mapping[str, str | None]) -> dict[str, Source | None]:
    return {path: None if text is None else Source(path, text) for path, text in texts.items()}
