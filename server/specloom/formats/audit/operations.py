"""File Operations tables, and what the tree has of each path."""

import re
from collections.abc import Iterator
from dataclasses import replace

from specloom.formats.audit.facts import Action, Operation
from specloom.markdown import Field, Outline, Titles, bare_cells, rows_under
from specloom.model import Intent, Project
from specloom.read import words
from specloom.text import Span, paths

_TITLE = re.compile(r"file operations?|expected outputs?", re.IGNORECASE)
_COLUMNS = Titles(
    {"action": r"^(?:action|operation)", "description": r"descri|purpose|notes?", "path": r"\b(?:path|file)s?\b"}
)
_ACTIONS = {
    Intent.CREATE: rf"creat|{words.CREATES}",
    Intent.MODIFY: rf"modif|updat|chang|exten|replac|rewrit|{words.CHANGES}",
    Intent.REMOVE: r"delet|remov",
}
_MOVE = re.compile(r"\W*(?:mov|renam)", re.IGNORECASE)
_LINK_TEXT = re.compile(r"\[([^\[\]]+)\]\([^()]*\)")
_BARE = re.compile(r"<br ?/?>|->|(?<!\S)\([^()]*\)(?!\S)|((?:(?!<br|->)[^\s,;→])+)")
_NOTHING = re.compile(rf"\W*+(?:{words.NOTHING})?\W*+", re.IGNORECASE)
_STAND_IN = re.compile(r"[<>{}…]|(?:^|/)\.\.\.(?:/|$)|\bTBD\b|\bN{3,}|X{3,}|YYYY")
_NAMESAKES = 5


def read_operations(outline: Outline) -> list[Operation]:
    found = []
    for row in (bare_cells(outline, each) for each in rows_under(outline, _TITLE, _COLUMNS)):
        if "action" not in row or "path" not in row or _NOTHING.fullmatch(row["path"].value):
            continue
        cell, description = row["action"], row["description"].value if "description" in row else ""
        written = list(_paths(outline, row["path"]))
        actions = [_intent(cell.value)] * len(written)
        if _MOVE.match(cell.value) and len(written) == 2:
            actions = [Intent.REMOVE, Intent.CREATE]
        found += [
            Operation(span, text, intent, action_cell=cell, description=description)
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
