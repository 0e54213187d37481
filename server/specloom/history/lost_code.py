"""Holds a few files against what a commit had of them, and tells a loss from a move."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from specloom.code.names import definitions_in, squeezed, word_in
from specloom.code.whereabouts import by_stem, may_hold_code
from specloom.git.repository import Repository
from specloom.git.snapshot import Snapshot
from specloom.model import Project
from specloom.read.similar_paths import subject
from specloom.text import Source, UnreadableError, paths

_KEPT_COMMITS = 4
_TELLING_LENGTH = 16
_MOVED_SHARE = 0.5
_PREAMBLE = re.compile(r"(?:import|from|using|use|package|namespace|#include)\b")


class EarlierCode:
    """One commit's files."""

    def __init__(self, repository: Repository, commit: str) -> None:
        self._files = Snapshot(repository, commit, "*")

    @classmethod
    def at(cls, repository: Repository, commit: str, project: Project) -> "EarlierCode":
        key = repository, commit
        return project.remembered("earlier code", key, partial(cls, *key), _KEPT_COMMITS)

    def named_after(self, symbol: str) -> Sequence[str]:
        return self._by_stem.get(squeezed(symbol), ())

    def ending_in(self, tail: str) -> Sequence[str]:
        return [each for each in self._by_name.get(paths.name(tail), ()) if each.endswith(f"/{tail}")]

    def has(self, path: str) -> bool:
        return self._files.has(path)

    def differing(self, path: str, today: Source | None) -> Source | None:
        """The file as it was, if it was there and has changed."""
        with suppress(UnreadableError):
            return None if today and self._files.equals(today) else self._files.source(path)
        return None

    @cached_property
    def _by_stem(self) -> dict[str, Sequence[str]]:
        return dict(by_stem(self._files.paths))

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._files.paths:
            found.setdefault(paths.name(path), []).append(path)
        return found


def readable(project: Project, path: str) -> Source | None:
    with suppress(UnreadableError):
        return project.source(path)
    return None


class Losses:
    def __init__(self, earlier: EarlierCode, project: Project, pause: Callable[[], None]) -> None:
        self._earlier = earlier
        self._project = project
        self._pause = pause

    def symbols_gone_from(self, path: str, names: Collection[str]) -> list[str]:
        """Those that a file defined and no longer has, unless it has moved or defines something new in their place."""
        today = readable(self._project, path)
        if not (old := self._earlier.differing(path, today)) or (not today and self._project.exists(path)):
            return []
        gone = [name for name in names if word_in(old, name) and not (today and word_in(today, name))]
        gone = [name for name in gone if name in definitions_in(old)]
        if gone and today and today.text.strip():
            return [] if definitions_in(today).keys() - definitions_in(old).keys() else gone
        return [] if not gone or self.has_moved(old) else gone

    def has_moved(self, old: Source) -> bool:
        """Whether a new file has a name like its own, or other files have gained half of its lines."""
        files, about = self._project.files_under(self._project.root), subject(old.path)
        if any(not self._earlier.has(each) and subject(each) == about for each in files):
            return True
        lines = _telling_lines(old)
        return bool(lines) and len(lines & self._gained_lines) >= _MOVED_SHARE * len(lines)

    @cached_property
    def _gained_lines(self) -> set[str]:
        return {line for each in self._gains() for line in each}

    def _gains(self) -> Iterator[set[str]]:
        project = self._project
        for path in project.files_under(project.root):
            self._pause()
            if (may_hold_code(path) or path.endswith(".md")) and (today := readable(project, path)):
                if not self._earlier.has(path):
                    yield _telling_lines(today)
                elif old := self._earlier.differing(path, today):
                    yield _telling_lines(today) - _telling_lines(old)


def _telling_lines(source: Source) -> set[str]:
    """Without those that any file may have. In a very short file, all count."""
    lines = {line.strip() for line in source.lines} - {""}
    return {line for line in lines if len(line) >= _TELLING_LENGTH and not _PREAMBLE.match(line)} or lines
