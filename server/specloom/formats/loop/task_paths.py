"""The files that each task names, and what it does to them."""

import re
from collections.abc import Iterator

from specloom.formats.loop.facts import PathUse, Task
from specloom.markdown.outline import Outline
from specloom.model.documents import Intent, PathMention
from specloom.model.project import Project
from specloom.read.paths import WrittenPath, resolve_path, written_paths
from specloom.text.span import Span

_BARE_FILE = re.compile(r"`([\w-][\w.-]*\.(?:md|py|[jt]sx?|kts?|swift|go|rs|java|toml|ya?ml|json|gradle|sh|txt))`")
_VERBS = {
    Intent.CREATE: r"creat(?:e[sd]?|ing)|add(?:s|ed)?|new|writes?|generates?|scaffolds?|produces?|implement|tests?",
    Intent.MODIFY: r"modif(?:y|ies|ied)|edits?|updates?|changes?|extends?|refactors?|patch|fix|existing"
    r"|reads?|us(?:es?|ing)|reus(?:es?|ing)|imports?|calls?|see|from",
    Intent.REMOVE: r"deletes?|removes?",
}
# The verb, then only filler and the other files of its list.
_DIRECT = re.compile(
    r"\b(?:" + "|".join(f"(?P<{intent.name}>{verbs})" for intent, verbs in _VERBS.items()) + r")\b"
    r"(?:[ *_:,`|()]|\b(?:the|an?|and|files?|module)\b|[\w@./\[\]-]+\.\w+(?::[\d-]+)?(?![\w/]))*+$",
    re.IGNORECASE,
)
_SUFFIX = re.compile(
    r"[`*]*(?::[\d-]+`?)? ?[(|—–-] ?(?:(?P<CREATE>new|create)|(?P<MODIFY>exist|modif|edit|exten))", re.I
)
_CLAUSE_END = re.compile(r"[.;!?] ")
_MAKES = re.compile(r"\b(?:(?:extract|split)\b.{0,80} (?:in)?to|(?:implement|build)\b.{0,80} in)\W+$", re.IGNORECASE)
_FILES_LABEL = re.compile(r"\W*files?\W*:", re.IGNORECASE)
_MAKING_TITLE = re.compile(r"(?:create|add|implement|write|scaffold|build|introduce)\b", re.IGNORECASE)
_CHANGE = re.compile(r"\b(?:modif|edit|updat|chang|extend|refactor|patch|fix|adjust|rewrit|revis|remov|delet)", re.I)
_ELSEWHERE = re.compile(r"\b(?:into|extract|split|put|place|mov|add|implement|not|never)", re.IGNORECASE)


def add_paths(outline: Outline, task: Task, project: Project) -> Iterator[PathMention]:
    """Fills `task.paths`, and yields the same for the shared features."""
    for written in _written(outline, task):
        if mention := resolve_path(written, task.item, [project.root], project):
            path = written.text.removeprefix("./")
            task.paths.append(PathUse(written.span, path, written.intent, bool(mention.resolved), mention.namesakes))
            yield mention


def _written(outline: Outline, task: Task) -> Iterator[WrittenPath]:
    by_line = outline.derive(written_paths)
    tests = {each.span.start: each for each in task.test_files}
    for span, path in tests.values():
        # Under TDD a task writes its own tests.
        after = _SUFFIX.match(outline.lines[span.line], span.end_column)
        yield WrittenPath(span, path, Intent[after.lastgroup or ""] if after else Intent.CREATE)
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
    said = _SUFFIX.match(line, span.end_column)
    if not said and (said := _DIRECT.search(before)) and said.lastgroup == "MODIFY" and "/" not in written.text:
        said = said if _CHANGE.match(said[0]) else None  # "Uses `chart.js`" names a library.
    if said:
        return Intent[said.lastgroup or ""]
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
