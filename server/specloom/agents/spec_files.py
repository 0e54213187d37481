"""A project's spec files, as they are and as git has them."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from specloom.agents.payloads import may_be_of_a_spec
from specloom.git.branch import changed_files
from specloom.git.repository import repository_at
from specloom.git.snapshot import content_at
from specloom.model import Location, Options
from specloom.text import Source, UnreadableError, decode, paths
from specloom.workspace.edit_findings import bundle_of
from specloom.workspace.workspace import Workspace


class SpecFiles:
    """A text of None stands for no file, or for one that cannot be read. Any method may raise GitError."""

    def __init__(self, top: str) -> None:
        self.top = top
        self.workspace = Workspace([top], Options(current_folder=top))
        self._repository = repository_at(top, top)
        self._head = self._repository.commit("HEAD") if self._repository else None

    @property
    def has_history(self) -> bool:
        return self._head is not None

    def text(self, path: str) -> str | None:
        return self.workspace.view(path).text(path)

    def committed(self, path: str) -> str | None:
        if self._repository and self._head:
            real = paths.join(self.top, paths.relative(paths.real(path), paths.real(self.top)))
            if paths.is_within(real, self.top) and (data := content_at(self._repository, self._head, real)) is not None:
                with suppress(UnreadableError):
                    return decode(path, data).text
        return None

    def uncommitted(self) -> list[str]:
        """Those that differ from HEAD; with no history, all."""
        if self._repository and self._head:
            files: Iterable[str] = changed_files(self._repository, self._head)
        else:
            files = self.workspace.view(self.top).files_under(self.top)
        return [path for path in files if may_be_of_a_spec(path) and self._is_or_was_of_a_spec(path)]

    def bundle(self, path: str) -> Location | None:
        return bundle_of(self.workspace, path)

    def _is_or_was_of_a_spec(self, path: str) -> bool:
        if self.workspace.view(path).exists(path):
            return bool(self.bundle(path))
        return path.lower().endswith(".md") and self.workspace.disk.is_discoverable(path)


def sources(texts: Mapping[str, str | None]) -> dict[str, Source | None]:
    return {path: None if text is None else Source(path, text) for path, text in texts.items()}
