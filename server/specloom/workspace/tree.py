"""The files of a workspace, without those that git ignores, and patterns in its syntax."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from typing import NamedTuple

from specloom.git.folders import is_worktree_of
from specloom.git.ignoring import Tracked, exclude_lines
from specloom.read.similar_paths import SimilarPaths
from specloom.text import UnreadableError, paths, regex
from specloom.text.patterns import Patterns
from specloom.workspace.store import Entry, FileStore

_NEVER_WALKED = regex(r"\.(?:git|hg|svn|tox|venv|\w+_cache)|node_modules|__pycache__|site-packages")


@lru_cache(maxsize=64)
def _compiled(patterns: tuple[str, ...]) -> Patterns:
    return Patterns(patterns)


def matches(patterns: tuple[str, ...], folder: str, path: str) -> bool:
    """Whether patterns that are relative to a folder take in a path."""
    if not patterns or not paths.is_within(path, folder):
        return False
    return bool(_compiled(patterns).verdict(path[len(folder.rstrip("/")) + 1 :]))


class _Ignores(NamedTuple):
    prefix: str
    patterns: Patterns


class _Contents(NamedTuple):
    files: tuple[str, ...]
    folders: tuple[tuple[str, bool], ...]  # Each with whether only the files that git tracks count in it.


class _ByName:
    """When a few files of many come or go, only their names are sorted anew."""

    def __init__(self) -> None:
        self._files: Sequence[str] = ()
        self._named: dict[str, tuple[str, ...]] = {}

    def among(self, files: Sequence[str], name: str) -> Sequence[str]:
        if files is not self._files:
            moved: dict[str, list[str]] = {}
            for path in set(files).symmetric_difference(self._files):
                moved.setdefault(paths.name(path), []).append(path)
            for each, found in moved.items():
                self._named[each] = tuple(sorted({*self._named.get(each, ())}.symmetric_difference(found)))
            self._files = files
        return self._named.get(name, ())


class Tree:
    def __init__(self, store: FileStore) -> None:
        self._store = store
        self._ignores: dict[tuple[str, str], tuple[_Ignores, ...]] = {}
        self._under: dict[str, list[str]] = {}
        self._walked: dict[str, dict[tuple[str, str, bool], _Contents]] = {}  # By folder, and the way to it.
        self._by_name: dict[str, _ByName] = {}
        self._similar: dict[str, SimilarPaths] = {}
        self._tracked: dict[str, Tracked] = {}
        self._excludes: dict[str, list[str]] = {}
        self._ignore_files: dict[str, Sequence[str]] = {}  # The lines that the rules were made from.

    def walk(self, top: str, boundary: str) -> Iterator[Sequence[str]]:
        """Yields the files of one folder at a time. An ignored folder is walked when it is the top itself."""
        limit = top if self.is_excluded(top, boundary, is_folder=True) else boundary
        folders = [(top, False)]
        while folders:
            folder, only_tracked = folders.pop()
            if folder != top and self.is_worktree(folder, boundary):
                continue
            known, way = self._walked.setdefault(folder, {}), (limit, boundary, only_tracked)
            if way not in known:
                known[way] = self._contents(folder, *way)
            folders += reversed(known[way].folders)
            yield known[way].files

    def files_under(self, folder: str, boundary: str) -> Sequence[str]:
        if folder not in self._under:
            self._under[folder] = sorted(chain.from_iterable(self.walk(folder, boundary)))
        return self._under[folder]

    def has_more_files(self, folder: str, boundary: str, number: int) -> bool:
        if folder in self._under:
            return len(self._under[folder]) > number
        return any(total > number for total in accumulate(map(len, self.walk(folder, boundary))))

    def files_named(self, name: str, root: str, boundary: str) -> Sequence[str]:
        return self._by_name.setdefault(root, _ByName()).among(self.files_under(root, boundary), name)

    def files_like(self, path: str, root: str, boundary: str) -> Sequence[str]:
        if root not in self._similar:
            self._similar[root] = SimilarPaths(root, self.files_under(root, boundary))
        return self._similar[root].like(path)

    def is_ignored(self, path: str, boundary: str) -> bool:
        """A file that git tracks is not ignored, but for those of installed packages."""
        if not self.is_excluded(path, boundary):
            return False
        is_installed = any(map(_NEVER_WALKED.fullmatch, path[len(boundary) :].split("/")[:-1]))
        return is_installed or not self._is_tracked(path, boundary)

    def is_worktree(self, folder: str, boundary: str) -> bool:
        return self._store.listing(folder).get(".git") is Entry.FILE and is_worktree_of(folder, boundary)

    def is_excluded(self, path: str, boundary: str, *, is_folder: bool = False) -> bool:
        """By the patterns alone."""
        while path != boundary and paths.is_within(path, boundary):
            folder = paths.parent(path)
            if is_folder and _NEVER_WALKED.fullmatch(paths.name(path)):
                return True
            if _ignored(path + "/" * is_folder, self._rules(folder, boundary)):
                return True
            path, is_folder = folder, True
        return False

    def forget(self, moved: Iterable[str]) -> None:
        for folder in {folder for path in moved for folder in (path, *paths.ancestors(path))}:
            self._under.pop(folder, None)
            self._walked.pop(folder, None)
            self._similar.pop(folder, None)

    def has_other_rules(self, path: str) -> bool:
        """Whether this is an ignore file that no longer says what it did when it was read."""
        return path in self._ignore_files and self._ignore_files[path] != self._lines(path)

    def is_outdated(self) -> bool:
        """Whether git has come to track or exclude other files than it did when it was asked."""
        has_other_excludes = any(exclude_lines(top) != lines for top, lines in self._excludes.items())
        return has_other_excludes or any(each.is_outdated() for each in self._tracked.values())

    def _contents(self, folder: str, limit: str, boundary: str, only_tracked: bool) -> _Contents:
        ignores, prefix = self._rules(folder, limit), folder.rstrip("/") + "/"
        files, below = [], []
        for name, kind in self._store.listing(folder).items():
            path, is_folder = prefix + name, kind is Entry.FOLDER
            if kind is Entry.FOLDER_LINK or (is_folder and _NEVER_WALKED.fullmatch(name)):
                continue
            is_excluded = only_tracked or _ignored(path + "/" * is_folder, ignores)
            if is_excluded and not self._is_tracked(path, boundary, is_folder=is_folder):
                continue
            if is_folder:
                below.append((path, is_excluded))
            else:
                files.append(path)
        return _Contents(tuple(files), tuple(below))

    def _is_tracked(self, path: str, boundary: str, *, is_folder: bool = False) -> bool:
        inside = (each for each in paths.ancestors(path) if paths.is_within(each, boundary))
        if not (top := next((each for each in inside if ".git" in self._store.listing(each)), None)):
            return False
        if top not in self._tracked:
            self._tracked[top] = Tracked(top)
        return self._tracked[top].has(path[len(top.rstrip("/")) + 1 :] + "/" * is_folder)

    def _rules(self, folder: str, boundary: str) -> tuple[_Ignores, ...]:
        """The ignore files in force in a folder, nearest first."""
        if (folder, boundary) not in self._ignores:
            is_top = folder == boundary or not paths.is_within(folder, boundary)
            above = () if is_top else self._rules(paths.parent(folder), boundary)
            self._ignores[folder, boundary] = (*self._read(folder), *above)
        return self._ignores[folder, boundary]

    def _read(self, folder: str) -> Iterator[_Ignores]:
        path = paths.join(folder, ".gitignore")
        self._ignore_files[path] = self._lines(path)
        if lines := self._ignore_files[path]:
            yield _Ignores(folder.rstrip("/") + "/", Patterns(lines))
        if ".git" in self._store.listing(folder):
            if folder not in self._excludes:
                self._excludes[folder] = exclude_lines(folder)
            if lines := self._excludes[folder]:
                yield _Ignores(folder.rstrip("/") + "/", _compiled(tuple(lines)))

    def _lines(self, path: str) -> Sequence[str]:
        try:
            source = self._store.source(path) if self._store.entry(path) else None
        except UnreadableError:
            source = None
        return source.lines if source else ()


def _ignored(path: str, ignores: Sequence[_Ignores]) -> bool:
    for prefix, patterns in ignores:
        if (verdict := patterns.verdict(path[len(prefix) :])) is not None:
            return verdict
    return False
