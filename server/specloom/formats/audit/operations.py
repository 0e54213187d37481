"""File Operations tables: what the tree has of each path, and what the branch changed that none lists."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from specloom.code.classify import Role, role_of
from specloom.code.languages import language_of
from specloom.code.read import parse
from specloom.formats.audit.facts import Action, Audit, Branch, Change, Operation
from specloom.formats.audit.layout import MICRO_SPECS, micro_spec_files
from specloom.git.branch import changed_files, merge_base
from specloom.git.repository import GitError, Repository, repository_at
from specloom.markdown import Field, Outline, Titles, bare_cells, rows_under
from specloom.model import Intent, Project, State
from specloom.read import words
from specloom.text import Span, UnreadableError, paths, regex

_TITLE = regex(r"file operations?|expected outputs?", re.IGNORECASE)
# A description is not read, but "File purpose" must not be taken for the path.
_COLUMNS = Titles(
    {"action": r"^(?:action|operation)", "description": r"descri|purpose|notes?", "path": r"\b(?:path|file)s?\b"}
)
_ACTIONS = {
    Intent.CREATE: rf"creat|{words.CREATES}",
    Intent.MODIFY: rf"modif|updat|chang|exten|replac|rewrit|{words.CHANGES}",
    Intent.REMOVE: r"delet|remov",
}
_MOVE = regex(r"\W*(?:mov|renam)", re.IGNORECASE)
_LINK_TEXT = regex(r"\[([^\[\]]+)\]\([^()]*\)")
_BARE = regex(r"<br ?/?>|->|(?<!\S)\([^()]*\)(?!\S)|((?:(?!<br|->)[^\s,;→])+)")
_NOTHING = regex(rf"\W*+(?:{words.NOTHING})?\W*+", re.IGNORECASE)
_STAND_IN = regex(r"[<>{}…]|(?:^|/)\.\.\.(?:/|$)|\bTBD\b|\bN{3,}|X{3,}|YYYY")
_NAMESAKES = 5
_GIT_STATUSES = {b"A": Action.CREATE, b"D": Action.DELETE}
_ON_REQUEST = "only `specloom audit` looks at uncommitted changes"


def read_operations(outline: Outline) -> list[Operation]:
    found = []
    for row in (bare_cells(outline, each) for each in rows_under(outline, _TITLE, _COLUMNS)):
        if "action" not in row or "path" not in row or _NOTHING.fullmatch(row["path"].value):
            continue
        cell, written = row["action"], list(_paths(outline, row["path"]))
        actions = [_intent(cell.value)] * len(written)
        if _MOVE.match(cell.value) and len(written) == 2:
            actions = [Intent.REMOVE, Intent.CREATE]
        found += [
            Operation(span, text, intent, action_cell=cell)
            for intent, (text, span) in zip(actions, written, strict=True)
        ]
    return found


def _intent(text: str) -> Intent:
    return next((each for each, verbs in _ACTIONS.items() if re.match(rf"\W*(?:{verbs})", text, re.I)), Intent.MENTION)


def _paths(outline: Outline, cell: Field) -> Iterator[tuple[str, Span]]:
    """Code spans, or else link texts, or else words. After the first, only what looks like a path is one."""
    line, number = outline.visible[cell.span.line], cell.span.line
    start, end = cell.span.column, cell.span.end_column
    code = [(left, right) for left, right in outline.code_spans.get(number, ()) if left < end and right > start]
    places = (
        [
            (left + line[left:right].index(line[left:right].strip("` ")), len(line[left:right].strip("` ")))
            for left, right in code
        ]
        or [(each.start(1), len(each[1])) for each in _LINK_TEXT.finditer(line, start, end)]
        or [(each.start(1), len(each[1])) for each in _BARE.finditer(line, start, end) if each[1]]
    )
    for index, (column, width) in enumerate(places):
        text = line[column : column + width]
        is_remark = line.count("(", start, column) > line.count(")", start, column)
        if text and (index == 0 or (re.search(r"/|\.\w", text) and not is_remark)):
            yield text, Span.on_line(outline.path, number, column, column + width)


def resolve(operation: Operation, project: Project) -> Operation:
    text = re.sub(r"(?::\d+(?:-\d+)?|::.*|#L\d.*)$", "", operation.written)
    text = re.sub(r"\\(?=[_*\[\]])", "", text) if "/" in text else text
    text = text.replace("\\", "/").lstrip("/")
    path = paths.join(project.root, text)
    # A project inside a larger repository may count from either top.
    if not project.exists(path) and operation.action is not Action.DELETE:
        is_below = project.root != project.boundary and paths.is_within(
            paths.join(project.boundary, text), project.root
        )
        path = paths.join(project.boundary, text) if is_below else path
    operation = replace(operation, target=path)
    if not project.contains(path):
        return replace(operation, unknown="it lies outside the workspace")
    if project.exists(path):
        files = project.files_under(path) if project.is_dir(path) else [path]
        return replace(operation, resolved=path, files=tuple(files))
    if _STAND_IN.search(text):
        return replace(operation, unknown="it is a stand-in for a path")
    if "*" in text and (top := paths.parent(path.partition("*")[0] + "_")) and project.is_dir(top):
        files = [file for file in project.files_under(top) if operation.covers(file)]
        return replace(operation, resolved=path if files else None, files=tuple(files))
    if project.is_ignored(path) and operation.action is not Action.DELETE:
        return replace(operation, unknown="git ignores it, so a checkout need not have it")
    namesakes = project.files_named(paths.name(path))[:_NAMESAKES]
    return replace(operation, namesakes=tuple(paths.relative(each, project.root) for each in namesakes))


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
        Change(f"{repository.top}/{os.fsdecode(name)}", _GIT_STATUSES.get(letter, Action.MODIFY))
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
