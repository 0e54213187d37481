"""A task's labelled lines, whether plain, bulleted, bold, headings or cells."""

import re
from collections.abc import Iterable, Iterator

from specloom.formats.loop.facts import Label, Task
from specloom.markdown.fields import Field
from specloom.markdown.normalise import normalise
from specloom.markdown.outline import Outline
from specloom.markdown.tables import Row, cell_text
from specloom.text.span import Span

COLUMNS = {
    Label.TEST_FILES.name: r"test file(?:s|\(s\))?",
    Label.ASSERTIONS.name: r"(?:test |expected )?assertions?",
    Label.BEHAVIORS.name: r"test behaviou?rs?",
    Label.TDD.name: r"tdd",
    Label.CROSS_VENDOR.name: r"cross[- ]vendor(?: validation)?",
}
_NAMES = "|".join(f"(?P<{name}>{words})" for name, words in COLUMNS.items())
_FIELD = re.compile(rf"\b_{{0,2}}(?:{_NAMES})(?: \([^()]{{1,40}}\))?[*_`]{{0,3}} ?:[*_`]{{0,3}}+ *", re.IGNORECASE)
_ALONE = re.compile(rf" *+(?:#+ |[-*+] )?[*_]*+(?:{_NAMES})[*_]*+ *$", re.IGNORECASE)
_ANY_LABEL = re.compile(r" *+(?:#|(?:[-*+] )?[*_]*+[A-Z][A-Za-z -]{1,30}[*_]*:(?:[ *_]|$))")
_BULLET = re.compile(r" *+(?:[-*+]|\d+[.)]) ")
_SKIPPED = re.compile(r"[ *_`]*+skip(?:ped)?\b[ *_`—–:,(-]*+", re.IGNORECASE)
_FILE = re.compile(r"(?<![\w@.\[\]/\\*{}<>~-])[\w@.\[\]/\\-]{1,300}+")
_HAS_EXTENSION = re.compile(r"[\w\]]\.[A-Za-z]\w{0,9}$")
_BARE_FILE = re.compile(r"(?i:test|spec).*\.(?:py|[cm]?[jt]sx?|kts?|swift|go|rs|java|cs|rb|php|dart|cpp|c|sh|exs)$")


def add_fields(outline: Outline, task: Task) -> None:
    lines = {number: _line(outline, number) for number in task.lines[1:]} | {
        task.lines[0]: outline.lines[task.lines[0]]
    }
    for number in task.lines:
        line = lines[number]
        labels = list(_FIELD.finditer(line)) if ":" in line else []
        if not labels and (alone := _ALONE.match(line)):
            labels = [alone]
        for label, following in zip(labels, [*labels[1:], None], strict=False):
            end = following.start() if following else len(line.rstrip())
            pieces = [(number, min(label.end(), end), end)]
            if not following:
                pieces += [(n, 0, len(lines[n])) for n in _continuation(lines, number, line[label.end() :].strip())]
            _add(task, Label[label.lastgroup or ""], [_piece(outline, lines[each[0]], *each) for each in pieces])


def add_row_fields(outline: Outline, task: Task, row: Row) -> None:
    task.lines.append(row.block.line)
    line = outline.lines[row.block.line]
    for name, cell in row.cells.items():
        if name in COLUMNS and cell.value:
            _add(task, Label[name], [Field(cell.span, line[cell.span.column : cell.span.end_column])])
    for column, text in row.block.cells:
        for label in _FIELD.finditer(text):
            end = re.split(r"<br|;", text[label.end() :])[0]
            start = column + label.end()
            _add(task, Label[label.lastgroup or ""], [_piece(outline, line, row.block.line, start, start + len(end))])


def _line(outline: Outline, number: int) -> str:
    """The templates show the fields in a plain fence, which people copy."""
    fence = outline.fence_at(number)
    is_plain = fence and fence.info in ("", "text") and number in fence.body
    return normalise(outline.source.lines[number]) if is_plain else outline.lines[number]


def _piece(outline: Outline, line: str, number: int, start: int, end: int) -> Field:
    return Field(Span.on_line(outline.path, number, start, end), line[start:end])


def _continuation(lines: dict[int, str], first: int, value: str) -> Iterator[int]:
    """The lines that carry a field's value on."""
    indent, is_item = _indent(lines[first]), bool(_BULLET.match(lines[first]))
    is_open = not value or value.endswith(",")
    takes_list = not value and not is_item
    number = first + 1
    while (line := lines.get(number)) is not None and not _FIELD.search(line):
        if line.strip():
            is_bullet = bool(_BULLET.match(line))
            is_next = is_open and not is_bullet and not _ANY_LABEL.match(line)
            if not (_indent(line) > indent or is_next or (takes_list and is_bullet)):
                return
            is_open = line.rstrip().endswith(",")
            yield number
        number += 1


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _add(task: Task, field: Label, pieces: list[Field]) -> None:
    first = pieces[0]
    task.fields.setdefault(field, Field(first.span, cell_text(" ".join(piece.value for piece in pieces))))
    if field is Label.TEST_FILES:
        task.test_files += files_in(pieces)
    elif field is Label.TDD and not task.opt_out and (skipped := _SKIPPED.match(first.value)):
        reason = first.value[skipped.end() :].rstrip(" *_`.|")
        reason = reason if "(" in reason else reason.rstrip(")")
        start = first.span.column + skipped.end()
        task.opt_out = Field(first.span._replace(column=start, end_column=start + len(reason)), reason)


def files_in(pieces: Iterable[Field]) -> Iterator[Field]:
    """The test files that some text lists. A name with no folder counts only if it looks like a test."""
    for span, text in pieces:
        for token in _FILE.finditer(text):
            written = token[0].rstrip(".")
            if written.count("[") > written.count("]") or (written[:1] == "[" and written[-1:] == "]"):
                written = written.strip("[]")
            path = written.replace("\\_", "_").replace("\\", "/").removeprefix("./")
            if _HAS_EXTENSION.search(path) and "//" not in path and ("/" in path or _BARE_FILE.search(path)):
                start = span.column + token.start() + token[0].index(written)
                yield Field(span._replace(column=start, end_column=start + len(written)), path)
