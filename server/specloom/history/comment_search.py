"""Finds the lines of code that cite some IDs, when each was written, and whether it speaks of this feature."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import NamedTuple

from specloom.code.citing_files import citing_files
from specloom.code.facts import SourceFile
from specloom.code.requirement_ids import Key, Mention, hints, mentions
from specloom.git.repository import GitError, Repository, repository_at
from specloom.git.versions import Blobs, Version, blobs_at, files_changed_by, written_in
from specloom.model import Project
from specloom.text import paths, regex

_MOST_FILES = 200  # Each takes a git process.
_IS_SPEC = regex(r"\b(?:MUST|SHALL|shall)\b|[A-Z]{2}-\d|Requirements?\W{1,4}\d")


class Search(NamedTuple):
    bundle: str
    keys: frozenset[Key]
    head: str | None
    versions: tuple[Version, ...]  # One for each committed step of the ledger.
    defining: tuple[str, ...]
    named: frozenset[str]  # The files that the bundle's tasks name.


class Sighted(NamedTuple):
    step: int | None  # The edition that stood when the line was written, where that is known.
    is_ours: bool  # The file names the feature, or no feature beside it has the ID.
    is_likely: bool  # It was written along with this feature, or only this feature's tasks name the file.


Found = Mapping[str, Mapping[tuple[Key, str], Sighted]]  # By path, and then by ID and line.


def search_comments(search: Search, project: Project, _before: Found | None, pause: Callable[[], None]) -> Found:
    found, seeker = {}, _Seeker(search, project)
    for path, file in citing_files(project, search.keys, project.files_under(project.root), pause):
        if sighted := dict(seeker.sighted(path, file)):
            found[path] = sighted
        if len(found) == _MOST_FILES:
            break
    return found


@lru_cache(maxsize=_MOST_FILES)  # Renumbering a list by hand asks again at each number.
def _blamed(repository: Repository, head: str, path: str) -> Mapping[str, str]:
    return {line: commit for line, commit in written_in(repository, head, path).items() if hints(line)}


@lru_cache(maxsize=_MOST_FILES)
def _made_by(repository: Repository, commit: str, defining: tuple[str, ...]) -> tuple[Blobs, list[str]]:
    """The requirements as a commit left them, and the Markdown files that it changed."""
    changed = files_changed_by(repository, [commit]).get(commit, [])
    return blobs_at(repository, [commit], defining)[commit], [each for each in changed if each.lower().endswith(".md")]


class _Seeker:
    def __init__(self, search: Search, project: Project) -> None:
        self._search = search
        self._project = project
        self._name = paths.name(search.bundle)

    def sighted(self, path: str, file: SourceFile) -> Iterator[tuple[tuple[Key, str], Sighted]]:
        comments = "\n".join(each.text for each in file.comments)
        cited = [each for each in mentions(file) if each.key in self._search.keys]
        named = {each: self._features_in(each.line) or self._features_in(comments) for each in cited}
        cited = [each for each in cited if not named[each] or self._name in named[each]]
        origins = self._origins(path, cited) if cited else {}
        for mention in cited:
            step, is_with_ours = origins.get(mention.place.line, (None, False))
            rivals = self._rivals(mention.key)
            is_named_here = path in self._search.named and not any(paths.name(path) in each for each in rivals)
            is_ours = named[mention] == {self._name} or not rivals
            yield (mention.key, mention.line), Sighted(step, is_ours, is_with_ours or is_named_here)

    def _origins(self, path: str, cited: list[Mention]) -> dict[int, tuple[int | None, bool]]:
        """For each line: its step, and whether its commit changed this feature's documents and no other's."""
        search, source = self._search, self._project.source(path)
        repository = repository_at(self._project.boundary, path) if search.head else None
        with suppress(GitError):
            if repository and source and search.head and paths.is_within(search.bundle, repository.top):
                blamed = _blamed(repository, search.head, path)
                lines = {each.place.line: source.lines[each.place.line].strip() for each in cited}
                commits = {number: blamed[text] for number, text in lines.items() if text in blamed}
                made = {each: _made_by(repository, each, search.defining) for each in set(commits.values())}
                return {
                    number: (self._step(made[commit][0]), self._features_of(made[commit][1]) == {self._name})
                    for number, commit in commits.items()
                }
        return {}

    def _step(self, blobs: Mapping[str, str]) -> int | None:
        defining = self._search.defining
        alike = (
            step
            for step, version in enumerate(self._search.versions)
            if blobs and all(version.blobs.get(each) == blobs.get(each) for each in defining)
        )
        return max(alike, default=None)

    def _features_of(self, files: list[str]) -> set[str]:
        around = paths.parent(self._search.bundle) + "/"
        return {each.removeprefix(around).partition("/")[0] for each in files if each.startswith(around)}

    def _features_in(self, text: str) -> set[str]:
        """By folder name or number. A name that is a plain word must stand in a path."""
        numbers = {each.lstrip("0") for each in re.findall(r"(?i)\b(?:spec|feature)[ #:-]{0,2}(\d{2,4})\b", text)}

        def is_named(name: str) -> bool:
            shape = rf"(?:specs/|Feature: ){re.escape(name)}\b" if name.isalpha() else rf"\b{re.escape(name)}(?![\w-])"
            return name.partition("-")[0].lstrip("0") in numbers or (name in text and bool(re.search(shape, text)))

        return set(filter(is_named, (self._name, *self._others)))

    def _rivals(self, key: Key) -> list[str]:
        """The features beside this one that may have the ID too. Any of them may have a criterion 2.3."""
        letters, number = key
        written = re.compile(rf"{re.escape(letters)}[-_ ]?0*{re.escape(number)}(?!\d)")
        return [text for text in self._others.values() if not letters or written.search(text)]

    @cached_property
    def _others(self) -> dict[str, str]:
        """The text of each feature beside this one."""
        project, around = self._project, paths.parent(self._search.bundle)
        texts = {}
        for name in (each for each in project.children(around) if each != self._name):
            place = f"{around}/{name}"
            files = project.files_under(place) if project.is_dir(place) else [place]
            own = (each for each in files if each.lower().endswith(".md") and each not in self._search.defining)
            if _IS_SPEC.search(text := "\n".join(project.text(each) or "" for each in own)):
                texts[name] = text
        return texts
