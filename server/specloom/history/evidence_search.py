"""Looks in the code and in git for the files and symbols that ticked tasks wrote. It is an errand."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from specloom.code.names import Glimpse, Likeness, Sought, definitions_in, name_words, squeezed, word_in
from specloom.code.whereabouts import is_own_code, may_hold_code, nearest_code
from specloom.git.recent_work import before_work_at_hand, is_sparse, last_change, removed_lines
from specloom.git.repository import GitError, Repository
from specloom.git.versions import shallow_ends
from specloom.history.lost_code import EarlierCode, Losses, readable
from specloom.model import Project
from specloom.model.evidence import Gap, Lack
from specloom.read.task_symbols import is_undone_on
from specloom.text import Source, paths

_MOST_WATCHED = 300  # Each keystroke in the bundle asks about them all.
# With this many symbols named and hardly one found, the specs are kept apart from the code.
_MANY_SYMBOLS = 6
_FEW_FOUND = 0.2


class Question(NamedTuple):
    repository: Repository | None
    head: str | None
    homes: frozenset[str]  # The files that tasks name and that are there.
    filled: frozenset[str]  # Those of them that must not be empty.
    absent: frozenset[str]  # Paths as tasks write them.
    symbols: frozenset[str]
    fresh: frozenset[str]  # The symbols of tasks that were ticked of late. Only these are sought everywhere.
    attempt: int  # It counts up when the code has changed under the answer.


@dataclass
class Answer:
    attempt: int
    files: dict[str, Gap] = field(default_factory=dict)  # By the path in the question.
    symbols: dict[str, Gap] = field(default_factory=dict)
    doubt: str = ""
    watched: dict[tuple[str, Sought], Glimpse | None] = field(default_factory=dict)
    file_count: int | None = None  # Where a new file could close a gap.

    def is_outdated(self, project: Project) -> bool:
        """Asking also has the bundle checked again when one of those files changes."""
        seen = {key: project.derived(*key) for key in self.watched}
        count = None if self.file_count is None else len(project.files_under(project.root))
        return seen != self.watched or count != self.file_count


def search_evidence(question: Question, project: Project, _last: Answer | None, pause: Callable[[], None]) -> Answer:
    return _Search(question, project, pause).answer()


class _Search:
    def __init__(self, question: Question, project: Project, pause: Callable[[], None]) -> None:
        self._question = question
        self._project = project
        self._pause = pause
        self._answer = Answer(question.attempt)
        self._homes = set(question.homes)
        self._past: list[tuple[EarlierCode, Losses]] = []

    def answer(self) -> Answer:
        answer = self._answer
        try:
            self._open_past()
            seen = self._watch(sorted(self._homes), self._question.symbols)
            answer.files |= self._empty_files(seen)
            answer.files |= self._deleted_files()
            answer.symbols |= self._removed_symbols()
            unseen = self._question.fresh.difference(answer.symbols, *(each.counts for each in seen.values()))
            answer.symbols |= dict.fromkeys(self._unwritten(unseen), Gap(Lack.UNWRITTEN))
        except GitError as error:
            answer.doubt = f"what is missing may have been moved, and {error}"
        if answer.files or answer.symbols:
            self._drop_planned_removals()
            answer.file_count = len(self._project.files_under(self._project.root))
        if answer.symbols:
            words = {word for name in answer.symbols for word in name_words(name)}
            self._watch(nearest_code(self._project, self._homes, words)[:_MOST_WATCHED], answer.symbols)
        return answer

    def _open_past(self) -> None:
        repository, head = self._question[:2]
        for commit in before_work_at_hand(repository, head) if repository and head else ():
            assert repository
            earlier = EarlierCode.at(repository, commit, self._project)
            self._past.append((earlier, Losses(earlier, self._project, self._pause)))
            named = (path for name in self._question.symbols for path in earlier.named_after(name))
            self._homes.update(path for path in named if is_own_code(path, self._project.root) and self._is_ours(path))

    def _is_ours(self, path: str) -> bool:
        return paths.is_within(path, self._project.root)

    def _watch(self, files: Collection[str], names: Collection[str]) -> dict[str, Glimpse]:
        sought, seen = Sought(frozenset(names)), {}
        for path in files:
            self._pause()
            if glimpse := self._answer.watched.setdefault((path, sought), self._project.derived(path, sought)):
                seen[path] = glimpse
        return seen

    def _empty_files(self, seen: Mapping[str, Glimpse]) -> Iterator[tuple[str, Gap]]:
        repository, head = self._question[:2]
        for path in sorted(each for each in self._question.filled if each in seen and seen[each].is_empty):
            if lost := self._lost(path):
                yield from [(path, Gap(Lack.EMPTIED, path))] * (not lost[1].has_moved(lost[0]))
                continue
            emptied = last_change(repository, head, path) if repository and head else None
            if repository and emptied and (parent := repository.commit(f"{emptied}~1")):
                earlier = EarlierCode.at(repository, parent, self._project)
                old = earlier.differing(path, None)
                if old and old.text.strip() and Losses(earlier, self._project, self._pause).has_moved(old):
                    continue
            yield path, Gap(Lack.EMPTY, path)

    def _lost(self, path: str) -> tuple[Source, Losses] | None:
        """The text that a file had before the work at hand."""
        had = ((earlier.differing(path, None), losses) for earlier, losses in self._past)
        return next(((old, losses) for old, losses in had if old and old.text.strip()), None)

    def _deleted_files(self) -> Iterator[tuple[str, Gap]]:
        for written in sorted(self._question.absent) if self._is_whole else ():
            tail = re.sub(r"^(?:\.{0,2}/)+", "", written)
            held = (path for earlier, _ in self._past for path in earlier.ending_in(tail) if self._is_ours(path))
            if (path := min(held, key=len, default=None)) and (lost := self._lost(path)):
                self._homes.add(path)
                if not lost[1].has_moved(lost[0]):
                    yield written, Gap(Lack.DELETED, path)

    def _removed_symbols(self) -> dict[str, Gap]:
        gone = {
            name: Gap(Lack.REMOVED, path)
            for _, losses in (self._past if self._is_whole and self._question.symbols else ())
            for path in sorted(self._homes)
            for name in losses.symbols_gone_from(path, self._question.symbols)
        }
        for source in self._code() if gone else ():
            for name in [each for each in gone if word_in(source, each) and each in definitions_in(source)]:
                self._watch([source.path], [name])
                del gone[name]
        return gone

    def _unwritten(self, names: Collection[str]) -> list[str]:
        if not names:
            return []
        left, has_code = {name: Likeness(name) for name in sorted(names)}, False
        for source in self._code():
            has_code = has_code or is_own_code(source.path, self._project.root)
            text = squeezed(f"{paths.name(source.path)} {source.text}")
            for name in [name for name, likeness in left.items() if likeness.is_in(source, text)]:
                self._watch([source.path], [name])
                del left[name]
            if not left:
                return []
        fresh = len(self._question.fresh)
        if not has_code or (fresh >= _MANY_SYMBOLS and fresh - len(left) < _FEW_FOUND * fresh) or not self._is_whole:
            self._answer.doubt = "the code that the tasks name is not all in this workspace"
            self._answer.file_count = len(self._project.files_under(self._project.root))
            return []
        return self._never_committed(left)

    def _never_committed(self, names: Collection[str]) -> list[str]:
        """One that a commit had was built, and has been renamed or given up since."""
        repository, head = self._question[:2]
        if not repository or not head:
            return list(names)
        if shallow_ends(repository):
            raise GitError("the git clone is shallow")
        removed = removed_lines(repository, head, "|".join("[-_]?".join(name_words(name)) for name in names))
        renamed = (each.differing(path, None) for each, _ in self._past for path in sorted(self._homes))
        had = squeezed("\n".join([removed, *(each.text for each in renamed if each)]))
        return [name for name in names if squeezed(name) not in had]

    def _drop_planned_removals(self) -> None:
        """A later feature may have a task to delete what this one built."""
        answer, project = self._answer, self._project
        lost = [
            (gaps, key, paths.name(key).partition(".")[0])
            for gaps in (answer.files, answer.symbols)
            for key, gap in gaps.items()
            if gap.lack in (Lack.DELETED, Lack.REMOVED)
        ]
        for path in (each for each in project.files_under(project.root) if lost and each.endswith(".md")):
            self._pause()
            text = project.text(path) or ""
            for gaps, key, name in lost:
                if key in gaps and (is_undone_on(text, name) or is_undone_on(text, paths.name(gaps[key].file))):
                    del gaps[key]

    @cached_property
    def _is_whole(self) -> bool:
        """A sparse checkout, or one with a submodule that was not fetched, lacks code that the project has."""
        repository, project = self._question.repository, self._project
        modules = re.findall(r"(?m)^\s*path\s*=\s*(\S+)", project.text(f"{project.boundary}/.gitmodules") or "")
        is_fetched = all(project.children(paths.join(project.boundary, each)) for each in modules)
        return is_fetched and not (repository and is_sparse(repository))

    def _code(self) -> Iterator[Source]:
        """Of the whole repository, since one package may build what another's spec asks for."""
        repository, project = self._question.repository, self._project
        for path in filter(may_hold_code, project.files_under(repository.top if repository else project.root)):
            self._pause()
            if source := readable(project, path):
                yield source
