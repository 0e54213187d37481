"""A commit's files and history in a scratch folder. The repository itself is only read."""

import os
import shutil
from pathlib import Path
from typing import NamedTuple

from specloom.git.folders import own_and_shared
from specloom.git.repository import GitError, Repository
from specloom.text import MAX_FILE_BYTES

_FILES_AT_ONCE = 2000  # Each git process has a time limit.
_SUBMODULE = b"160000"


class _Entry(NamedTuple):
    mode: bytes
    id: str
    size: bytes
    name: bytes

    @property
    def is_lacking(self) -> bool:
        return self.mode != _SUBMODULE and not self.size.isdigit()

    @property
    def is_readable(self) -> bool:
        return self.size.isdigit() and int(self.size) <= MAX_FILE_BYTES


def check_out(repository: Repository, commit: str, folder: str) -> list[str]:
    """The folder becomes a repository that borrows the objects, and none of the configuration. Raises GitError.

    Returns the files whose text git lacks, as in a partial clone. They are there, but too large to read.
    """
    try:
        copy = _borrowing(repository, commit, Path(folder))
        copy.run("read-tree", commit)  # It refuses a name that would lead out of the folder, or into `.git`.
        entries = _entries(copy, commit)
        lacking = [f"{folder}/{os.fsdecode(each.name)}" for each in entries if each.is_lacking]
        for each in entries:  # These come before any symbolic link exists.
            if each.mode == _SUBMODULE:
                lacking += _add_submodule(repository, each, folder)
            elif not each.is_readable:
                _add_stand_in(Path(folder, os.fsdecode(each.name)))
        names = [each.name for each in entries if each.is_readable]
        for start in range(0, len(names), _FILES_AT_ONCE):
            copy.run("checkout-index", "--force", "-z", "--stdin", stdin=_listed(names[start : start + _FILES_AT_ONCE]))
    except OSError as error:
        raise GitError(f"its files could not be written to a temporary folder: {error.strerror}") from error
    return lacking


def _listed(names: list[bytes]) -> bytes:
    return b"".join(name + b"\0" for name in names)


def _borrowing(repository: Repository, commit: str, folder: Path) -> Repository:
    shared, own = Path(own_and_shared(repository.top)[1]), folder / ".git"
    for name in ("objects/info", "refs", "info"):
        (own / name).mkdir(parents=True)
    (own / "objects/info/alternates").write_bytes(os.fsencode(shared / "objects") + b"\n")
    (own / "HEAD").write_bytes(f"{commit}\n".encode())
    links = repository.run("config", "--type=bool", "--get", "core.symlinks", allow_failure=True).strip() or b"true"
    config = b"[core]\nrepositoryformatversion = 1\nsymlinks = %s\nautocrlf = false\n" % links
    (own / "config").write_bytes(config + b"[extensions]\nobjectformat = sha256\n" * (len(commit) > 40))
    for name in ("shallow", "info/exclude"):
        if (shared / name).is_file():
            shutil.copyfile(shared / name, own / name)
    return Repository(folder.as_posix())


def _entries(repository: Repository, commit: str) -> list[_Entry]:
    entries = []
    for row in filter(None, repository.run("ls-tree", "-r", "-l", "-z", commit).split(b"\0")):
        facts, _, name = row.partition(b"\t")
        mode, _, object_id, size = facts.split()
        entries.append(_Entry(mode, object_id.decode(), size, name))
    return entries


def _add_stand_in(path: Path) -> None:
    if _is_plain(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(path, "xb") as file:
            file.truncate(MAX_FILE_BYTES + 1)


def _add_submodule(repository: Repository, entry: _Entry, folder: str) -> list[str]:
    """One that is not checked out today is an empty folder, as it is in the project."""
    name = os.fsdecode(entry.name)
    if _is_plain(place := Path(folder, name)):
        place.mkdir(parents=True, exist_ok=True)
        inner = Repository(f"{repository.top}/{name}")
        if os.path.exists(f"{inner.top}/.git") and inner.commit(entry.id):
            return check_out(inner, entry.id, place.as_posix())
    return []


def _is_plain(path: Path) -> bool:
    """A malformed tree may put a file below a link that a submodule holds."""
    return path.resolve() == path
