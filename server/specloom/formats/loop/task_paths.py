"""The files that each task names, and what it does to them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from specloom.formats.loop.facts import PlanTask
from specloom.markdown import Outline
from specloom.model import Intent, PathMention, Project
from specloom.read import words
from specloom.read.paths import WrittenPath, noted_intent, orders, resolve_path, stated_intent, written_paths
from specloom.text import Span, regex

_BARE_FILE = regex(r"`([\w-][\w.-]*\.(?:md|py|[jt]sx?|kts?|swift|go|rs|java|toml|ya?ml|json|gradle|sh|txt))`")
# A plan's tasks are prose, so they also say "creates" and "modified".
_CREATES = rf"(?:{words.CREATES}|produce|test)(?:e?d|s)?|creating|implement"
_CHANGES = rf"(?:{words.CHANGES})s?|modifie[sd]"
_WRITING_ORDERS = orders(_CREATES, _CHANGES)
# A task that reads or uses a file needs it, as one that changes it does.
_ORDERS = orders(_CREATES, f"{_CHANGES}|existing|reads?|us(?:es?|ing)|reus(?:es?|ing)|imports?|calls?|see|from")
_CLAUSE_END = regex(r"[.;!?] ")
_MAKES = regex(r"\b(?:(?:extract|split)\b.{0,80} (?:in)?to|(?:implement|build)\b.{0,80} in)\W+$", re.IGNORECASE)
_FILES_LABEL = regex(r"\W*files?\W*:", re.IGNORECASE)
_MAKING_TITLE = regex(r"(?:create|add|implement|write|scaffold|build|introduce)\b", re.IGNORECASE)
_CHANGE = regex(r"\b(?:modif|edit|updat|chang|extend|refactor|patch|fix|adjust|rewrit|revis|remov|delet)", re.I)
_ELSEWHERE = regex(r"\b(?:into|extract|split|put|place|mov|add|implement|not|never)", re.IGNORECASE)


def paths_of(outline: Outline, task: PlanTask, project: Project) -> list[PathMention]:
    found = (resolve_path(written, task.item, [project.root], project) for written in _written(outline, task))
    return [replace(each, is_clear=each.intent in (Intent.MODIFY, Intent.REMOVE)) for each in found if each]


def _written(outline: Outline, task: PlanTask) -> Iterator[WrittenPath]:
    by_line = outline.derive(written_paths)
    tests = {each.span.start: each for each in task.test_files}
    for span, path in tests.values():
        # Under TDD a task writes its own tests.
        yield WrittenPath(span, path, noted_intent(outline.lines[span.line][span.end_column :]) or Intent.CREATE)
    for number in task.lines:
        for written in [*by_line.get(number, ()), *_bare_files(outline, number)]:
            intent = _intent(outline, written, task.item.title)
            if written.span.start not in tests and ("/" in written.text or intent is not Intent.MENTION):
                yield written._replace(intent=intent)


def _bare_files(outline: Outline, number: int) -> Iterator[WrittenPath]:
    for match in _BARE_FILE.finditer(outline.lines[number]):
        yield WrittenPath(Span.on_line(outline.path, number, *match.span(1)), match[1], Intent.MENTION)


def _intent(outline: Outline, written: WrittenPath, title: str) -> Intent:
    """A plan's gate blocks on a file to modify, so that intent needs clear words."""
    span = written.span
    line = outline.lines[span.line]
    before = line[max(0, span.column - 300) : span.column]
    if not before.strip(" -*+`") and span.line:
        before = _lead_in(outline, span.line) + " "
    # "Uses `chart.js`" names a library.
    after, verbs = line[span.end_column :], _ORDERS if "/" in written.text else _WRITING_ORDERS
    if stated := noted_intent(after) or stated_intent(before, after, verbs):
        return stated
    clause = _CLAUSE_END.split(before)[-1]
    if _MAKES.search(clause) or (_FILES_LABEL.match(clause) and _MAKING_TITLE.match(title)):
        return Intent.CREATE
    if written.intent is Intent.MODIFY and (not _CHANGE.search(clause) or _ELSEWHERE.search(clause)):
        return Intent.MENTION
    return written.intent


def _lead_in(outline: Outline, number: int) -> str:
    """For a path that opens a line: the line that its sentence starts on, or the label of its list."""
    block = outline.block_at(number)
    if not block or block.line < number:
        return outline.lines[number - 1][-300:]
    if block.parent:
        return outline.lines[block.parent.line][-300:]
    for above in reversed(outline.blocks_in(max(0, number - 30), number)):
        if not above.parent and above.marker != block.marker:
            label = outline.lines[above.end - 1][-300:]
            return label if label.rstrip(" *_").endswith(":") else ""
    return ""
