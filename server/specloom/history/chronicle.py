"""Reads a bundle's committed editions into a ledger. It is dear, so a server does it between keystrokes."""

import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from specloom.git.repository import GitError, Repository
from specloom.git.versions import Texts, Version, commits_by_file, files_changed_by, versions
from specloom.history.editions import Edition, Present
from specloom.history.ledger import Ledger, Step
from specloom.history.past_project import Reread, as_of
from specloom.history.reviewed import Reviews
from specloom.markdown import Outline
from specloom.model import Project
from specloom.model.saved import SAVED
from specloom.text import UnreadableError, paths

MOST_CHANGES = 40  # Of the documents that others cite. Each costs up to two readings of the bundle.


class Question(NamedTuple):
    repository: Repository
    head: str
    base: str | None  # Where to start, if not at the beginning.
    documents: tuple[str, ...]
    watched: tuple[str, ...]  # Those that define what can go stale.
    reviews: Reviews
    cut: frozenset[str]  # Where a shallow clone ends.


class Chronicle(NamedTuple):
    ledger: Ledger | None = None  # None where the watched documents were written once and never changed.
    versions: tuple[Version, ...] = ()  # One for each step of the ledger.
    gap: str = ""  # What could not be seen.
    basis: object = None  # All that it was read from, so that a commit to other files does not have it read again.

    def __bool__(self) -> bool:
        """Whether it tells a check anything."""
        return bool(self.ledger or self.gap)


def read_chronicle(
    question: Question, read: Reread, project: Project, before: Chronicle | None, pause: Callable[[], None]
) -> Chronicle:
    try:
        return _read(question, read, project, before, pause)
    except GitError as error:
        return Chronicle(gap=str(error))


def _read(
    question: Question, read: Reread, project: Project, before: Chronicle | None, pause: Callable[[], None]
) -> Chronicle:
    repository, head, base, documents, watched, reviews, cut = question
    around = paths.parent(os.path.commonpath([paths.parent(each) for each in documents]).replace(os.sep, "/"))
    by_file = commits_by_file(repository, head, max(around, repository.top, key=len), cut)
    commits = {path: by_file.get(path, []) for path in documents}
    is_cut = not base and not cut.isdisjoint(each for found in commits.values() for each in found)
    gap = "the git clone is shallow, so changes before its first commit were not seen" if is_cut else ""
    if not base and len({each for found in commits.values() for each in found}) < 2:
        return Chronicle(gap=gap)
    line = versions(repository, head, documents, base)
    basis = question._replace(head=""), line, project.config
    if before is not None and before.basis == basis:
        return before
    changes = [n for n in range(1, len(line)) if any(_differs(line[n - 1], line[n], each) for each in watched)]
    # Writing a document for the first time changes nothing that was cited, unless it replaces another.
    changes = [n for n in changes if base or _may_reword(line[n - 1], line[n], watched)]
    if len(changes) > MOST_CHANGES:
        gap = f"only the last {MOST_CHANGES} changes to its requirements and design were read"
    if not changes and not base:
        return Chronicle(gap=gap, basis=basis)
    wanted = {each for n in changes[-MOST_CHANGES:] for each in (n - 1, n)} | {len(line) - 1} | ({0} if base else set())
    touched = files_changed_by(repository, [line[n].commit for n in changes[-MOST_CHANGES:]])
    ledger, used = Ledger(), []
    for version, edition in _editions([line[each] for each in sorted(wanted)], question, read, project):
        has_code = any(map(_is_product, touched.get(version.commit, ())))
        ledger = ledger.advanced(edition, Step(version.commit, version.day, has_code), reviews)
        used.append(version)
        pause()
    if ledger.is_uneventful and not base:  # A keystroke then has nothing to hold the bundle against.
        return Chronicle(gap=gap, basis=basis)
    return Chronicle(ledger, tuple(used), gap, basis)


def _is_product(path: str) -> bool:
    """No document, contract or record of ours, and no tool's dotfile."""
    is_of_specs = path.lower().endswith(".md") or "/contracts/" in path or f"/{SAVED}" in path
    return not is_of_specs and not paths.name(path).startswith(".")


def _differs(before: Version, after: Version, path: str) -> bool:
    return before.blobs.get(path) != after.blobs.get(path)


def _may_reword(before: Version, after: Version, watched: Sequence[str]) -> bool:
    return any(_differs(before, after, each) and (each in before.blobs or _is_numbered(each)) for each in watched)


def _is_numbered(path: str) -> bool:
    """`prd.v2.md` takes the place of `prd.md`."""
    return path.removesuffix(".md")[-1].isdigit()


def _editions(
    wanted: Sequence[Version], question: Question, read: Reread, project: Project
) -> Iterator[tuple[Version, Edition]]:
    """One that cannot be read is passed over, or all its items would seem to have been removed."""
    outlines: dict[str, Outline] = {}
    for version, texts in zip(wanted, Texts.of_each(question.repository, wanted), strict=True):
        try:
            bundle = read(as_of(project, texts, frozenset(question.documents), outlines))
        except UnreadableError:
            continue
        outlines = {each.path: each.outline for each in bundle.documents}
        if not bundle.unreadable:
            yield version, Present(bundle).edition
