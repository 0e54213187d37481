"""Looks in the code and in git for the files and symbols that ticked tasks wrote. It is an errand."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from specloom.code.names import Glimpse, Likeness, Sought, definitions_in, has_no_code, name_words, squeezed, word_in
from specloom.code.whereabouts import is_own_code, may_be_empty, nearest_first
from specloom.git.recent_work import is_sparse, last_change, removed_lines
from specloom.git.repository import GitError, Repository
from specloom.git.versions import shallow_ends
from specloom.history.lost_code import EarlierCode, readable
from specloom.model import Project
from specloom.model.evidence import Gap, Lack
from specloom.read.task_symbols import is_undone_in
from specloom.text import Source, paths

_MOST_WATCHED = 300  # Each keystroke in the bundle asks about them all.
# With this many symbols or files and hardly one written, the specs are kept apart from the code.
_MANY = 6
_FEW_FOUND = 0.2
_ELSEWHERE = "the code that the tasks name is not all in this workspace"


class Question(NamedTuple):
    repository: Repository | None
    head: str | None
    bases: Mapping[str, bool]  # The commits before the work at hand, and whether what followed is yet to be merged.
    present: frozenset[str]  # The files that tasks name and that are there.
    absent: frozenset[str]  # The others, as tasks write them.
    symbols: frozenset[str]
    fresh: Mapping[str, Collection[str]]  # The symbols to seek everywhere, each with the files of its task.
    attempt: int = 0  # It counts up when the code has changed under the answer.


@dataclass
class Answer:
    attempt: int
    files: dict[str, Gap] = field(default_factory=dict)  # By the path in the question.
    symbols: dict[str, Gap] = field(default_factory=dict)
    doubt: str = ""
    watched: dict[tuple[str, Sought], Glimpse | None] = field(default_factory=dict)
    file_count: int | None = None  # Where a new file could change the answer.

    def changes_in(self, project: Project) -> object:
        """How the files look now, or None if as they did. Asking has the bundle checked again when they change."""
        seen = {key: project.derived(*key) for key in self.watched}
        count = None if self.file_count is None else len(project.files_under(project.root))
        return None if (seen, count) == (self.watched, self.file_count) else (seen, count)


def search_evidence(question: Question, project: Project, _last: Answer | None, pause: Callable[[], None]) -> Answer:
    return _Search(question, project, pause).answer()


class _Search:
    def __init__(self, question: Question, project: Project, pause: Callable[[], None]) -> None:
        self._question = question
        self._project = project
        self._pause = pause
        self._answer = Answer(question.attempt)
        self._homes = set(question.present)  # Where the symbols are likely to be, or to have been.
        self._has_lost = False

    def answer(self) -> Answer:
        question, answer, project = self._question, self._answer, self._project
        try:
            named = (
                path for earlier, _ in self._past for name in question.symbols for path in earlier.named_after(name)
            )
            self._homes.update(named)
            seen = self._watch(sorted(self._homes), question.symbols)
            answer.files |= self._empty_files(seen)
            answer.files |= self._deleted_files()
            answer.symbols |= self._removed_symbols()
            self._drop_planned_removals()
            unseen = set(question.fresh).difference(answer.symbols, *(each.counts for each in seen.values()))
            answer.symbols |= dict.fromkeys(self._unwritten(sorted(unseen)), Gap(Lack.UNWRITTEN))
        except GitError as error:
            answer.doubt = f"what a task wrote may have been moved or deleted since, and {error}"
        if answer.files or answer.symbols or answer.doubt or self._has_lost:
            answer.file_count = len(project.files_under(project.root))
        if answer.symbols:
            own = [path for path in self._nearest(answer.symbols) if is_own_code(path, project.root)]
            self._watch(own[:_MOST_WATCHED], answer.symbols)
        return answer

    @cached_property
    def _past(self) -> Sequence[tuple[EarlierCode, bool]]:
        if not (repository := self._question.repository) or not self._is_whole:
            return []
        bases = self._question.bases.items()
        return [
            (EarlierCode(repository, commit, self._project, self._pause), is_pending) for commit, is_pending in bases
        ]

    @cached_property
    def _is_whole(self) -> bool:
        """A sparse checkout, or one with a submodule that was not fetched, lacks code that the project has."""
        if not (repository := self._question.repository):
            return True
        modules = re.findall(r"(?m)^[ \t]*path *= *(\S+)", self._project.text(f"{repository.top}/.gitmodules") or "")
        is_fetched = all(self._project.children(paths.join(repository.top, each)) for each in modules)
        return is_fetched and not is_sparse(repository)

    @cached_property
    def _has_only_empty_code(self) -> bool:
        """As in a copy of a project's documents, with the names of its other files."""
        project, nothing = self._project, Sought(frozenset())
        own = [each for each in project.files_under(project.root) if is_own_code(each, project.root)]
        glimpses = (project.derived(each, nothing) for each in own)
        return len(own) >= _MANY and all(each and each.is_empty for each in glimpses)

    def _watch(self, files: Collection[str], names: Collection[str]) -> dict[str, Glimpse]:
        sought, seen = Sought(frozenset(names)), {}
        for path in files:
            self._pause()
            if glimpse := self._answer.watched.setdefault((path, sought), self._project.derived(path, sought)):
                seen[path] = glimpse
        return seen

    def _empty_files(self, seen: Mapping[str, Glimpse]) -> Iterator[tuple[str, Gap]]:
        for path in sorted(self._question.present & seen.keys()):
            if not seen[path].is_empty or may_be_empty(path):
                continue
            if any(earlier.source(path) for earlier, _ in self._past):
                yield from ((path, gap) for gap in self._loss(path, Lack.EMPTIED))
            elif self._has_only_empty_code:
                self._answer.doubt = _ELSEWHERE
            elif not self._was_cleared_out(path):
                yield path, Gap(Lack.EMPTY, path)

    def _was_cleared_out(self, path: str) -> bool:
        """Whether it had code once, which has moved or has left a comment in its place."""
        repository, head = self._question.repository, self._question.head
        emptied = last_change(repository, head, path) if repository and head else None
        if not repository or not emptied or not (parent := repository.commit(f"{emptied}~1")):
            return False
        earlier = EarlierCode(repository, parent, self._project, self._pause)
        old = earlier.source(path)
        return old is not None and (bool((self._project.text(path) or "").strip()) or earlier.has_moved(old))

    def _deleted_files(self) -> Iterator[tuple[str, Gap]]:
        for written in sorted(self._question.absent):
            tail = re.sub(r"^(?:\.{0,2}/)+", "", written)
            if path := min((path for each, _ in self._past for path in each.ending_in(tail)), key=len, default=None):
                self._homes.add(path)
                yield from ((written, gap) for gap in self._loss(path, Lack.DELETED))

    def _loss(self, path: str, lack: Lack) -> list[Gap]:
        """One, or none where the text has moved."""
        for earlier, is_pending in self._past:
            if old := earlier.source(path):
                self._has_lost = True
                return [] if earlier.has_moved(old) else [Gap(lack, path, is_pending)]
        return []

    def _removed_symbols(self) -> dict[str, Gap]:
        gone = {
            name: Gap(Lack.REMOVED, path, is_pending)
            for earlier, is_pending in (reversed(self._past) if self._question.symbols else ())
            for path in sorted(self._homes)
            for name in earlier.symbols_gone_from(path, self._question.symbols)
        }
        for source in self._code(gone):
            for name in [each for each in gone if word_in(source, each) and each in definitions_in(source)]:
                self._watch([source.path], [name])
                del gone[name]
            if not gone:
                break
        return gone

    def _drop_planned_removals(self) -> None:
        """A later feature may have a task to delete what this one built."""
        project, both = self._project, (self._answer.files, self._answer.symbols)
        lost = [(gaps, key) for gaps in both for key, gap in gaps.items() if gap.lack is not Lack.EMPTY]
        for path in (each for each in (project.files_under(project.root) if lost else ()) if each.endswith(".md")):
            self._pause()
            text = project.text(path) or ""
            for gaps, key in lost:
                if key in gaps and any(is_undone_in(text, paths.name(each)) for each in (key, gaps[key].file)):
                    del gaps[key]

    def _unwritten(self, names: Sequence[str]) -> list[str]:
        fresh, root, has_code = self._question.fresh, self._project.root, False
        left = {name: Likeness(name, fresh[name]) for name in names}
        for source in self._code(names):
            has_code = has_code or (is_own_code(source.path, root) and not has_no_code(source))
            text = squeezed(source.text)
            for name in [name for name, likeness in left.items() if likeness.is_in(source, text)]:
                self._watch([source.path], [name])
                del left[name]
            if not left:
                break
        is_apart = len(fresh) >= _MANY and len(fresh) - len(left) < _FEW_FOUND * len(fresh)
        if left and (is_apart or not has_code or not self._is_whole):
            self._answer.doubt = _ELSEWHERE
            return []
        return self._never_committed(left) if left else []

    def _never_committed(self, names: Collection[str]) -> list[str]:
        """One that a commit had was built, and has been renamed or given up since."""
        repository, head = self._question.repository, self._question.head
        if not repository or not head:
            return list(names)
        if shallow_ends(repository):
            raise GitError("the git clone is shallow")
        had = squeezed(removed_lines(repository, head, "|".join("[-_]?".join(name_words(name)) for name in names)))
        return [name for name in names if squeezed(name) not in had]

    def _nearest(self, names: Collection[str]) -> list[str]:
        """Of the whole repository, since one package may build what another's spec asks for."""
        repository, project = self._question.repository, self._project
        return nearest_first(project.files_under(repository.top if repository else project.root), self._homes, names)

    def _code(self, names: Collection[str]) -> Iterator[Source]:
        for path in self._nearest(names) if names else ():
            self._pause()
            if source := readable(self._project, path):
                yield source
