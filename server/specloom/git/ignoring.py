"""What git ignores besides the lines of `.gitignore`, and what it tracks in spite of them. Git is seldom asked."""

import os
import re
from functools import cached_property

from specloom.git.folders import config_files, own_and_shared, personal_folder
from specloom.git.repository import GitError, Repository
from specloom.text import UnreadableError, paths, regex
from specloom.text.disk import read_source

_MAY_NAME_EXCLUDES = regex(r"excludesfile|\[include", re.IGNORECASE)
_PLAIN_INDEX = (b"DIRC\0\0\0\2", b"DIRC\0\0\0\3")  # These versions hold each path in full.
_LARGEST_INDEX = 4_000_000  # Bytes. Past this, or past so many questions, git is quicker than searching.
_SEARCHES = 100


def exclude_lines(top: str) -> list[str]:
    """The patterns of `core.excludesFile`, then those of `info/exclude`, which win."""
    _, shared = own_and_shared(top)
    return [*_lines(_excludes_file(top, shared)), *_lines(f"{shared}/info/exclude")]


def _excludes_file(top: str, shared: str) -> str:
    is_redirected = any(name.startswith("GIT_CONFIG") for name in os.environ)
    if is_redirected or any(_MAY_NAME_EXCLUDES.search(line) for each in config_files(shared) for line in _lines(each)):
        try:
            named = Repository(top).run("config", "-z", "--path", "--get", "core.excludesFile", allow_failure=True)
        except GitError:
            named = b""
        if named:
            return os.path.join(top, os.fsdecode(named.rstrip(b"\0")))
    return f"{personal_folder()}/ignore"


def _lines(path: str) -> list[str]:
    try:
        return [line for line in read_source(path).lines if line and not line.startswith("#")]
    except (FileNotFoundError, UnreadableError):
        return []


class Tracked:
    """The files in a repository's index, and their folders."""

    def __init__(self, top: str) -> None:
        self._top = top
        self._answers: dict[str, bool] = {}

    def has(self, relative: str) -> bool:
        """End a folder with `/`."""
        if relative not in self._answers:
            self._answers[relative] = self._may_have(relative) and relative in self._listing
        return self._answers[relative]

    def is_outdated(self) -> bool:
        today = Tracked(self._top)
        return any(today.has(path) != answer for path, answer in self._answers.items())

    def _may_have(self, relative: str) -> bool:
        """Most of what is ignored is nowhere in the index, which a search of its bytes shows with no process."""
        if self._index is None:
            return True
        return bool(self._index) and (len(self._answers) > _SEARCHES or os.fsencode(relative) in self._index)

    @cached_property
    def _index(self) -> bytes | None:
        """None when it cannot be searched."""
        own, _ = own_and_shared(self._top)
        try:
            if not os.path.isfile(f"{own}/index"):
                return b""
            with open(f"{own}/index", "rb") as file:
                data = file.read(_LARGEST_INDEX)
            is_split = any(name.startswith("sharedindex.") for name in os.listdir(own))
        except OSError:
            return None
        return data if data.startswith(_PLAIN_INDEX) and len(data) < _LARGEST_INDEX and not is_split else None

    @cached_property
    def _listing(self) -> set[str]:
        try:
            files = set(os.fsdecode(Repository(self._top).run("ls-files", "-z")).split("\0"))
        except GitError:
            return set()
        folders = {path.rpartition("/")[0] for path in files}
        return files | {each[1:] + "/" for path in folders for each in (f"/{path}", *paths.ancestors(f"/{path}"))}
