"""Asks whether what a bundle's ticked tasks wrote is there, and asks again when the code changes."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

from specloom.git.recent_work import before_work_at_hand
from specloom.git.repository import GitError, Repository, repository_at
from specloom.history.comparing import snapshot_at
from specloom.history.evidence_search import Answer, Question, search_evidence
from specloom.history.left_behind import why_left_behind
from specloom.model import Bundle, Project
from specloom.model.evidence import Claim, Gap, Lack, UnbuiltWork
from specloom.read.ticked import file_claims, is_meant_to_be_empty, symbol_claims
from specloom.rules.unbuilt_task import unbuilt_task
from specloom.text import UnreadableError

_RECENT_COMMITS = 50
_KEPT_FILES = 16


def add_unbuilt_work(bundle: Bundle, project: Project) -> None:
    if not bundle.config.enabled.get(unbuilt_task.name, True) or bundle.is_archived:
        return
    files, symbols = file_claims(bundle), symbol_claims(bundle)
    if not files and not symbols:
        return
    project.depend_on("git")
    repository, head, bases = repository_at(project.boundary, bundle.path), None, {}
    try:
        if repository and (head := repository.commit("HEAD")):
            bases = before_work_at_hand(repository, head)
    except GitError as error:
        bundle.add_fact(UnbuiltWork((), str(error)))
        return
    # Where a task's file is absent, that is the fault, or the work has taken another shape.
    adrift = {each.task for each in files if each.is_plain and not each.file}
    fresh = [each for each in symbols if each.is_plain and each.task not in adrift]
    fresh = _ticked_of_late(fresh, repository, head, bundle, project) if repository and head else fresh
    homes = {(each.task, each.file) for each in files if each.file}
    question = Question(
        repository,
        head,
        bases,
        frozenset(path for _, path in homes),
        frozenset(each.name for each in files if not each.file),
        frozenset(each.name for each in symbols),
        {each.name: {path for task, path in homes if task is each.task} for each in fresh},
    )
    if answer := _answer(question, bundle, project):
        bundle.add_fact(UnbuiltWork(list(_gaps(answer, files, symbols, set(fresh))), answer.doubt))


def _answer(question: Question, bundle: Bundle, project: Project) -> Answer | None:
    """Which files matter is known only from an answer, so a change to one of them counts as a new attempt."""
    attempts: dict[str, tuple[int, object]] = project.remembered("evidence attempts", None, dict, 1)
    attempt, known = attempts.get(bundle.path, (0, None))

    def ask(number: int) -> Answer | None:
        asked = question._replace(attempt=number)
        return project.errand((bundle.path, "evidence"), asked, partial(search_evidence, asked))

    answer = ask(attempt)
    changes = answer.changes_in(project) if answer else None
    if not answer or answer.attempt != attempt:
        return answer
    # An errand reads the disk afresh. Where we have not heard of a change that it saw, asking again would never end.
    is_new = changes is not None and changes != known
    attempts[bundle.path] = attempt + is_new, changes
    return ask(attempt + 1) if is_new else answer


def _gaps(
    answer: Answer, files: Sequence[Claim], symbols: Sequence[Claim], fresh: set[Claim]
) -> Iterator[tuple[Claim, Gap]]:
    """A task whose file is at fault has no more said of it."""
    faulted = set()
    for claim in files:
        gap = answer.files.get(claim.file or claim.name)
        if gap and (gap.lack is not Lack.EMPTY or (claim.is_plain and not is_meant_to_be_empty(claim.task))):
            faulted.add(claim.task)
            yield claim, gap
    titles = (each for each in symbols if each.span.line == each.task.span.line)
    built = {each.task for each in titles if each.name not in answer.symbols}
    for claim in (each for each in symbols if each.task not in faulted):
        # A class or component that is listed under one that was built is often written inline there.
        is_part = claim.task in built and claim.span.line != claim.task.span.line and claim.name[0].isupper()
        if (gap := answer.symbols.get(claim.name)) and (gap.lack is Lack.REMOVED or (claim in fresh and not is_part)):
            yield claim, gap


def _ticked_of_late(
    symbols: list[Claim], repository: Repository, head: str, bundle: Bundle, project: Project
) -> list[Claim]:
    """Code drifts from the names in an old plan, and nobody goes back to mend those."""
    for document in (each for each in bundle.documents if any(claim.span.path == each.path for claim in symbols)):
        key, lines = (repository, head, document.path), document.outline.lines
        then = project.remembered("earlier ticks", key, partial(_earlier_lines, *key, project), _KEPT_FILES)
        symbols = [
            each for each in symbols if each.span.path != document.path or lines[each.task.span.line] not in then
        ]
    return [] if not symbols or why_left_behind(bundle, project) else symbols


def _earlier_lines(repository: Repository, head: str, path: str, project: Project) -> frozenset[str]:
    with suppress(GitError, UnreadableError):
        start = repository.commit(f"{head}~{_RECENT_COMMITS}")
        if start and (source := snapshot_at(repository, start, project).source(path)):
            return frozenset(source.lines)
    return frozenset()
