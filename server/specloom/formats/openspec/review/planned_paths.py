"""The files and folders that a task names, and what it means to do with them."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from specloom.formats.openspec.tasks import CHECK_FIELDS
from specloom.markdown import Outline
from specloom.model import Intent, PathMention, Project, Task
from specloom.read import words
from specloom.read.paths import WrittenPath, orders, resolve_path, stated_intent, written_paths
from specloom.text import Span, paths, regex

_SOURCE = r"py|tsx?|jsx?|[cm]js|go|rs|java|kt|cs|rb|php|swift|cpp|sh|sql|vue|svelte|css|html|md|json|toml|ya?ml"
_BARE_FILE = regex(rf"\w[\w.-]{{0,99}}\.(?:{_SOURCE})")
_FOLDER = regex(r"(?:\w[\w.-]{0,99}/){2,12}")
_COMMAND_PATH = regex(
    rf"(?<![^\s`'\"])(?:\./)?((?:\w[\w.-]{{0,99}}+/){{1,12}}\w[\w.-]{{0,99}}\.(?:{_SOURCE}))(?![\w/*])"
)
_CHANGES = f"{words.CHANGES}|adjust|revise|rewrite|existing"
_ORDERS = orders(changes=_CHANGES, nouns=("class", "script", "folder", "directory"))
_EDIT_BEFORE = regex(r"(?:修改|更新|修正)\W{0,4}$")
_EDIT_FIRST = regex(rf"(?:{_CHANGES})\b", re.IGNORECASE)
_MAKES = regex(rf"\b(?:{words.CREATES}|implement)\b", re.IGNORECASE)
_MAYBE = regex(
    r"\b(?:create|add) ?(?:or|/) ?\w+|\bor (?:create|add)\b"
    r"|\b(?:if|as) (?:it |they |is |are ){0,2}(?:needed|necessary|missing|absent|present|exists?|any)\b",
    re.IGNORECASE,
)
_DESTINATION = regex(r"\b(?:into|to|as)\W+$", re.IGNORECASE)
_ADDS = regex(r"(?:add|append|insert)\b", re.IGNORECASE)
_HEADINGS = {"create": Intent.CREATE, "new": Intent.CREATE, "add": Intent.CREATE, "modif": Intent.MODIFY}


def planned_paths(
    outline: Outline, task: Task, declared: Mapping[str, Intent], bases: list[str], project: Project
) -> Iterator[PathMention]:
    by_line = outline.derive(written_paths)
    for number in task.lines:
        label = task.labels.get(number)
        if label == "run":
            found = _in_command(outline, number)
        elif label in ("spec", "expected"):
            continue
        else:
            found = [*by_line.get(number, ()), *_in_code_spans(outline, number)]
        for written in found:
            if mention := resolve_path(written._replace(text=written.text.rstrip("/")), task.item, bases, project):
                intent, is_clear = _intent(outline, task, written, declared)
                text, is_checked = written.text.removeprefix("./"), label in CHECK_FIELDS
                yield replace(mention, written=text, intent=intent, is_clear=is_clear, is_checked_only=is_checked)


def _in_command(outline: Outline, number: int) -> list[WrittenPath]:
    line = outline.lines[number]
    # Paths are relative to elsewhere, written, or meant to be gone.
    if re.search(r"\bcd |>|\btest +!|! *test|-e ", line):
        return []
    matches = _COMMAND_PATH.finditer(line)
    return [WrittenPath(Span.on_line(outline.path, number, *each.span(1)), each[1], Intent.MENTION) for each in matches]


def _in_code_spans(outline: Outline, number: int) -> Iterator[WrittenPath]:
    """Bare file names and folders, which only backticks tell from words."""
    for start, end in outline.code_spans.get(number, ()):
        text = outline.lines[number][start + 1 : end - 1]
        if _BARE_FILE.fullmatch(text) or _FOLDER.fullmatch(text):
            yield WrittenPath(Span.on_line(outline.path, number, start + 1, end - 1), text, Intent.MENTION)


def _intent(outline: Outline, task: Task, written: WrittenPath, declared: Mapping[str, Intent]) -> tuple[Intent, bool]:
    """What is done to the path, and whether that is beyond doubt."""
    line = outline.lines[written.span.line]
    before, after = line[: written.span.column][-300:], line[written.span.end_column :]
    if (stated := stated_intent(before, after, _ORDERS)) is Intent.CREATE:
        return Intent.CREATE, True
    if outline.derive(_is_optional, written.span.line):
        return (Intent.MENTION if written.intent is Intent.MODIFY else written.intent), False
    if stated is Intent.MODIFY or _EDIT_BEFORE.search(before):
        return Intent.MODIFY, True
    if written.intent in (Intent.MENTION, Intent.MODIFY) and written.text in declared:
        return declared[written.text], True
    is_test = "test" in written.text.lower()
    # "Add a flag to a.py" suggests that it exists; "refactor into a.py", that it is new.
    if _DESTINATION.search(before):
        adds_to_it = _ADDS.match(task.item.title) and not is_test
        return (Intent.MODIFY if adds_to_it else Intent.MENTION), False
    # "Update the parser — `a/b.py`" is as clear, unless the task also makes something, such as a test beside it.
    only_edits = _only_edits(task.item.title)
    is_alone = len(outline.derive(written_paths).get(written.span.line, ())) == 1
    is_clear = written.intent is Intent.MODIFY and written.span.line == task.item.span.line
    return written.intent, bool(is_clear and only_edits and (is_alone or not is_test))


def _is_optional(outline: Outline, line: int) -> bool:
    return bool(_MAYBE.search(outline.lines[line]))


@lru_cache(maxsize=1)  # It is asked for each path of a task.
def _only_edits(title: str) -> bool:
    return bool(_EDIT_FIRST.match(title)) and not _MAKES.search(title)


def declared_changes(design: Outline) -> dict[str, Intent]:
    """What the design's File Changes section says of each path."""
    declared: dict[str, Intent] = {}
    for line, found in design.derive(written_paths).items():
        block = design.block_at(line)
        titles = [design.title(heading).lower() for heading in block.headings()] if block else []
        if any("file changes" in title for title in titles):
            said = [titles[0], *(cell.text.strip("*").lower() for cell in (block.cells if block else ()))]
            stated = next((_HEADINGS[start] for word in said for start in _HEADINGS if word.startswith(start)), None)
            if (intent := stated or found[0].intent) in (Intent.CREATE, Intent.MODIFY):
                declared[paths.join("", found[0].text)] = intent
    return declared
