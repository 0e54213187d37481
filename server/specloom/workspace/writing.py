"""The one way that a command writes to the project."""

from collections.abc import Sequence

from specloom.model import UserError
from specloom.text import Source, paths
from specloom.text.disk import write_atomically
from specloom.workspace.workspace import Workspace


def save(workspace: Workspace, source: Source) -> None:
    """Refuses to follow a link that the repository planted to make us write elsewhere."""
    boundary = workspace.disk.boundary(paths.parent(source.path))
    if not paths.really_within(source.path, boundary):
        raise UserError(f"Did not write {source.path}: it is a link that leaves the workspace. Remove the link.")
    write_file(source.path, source.to_bytes())
    workspace.changed_on_disk([source.path])


def save_changes(workspace: Workspace, changes: Sequence[tuple[Source, Source]]) -> None:
    """Each file as it was read, and as it is to be."""
    for _, after in changes:
        save(workspace, after)


def write_file(path: str, data: bytes) -> None:
    try:
        write_atomically(path, data)
    except OSError as error:
        raise UserError(f"Could not write {path}: {error.strerror}. Check the folder and its permissions.") from error
