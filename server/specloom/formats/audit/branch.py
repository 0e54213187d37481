"""The source files that the branch changed and no micro spec lists."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from specloom.code.classify import Role, role_of
from specloom.code.languages import language_of
from specloom.code.read import parse
from specloom.formats.audit.facts import Action, Audit, Branch, Change, Operation
from specloom.formats.audit.layout import MICRO_SPECS, micro_spec_files
from specloom.formats.audit.operations import read_operations, resolve
from specloom.git.branch import changed_files, merge_base
from specloom.git.repository import GitError, Repository, repository_at
from specloom.model import Project, State
from specloom.text import UnreadableError, paths

_ACTIONS = {b"A": Action.CREATE, b"D": Action.DELETE}
_ON_REQUEST = "only `specloom audit` looks at uncommitted changes"


def read_branch(audit: Audit, project: Project) -> Branch:
    """Outside the gate only commits are compared, as their answer can be kept until one is made."""
    project.depend_on("git")
    repository = repository_at(project.boundary, audit.folder)
    if repository is None:
        return Branch(gap="the project is not in a git repository")
    try:
        if not (base := merge_base(repository)):
            return Branch(gap="git has no default branch to compare with")
        committed = _committed(repository, base, repository.commit("HEAD") or base)
        if isinstance(committed, str):
            return Branch(base, gap=committed)
        if project.options.gate != "audit":
            changes = [each for each in committed if project.exists(each.path)] if _is_ours(committed, audit) else []
            return Branch(base, _unlisted(changes, audit, project), _ON_REQUEST)
        actions = dict(committed)
        changes = [
            Change(path, actions.get(path, Action.MODIFY) if project.exists(path) else Action.DELETE)
            for path in changed_files(repository, base)
        ]
        gap = "" if committed else "no commit is ahead of the default branch, so only uncommitted changes were compared"
    except GitError as error:
        return Branch(gap=str(error))
    return Branch(base, _unlisted(changes, audit, project), gap)


@lru_cache(maxsize=16)
def _committed(repository: Repository, base: str, head: str) -> Sequence[Change] | str:
    """A failure is kept too, as its reason, so that it costs no process on a keystroke."""
    try:
        parts = repository.run("diff-tree", "-r", "--name-status", "--no-renames", "-z", base, head).split(b"\0")
    except GitError as error:
        return str(error)
    return [
        Change(f"{repository.top}/{os.fsdecode(name)}", _ACTIONS.get(letter, Action.MODIFY))
        for letter, name in zip(parts[::2], parts[1::2], strict=False)
    ]


def _is_ours(changes: Sequence[Change], audit: Audit) -> bool:
    """Whether the branch finished a part of this feature. Other work owes its tables nothing."""
    touched = {change.path for change in changes}
    groups = {spec.group for spec in audit.specs if spec.path in touched and spec.item.state is not State.PENDING}
    return bool(groups) and groups.issubset(audit.built_groups)


def _unlisted(changes: Sequence[Change], audit: Audit, project: Project) -> list[Change]:
    own = [operation for spec in audit.specs for operation in spec.paths]
    left = [each for each in changes if not _is_listed(each, own) and _is_source(each.path, project)]
    others = list(_operations_of_siblings(audit, project)) if left else []
    return [change for change in left if not _is_listed(change, others)]


def _is_listed(change: Change, operations: Sequence[Operation]) -> bool:
    return any(operation.covers(change.path) for operation in operations)


def _is_source(path: str, project: Project) -> bool:
    if not paths.is_within(path, project.root) or not language_of(path):
        return False
    if role_of(paths.relative(path, project.root)) is not Role.PRODUCT or project.matches(project.config.exclude, path):
        return False
    file = project.derived(path, parse)
    # An empty `__init__.py` builds nothing.
    return file is None or (not file.generated and bool((project.text(path) or "").strip()))


def _operations_of_siblings(audit: Audit, project: Project) -> Iterator[Operation]:
    above = paths.parent(audit.folder)
    for folder in (paths.join(above, name) for name in project.children(above)):
        is_feature = folder != audit.folder and project.is_dir(f"{folder}/{MICRO_SPECS}")
        for path in micro_spec_files(folder, project) if is_feature else ():
            with suppress(UnreadableError):
                if outline := project.outline(path):
                    yield from (resolve(each, project) for each in outline.derive(read_operations))
