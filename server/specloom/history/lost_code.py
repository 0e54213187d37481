"""Holds a few files against what a commit had of them, and tells a loss from a move."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial

from specloom.code.names import definitions_in, has_no_code, squeezed, word_in
from specloom.code.whereabouts import by_stem, may_hold_code
from specloom.git.repository import Repository
from specloom.git.snapshot import Snapshot
from specloom.model import Project
from specloom.read.similar_paths import subject
from specloom.text import Source, UnreadableError, paths, regex

_KEPT_COMMITS = 4
_TELLING_LENGTH = 16
_MOVED_SHARE = 0.5
_PREAMBLE = regex(r"(?:import|from|using|use|package|namespace|#include)\b")


class _Listing(Snapshot):
    """All of a commit's files. The bundles of a project share it."""

    @cached_property
    def by_stem(self) -> Mapping[str, Sequence[str]]:
        return by_stem(self.paths)

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        found = defaultdict(list)
        for path in self.paths:
            found[paths.name(path)].append(path)
        return found


def readable(project: Project, path: str) -> Source | None:
    with suppress(UnreadableError):
        return project.source(path)
    return None


class EarlierCode:
    """Every method raises GitError."""

    def __init__(self, repository: Repository, commit: str, project: Project, pause: Callable[[], None]) -> None:
        key = repository, commit, "*"
        self._files = project.remembered("earlier code", key, partial(_Listing, *key), _KEPT_COMMITS)
        self._project = project
        self._pause = pause

    def named_after(self, symbol: str) -> list[str]:
        return self._ours(self._files.by_stem.get(squeezed(symbol), ()))

    def ending_in(self, tail: str) -> list[str]:
        return [each for each in self._ours(self._files.by_name.get(paths.name(tail), ())) if each.endswith(f"/{tail}")]

    def source(self, path: str) -> Source | None:
        """None where the file was not there, or had nothing in it."""
        with suppress(UnreadableError):
            return old if (old := self._files.source(path)) and not has_no_code(old) else None
        return None

    def symbols_gone_from(self, path: str, names: Collection[str]) -> list[str]:
        """Those that a file no longer defines, unless it has moved or defines something new in their place."""
        today = readable(self._project, path)
        is_same = self._files.equals(today) if today else self._project.exists(path)
        if is_same or not (old := self.source(path)):
            return []
        kept = _lines(today) if today else set()
        dropped, added = "\n".join(_lines(old) - kept), Source(path, "\n".join(kept - _lines(old)))
        gone = [name for name in names if name in dropped and not word_in(added, name)]
        gone = [
            name for name in gone if (at := definitions_in(old).get(name)) and old.lines[at.line].strip() not in kept
        ]
        if gone and today and not has_no_code(today):
            return [] if definitions_in(today).keys() - definitions_in(old).keys() else gone
        return [] if not gone or self.has_moved(old) else gone

    def has_moved(self, old: Source) -> bool:
        """Whether a new file has a name like its own, or other files have gained half of its lines."""
        files, about = self._project.files_under(self._project.root), subject(old.path)
        if any(not self._files.has(each) and subject(each) == about for each in files):
            return True
        # Any file may have the short lines and the imports, but a very small file has no others.
        lines = {each for each in _lines(old) if len(each) >= _TELLING_LENGTH and not _PREAMBLE.match(each)}
        lines = lines or _lines(old)
        return len(lines & self._gained_lines) >= _MOVED_SHARE * len(lines)

    def _ours(self, files: Sequence[str]) -> list[str]:
        return [each for each in files if paths.is_within(each, self._project.root)]

    @cached_property
    def _gained_lines(self) -> set[str]:
        return {line for each in self._gains() for line in each}

    def _gains(self) -> Iterator[set[str]]:
        for path in self._project.files_under(self._files.repository.top):
            self._pause()
            today = readable(self._project, path) if may_hold_code(path) or path.endswith(".md") else None
            if today and not self._files.equals(today):
                yield _lines(today) - _lines(old) if (old := self.source(path)) else _lines(today)


def _lines(source: Source) -> set[str]:
    return {line.strip() for line in source.lines} - {""}
