"""The places in any file of a project that name a decision record. Found only when someone asks."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from specloom.code.languages import language_of
from specloom.code.read import parse
from specloom.code.whereabouts import is_own_code
from specloom.read.records.finder import Finder
from specloom.read.records.logs import record_name
from specloom.read.records.references import Reference, references_on
from specloom.text import Source, Span, paths, regex
from specloom.workspace.file_mentions import MARKDOWN
from specloom.workspace.view import View

_PROSE = (*MARKDOWN, ".txt", ".rst", ".adoc", ".mdc")
_OTHER_TEXT = regex(
    r"\.(?:ya?ml|toml|ini|cfg|conf|jsonc?|xml|html?|s?css|sql|tf|hcl|tpl|proto|graphql|(?:ba|z)?sh|ps1|rb|php|kts?|swift"
    r"|scala|[ch](?:pp)?|cc|exs?|dart|lua|nix|gradle|properties|rego)$|/(?:Dockerfile|Makefile|[Jj]ustfile)[^/]*$"
)
_IN_A_COMMENT = regex(r"(?:^|\s)(?:#|//|/\*|--|<!--|;)|\{\{-? ?/\*|^\s*\*")
_NAME_BEFORE = regex(r"(?:\w [A-Z]\w+|\b[A-Z]\w+['’]s) $")
_PART_OF_MORE = regex(r"[-_][a-z]|\]\[")
_MAY_NAME_ONE = regex(r"(?i:adr)|\d[^\s()]*\.md")


class Place(NamedTuple):
    reference: Reference
    doubt: str = ""  # Why it may not mean the record.


def named_at(view: View, cursor: Span) -> tuple[Span, list[str]] | None:
    """The reference under the cursor, with the files that it may mean."""
    line = line_at(view, cursor)
    here = (each for each in references_on(cursor.path, cursor.line, line) if each.span.touches(*cursor.start))
    if reference := next(here, None):
        finder = Finder(paths.parent(cursor.path), view)
        return (reference.span, list(finder.files(reference))) if finder.is_ours(reference) else None
    return None


def line_at(view: View, span: Span) -> str:
    source = view.readable(span.path)
    return source.lines[span.line] if source and span.line < len(source.lines) else ""


def text_files(view: View) -> list[str]:
    found = (each for each in view.files_under(view.root) if _is_text(each, view.root))
    return [each for each in found if not view.matches(view.config.exclude, each)]


def places_naming(view: View, record: str) -> Iterator[Place]:
    if not (name := record_name(paths.name(record))):
        return
    for reference, finder in _search(view, lambda each: each.file == record or each.key == name.key):
        if record in (files := finder.files(reference)):
            is_shared = len(files) > 1 and reference.span.path != record
            yield Place(reference, _doubt(reference, finder, view, is_shared=is_shared))


def captured_by(view: View, log: str, key: str) -> Iterator[Reference]:
    """The references that lead into another log, and would lead into this one if it had that number."""
    for reference, finder in _search(view, lambda each: each.key == key and not each.file and not each.owner):
        having = [folder for folder, records in finder.logs.items() if folder == log or key in records]
        if having[1:] and having[0] == log:
            yield reference


def _search(view: View, is_wanted: Callable[[Reference], bool]) -> Iterator[tuple[Reference, Finder]]:
    finder_in = cache(lambda folder: Finder(folder, view))
    for path in text_files(view):
        for reference in filter(is_wanted, view.derived(path, _references) or ()):
            yield reference, finder_in(paths.parent(path))


def _doubt(reference: Reference, finder: Finder, view: View, *, is_shared: bool) -> str:
    if not finder.is_ours(reference):
        return "may be of another repository"
    if is_shared:
        return "may mean the other record of that number"
    span = reference.span
    line = "" if reference.file else line_at(view, span)
    if _NAME_BEFORE.search(line[max(0, span.column - 60) : span.column]):
        return "may be of the project that is named before it"
    if _PART_OF_MORE.match(line, span.end_column):
        return "is part of a longer name, or of a link"
    return "" if _is_prose(reference.span, view) else "is not in a comment"


def _is_prose(span: Span, view: View) -> bool:
    if span.path.lower().endswith(_PROSE):
        return True
    if language_of(span.path) and (file := view.derived(span.path, parse)):
        return any(Span(span.path, *each.place).overlaps(span) for each in (*file.comments, *file.tests))
    return bool(_IN_A_COMMENT.search(line_at(view, span), 0, span.column))


def _is_text(path: str, root: str) -> bool:
    return path.lower().endswith(_PROSE) or bool(_OTHER_TEXT.search(path)) or is_own_code(path, root)


def _references(source: Source) -> list[Reference]:
    lines = enumerate(source.lines) if _MAY_NAME_ONE.search(source.text) else ()
    return [each for number, line in lines for each in references_on(source.path, number, line)]
