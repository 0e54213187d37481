"""Asks whether what a bundle's ticked tasks wrote is there, and asks again when the code changes."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from specloom.git.repository import GitError, Repository, repository_at
from specloom.history.comparing import snapshot_at
from specloom.history.evidence_search import Answer, Question, search_evidence
from specloom.history.left_behind import why_left_behind
from specloom.model import Bundle, Project
from specloom.model.evidence import Claim, Lack, UnbuiltWork
from specloom.read.ticked import may_be_empty, written_files, written_symbols
from specloom.rules.unbuilt_task import unbuilt_task
from specloom.text import UnreadableError

_RECENT_COMMITS = 50
_KEPT_FILES = 16


def add_unbuilt_work(bundle: Bundle, project: Project) -> None:
    if not bundle.config.enabled.get(unbuilt_task.name, True) or bundle.is_archived or not bundle.tasks:
        return
    files, symbols = written_files(bundle), written_symbols(bundle)
    if not files and not symbols:
        return
    project.depend_on("git")
    repository, head = repository_at(project.boundary, bundle.path), None
    with suppress(GitError):
        head = repository.commit("HEAD") if repository else None
    # Where a task's file is absent, that is the fault, or the work has taken another shape.
    adrift = {each.item for each in files if not each.exists}
    placed = [each for each in symbols if each.task not in adrift]
    question = Question(
        repository,
        head,
        frozenset(each.resolved for each in bundle.path_mentions if each.resolved and symbols)
        | (filled := frozenset(each.resolved for each in files if each.resolved and not may_be_empty(each))),
        filled,
        frozenset(each.path for each in files if not each.exists),
        frozenset(each.name for each in symbols),
        _fresh(placed, repository, head, bundle, project),
        0,
    )
    if not (answer := _answer(question, bundle, project)):
        return
    gaps = [
        (Claim(each.item, each.span, each.written), gap)
        for each in files
        if each.item and (gap := answer.files.get(each.resolved or each.path))
    ]
    faulted = {claim.task for claim, _ in gaps}
    for each in symbols:
        gap = None if each.task in faulted else answer.symbols.get(each.name)
        if gap and (gap.lack is Lack.REMOVED or each.task not in adrift):
            gaps.append((each, gap))
    bundle.add_fact(UnbuiltWork(gaps, answer.doubt))


def _answer(question: Question, bundle: Bundle, project: Project) -> Answer | None:
    """Which files matter is known only from an answer, so a change to one of them counts as a new attempt."""
    attempts: Counter[str] = project.remembered("evidence attempts", None, Counter, 1)

    def ask() -> Answer | None:
        asked = question._replace(attempt=attempts[bundle.path])
        return project.errand((bundle.path, "evidence"), asked, partial(search_evidence, asked))

    answer = ask()
    if answer and answer.is_outdated(project) and answer.attempt == attempts[bundle.path]:
        attempts[bundle.path] += 1
        return ask()
    return answer


def _fresh(
    symbols: Sequence[Claim], repository: Repository | None, head: str | None, bundle: Bundle, project: Project
) -> frozenset[str]:
    """Code drifts from the names in an old plan, and nobody goes back to mend those."""
    if symbols and repository and head:
        lines = {each.path: each.outline.lines for each in bundle.documents}
        with suppress(GitError, UnreadableError):
            then = {
                path: project.remembered("earlier ticks", key, partial(_earlier_lines, *key, project), _KEPT_FILES)
                for path in {each.span.path for each in symbols}
                for key in [(repository, head, path)]
            }
            symbols = [
                each for each in symbols if lines[each.span.path][each.task.span.line] not in then[each.span.path]
            ]
    return frozenset(each.name for each in symbols) if symbols and not why_left_behind(bundle, project) else frozenset()


def _earlier_lines(repository: Repository, head: str, path: str, project: Project) -> frozenset[str]:
    start = repository.commit(f"{head}~{_RECENT_COMMITS}")
    source = snapshot_at(repository, start, project).source(path) if start else None
    return frozenset(source.lines if source else ())
