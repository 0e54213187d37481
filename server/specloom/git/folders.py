"""Where git records which commit a name stands for."""

import os

from specloom.text import UnreadableError, paths
from specloom.text.disk import read_source


def git_folders(folder: str) -> list[str]:
    """The folders that change when a revision of the repository at `folder` moves. Empty for any other folder."""
    if not os.path.lexists(paths.join(folder, ".git")):
        return []
    own, shared = own_and_shared(folder)
    if not os.path.isfile(paths.join(own, "HEAD")):
        return [own] if paths.is_within(own, folder) else []
    stores = [paths.join(top, name) for top in {own, shared} for name in ("refs", "reftable")]
    return [own, shared, *(paths.normal(each) for store in stores for each, _, _ in os.walk(store))]


def own_and_shared(top: str) -> tuple[str, str]:
    """A checkout's git folder, and the one that it shares with the other worktrees of its repository."""
    own = paths.join(top, ".git")
    own = _pointer(own, top) or own  # A worktree or a submodule.
    return own, _pointer(paths.join(own, "commondir"), own) or own


def personal_folder() -> str:
    return f"{os.environ.get('XDG_CONFIG_HOME') or os.path.expanduser('~/.config')}/git"


def config_files(shared: str) -> tuple[str, ...]:
    return f"{shared}/config", os.path.expanduser("~/.gitconfig"), f"{personal_folder()}/config", "/etc/gitconfig"


def is_worktree_of(folder: str, top: str) -> bool:
    """Whether a folder is a second checkout of what is checked out at `top`, which a bare repository is not."""
    own, shared = own_and_shared(folder)
    return own != shared and paths.name(shared) == ".git" and paths.real(shared) == paths.real(own_and_shared(top)[1])


def moves_a_revision(path: str) -> bool:
    """Most writes in a git folder, such as those to the index, do not."""
    is_reference = paths.name(path) in ("HEAD", "packed-refs", "tables.list") or "/refs/" in path
    return is_reference and not path.endswith(".lock")


def _pointer(file: str, base: str) -> str | None:
    try:
        target = read_source(file).lines[0].removeprefix("gitdir:").strip()
    except (FileNotFoundError, UnreadableError):
        return None
    return paths.normal(os.path.join(base, target)) if target else None
