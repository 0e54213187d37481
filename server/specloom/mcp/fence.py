"""Keeps every tool inside the folder that the server was started in.

The engine stays inside the repository, and reads all of it, so that findings are the same wherever one starts. Where
the folder is only a part of the repository, the rest can be neither named, shown nor written.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import TypeVar

from specloom.model import Location, Options, UserError
from specloom.text import count, paths, shorten
from specloom.workspace.roots import boundary_of
from specloom.workspace.selecting import select_specs
from specloom.workspace.targets import Selection, place_named
from specloom.workspace.workspace import Workspace

T = TypeVar("T")
WIDEN = "Ask the user to start specloom mcp at the top of the repository"


class Fence:
    """For one call, as it notes what that call had to leave out."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._repository = boundary_of(root)
        self._is_part = root != self._repository
        self._left_out: list[str] = []

    @property
    def notes(self) -> list[str]:
        return [*self._left_out, f"{WIDEN} to see all."] if self._left_out and self._is_part else self._left_out

    def select(self, target: str, since: str = "HEAD") -> Selection:
        """With none of the user's model settings, so that nothing could call a model."""
        place = "" if "\0" in target else place_named(target or ".")
        if place and not paths.is_within(place, self.root):
            place = paths.real(place)  # The client may know the workspace by a link, as macOS's /tmp is one.
        if not place or not self._holds(place):
            raise UserError(f"{shorten(target, 200)} is outside the workspace. Give a path inside {self.root}")
        selection = select_specs([place], Options(since=since))
        inside = [each for each in selection.locations if self._is_whole(selection.workspace, each)]
        if not inside:
            raise UserError(f"The spec at {self.name(place)} lies partly outside the workspace. {WIDEN}")
        for each in (each for each in selection.locations if each not in inside):
            self.note(f"Not checked: {self.name(each.path)}, which lies partly outside the workspace.")
        return replace(selection, locations=inside)

    def shows(self, path: str) -> bool:
        """A link that leaves the repository is never read, so all that can be shown of it is that it does."""
        return self._holds(path) or (
            paths.is_within(path, self.root) and not paths.really_within(path, self._repository)
        )

    def shown(self, things: Iterable[T], path_of: Callable[[T], str], noun: str) -> list[T]:
        every = list(things)
        inside = [each for each in every if self.shows(path_of(each))]
        if hidden := len(every) - len(inside):
            self.note(f"Not shown: {count(hidden, noun)} outside the workspace.")
        return inside

    def require_inside(self, files: Iterable[str], refusal: str) -> None:
        if outside := {path for path in files if not self._holds(path)}:
            advice = WIDEN if self._is_part else "Remove the link that leads there"
            raise UserError(f"{refusal} {count(len(outside), 'file')} outside the workspace. {advice}")

    def note(self, line: str) -> None:
        self._left_out.append(line)

    def name(self, path: str) -> str:
        return paths.relative(path, self.root)

    def _holds(self, path: str) -> bool:
        return paths.is_within(path, self.root) and paths.really_within(path, self.root)

    def _is_whole(self, workspace: Workspace, location: Location) -> bool:
        if not self._is_part:
            return True
        files = workspace.view(location.path).files_under(location.path)
        return self.shows(location.path) and all(self.shows(each) for each in files if each.lower().endswith(".md"))
