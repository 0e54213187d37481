"""A task's fields, and the test files and the opt-out that they give."""

import re
from collections.abc import Iterable, Iterator, Sequence

from specloom.formats.loop.facts import Label, PlanTask
from specloom.markdown.fields import Field
from specloom.markdown.labels import Labelled, Labels
from specloom.markdown.outline import Outline
from specloom.markdown.tables import Row, cell_text
from specloom.model.items import Item
from specloom.read.tasks import fields_of
from specloom.text.span import Span

LABELS = Labels(
    {
        Label.TEST_FILES: r"test file(?:s|\(s\))?",
        Label.ASSERTIONS: r"(?:test |expected )?assertions?",
        Label.BEHAVIORS: r"test behaviou?rs?",
        Label.TDD: r"tdd",
        Label.CROSS_VENDOR: r"cross[- ]vendor(?: validation)?",
    },
    are_distinct=True,
)
_SKIPPED = re.compile(r"[ *_`]*+skip(?:ped)?\b[ *_`—–:,(-]*+", re.IGNORECASE)
_FILE = re.compile(r"(?<![\w@.\[\]/\\*{}<>~-])[\w@.\[\]/\\-]{1,300}+")
_HAS_EXTENSION = re.compile(r"[\w\]]\.[A-Za-z]\w{0,9}$")
_BARE_FILE = re.compile(r"(?i:test|spec).*\.(?:py|[cm]?[jt]sx?|kts?|swift|go|rs|java|cs|rb|php|dart|cpp|c|sh|exs)$")


def row_fields(outline: Outline, row: Row) -> Iterator[Labelled]:
    """Those with a column of their own, and those that are labelled inside a cell."""
    for name in (each for each in row.cells if each in LABELS.patterns and row.text(each)):
        yield Labelled(name, [Field(row.cells[name].span, row.written(name))])
    for column, text in row.block.cells:
        for name, start in LABELS.in_text(text):
            value = re.split(r"<br|;", text[start:])[0]
            span = Span.on_line(outline.path, row.block.line, column + start, column + start + len(value))
            yield Labelled(name, [Field(span, value)])


def plan_task(item: Item, lines: Sequence[int], labelled: Sequence[Labelled]) -> PlanTask:
    fields = {name: each._replace(value=cell_text(each.value)) for name, each in fields_of(labelled).items()}
    tests = [file for name, pieces in labelled if name == Label.TEST_FILES for file in files_in(pieces)]
    reasons = (_opt_out(pieces[0]) for name, pieces in labelled if name == Label.TDD)
    return PlanTask(item, lines, fields, labelled, test_files=tests, opt_out=next(filter(None, reasons), None))


def _opt_out(written: Field) -> Field | None:
    if not (skipped := _SKIPPED.match(written.value)):
        return None
    reason = written.value[skipped.end() :].rstrip(" *_`.|")
    reason = reason if "(" in reason else reason.rstrip(")")
    start = written.span.column + skipped.end()
    return Field(written.span._replace(column=start, end_column=start + len(reason)), reason)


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
