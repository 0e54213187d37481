"""Gives a decision record another number: its file's name, its title, and all that names it or links to it."""

import re
from collections.abc import Iterator

from specloom.ide.anchors import anchor_edits
from specloom.ide.refactoring import Doubt, Move, Refactoring
from specloom.markdown import Field
from specloom.markdown.fields import front_matter_fields
from specloom.model import Item, UserError
from specloom.read.records.finder import Finder
from specloom.read.records.logs import RecordName, is_record, number_key, record_name, records_in
from specloom.read.records.record import record_at
from specloom.text import Edit, Source, Span, paths, place_label, regex
from specloom.workspace.record_citations import captured_by, line_at, places_naming, text_files
from specloom.workspace.view import View
from specloom.workspace.workspace import Workspace

_ANSWER = regex(r"(?:ADR[-_ #]?)?(\d{1,6})", re.IGNORECASE)
_NUMBER_CELL = regex(r"\| *(\d{1,6}) *(?=\|)")
_IN_A_RANGE = "is an end of a range"
_OWN_NUMBER = ("id", "adr", "number")
_PLAIN_FOLDER = regex(r"docs?|documentation|architecture|adrs?|decisions")
_FOLDER_BEFORE = regex(r"[^\s()\[\]<>\"'`=]*/$")


def renumber_record(workspace: Workspace, item: Item, answer: str) -> Refactoring:
    """Raises UserError."""
    path, view = item.span.path, workspace.view(item.span.path)
    name, asked = record_name(paths.name(path)), _ANSWER.fullmatch(answer)
    if not name or not name.digits or not name.id[-1].isdigit() or "." in name.id:
        raise UserError(f"{item.label} has no plain number to change. Rename its file.")
    if not asked:
        raise UserError(f"Give {item.label} a new number, such as ADR-0042.")
    if number_key(asked[1]) == name.key:
        return Refactoring([])
    _require_free(view, paths.parent(path), number_key(asked[1]))
    start, end = name.digits
    digits = str(int(asked[1])).zfill(end - start)
    edits, doubts = _file_names(view, path, name, digits)
    edits |= {each.span: _like(each.value, digits) for each in _bare_numbers(view, path, name)}
    for number, doubt in _mentions(workspace, path, name):
        edit = Edit(number.span, _like(number.value, digits))
        if not doubt:
            edits.setdefault(*edit)
        elif number.span not in edits:
            doubts[number.span] = doubt._replace(edits=[] if doubt.reason == _IN_A_RANGE else [edit])
    made = sorted(Edit(span, text) for span, text in edits.items())
    made += _anchors(workspace, view, path, made)
    moves = [Move(each, _renamed(each, start, end, digits)) for each in _with_translations(view, path)]
    return Refactoring(sorted(made), sorted(doubts.values()), moves)


def _require_free(view: View, log: str, key: str) -> None:
    if taken := records_in(log, view).get(key):
        raise UserError(f"Nothing was changed: {paths.name(taken[0])} already has that number.")
    if captured := next(captured_by(view, log, key), None):
        place = place_label(captured.span, view.root)
        raise UserError(f"Nothing was changed: {place} cites that number in another log, and would mean this record.")


def _mentions(workspace: Workspace, path: str, name: RecordName) -> Iterator[tuple[Field, Doubt | None]]:
    """The digits of each."""
    view, rivals = workspace.view(path), _names_of_other_logs(workspace, path, name)
    for reference, reason in places_naming(view, path):
        span, line = reference.span, line_at(view, reference.span)
        if reference.file == path:  # An index may give the number in a cell of its own.
            for cell in (each for each in _NUMBER_CELL.finditer(line) if number_key(each[1]) == name.key):
                yield Field(Span.on_line(span.path, span.line, *cell.span(1)), cell[1]), None
        elif reference.is_in_range:
            reason = _IN_A_RANGE
        elif not rivals.isdisjoint(re.findall(r"[\w-]+", line.lower())):
            reason = reason or "may be of another log"
        if reference.key == name.key:
            doubt = Doubt(span, line[span.column : span.end_column], reason) if reason else None
            yield Field(reference.digits, reference.number), doubt


def _bare_numbers(view: View, path: str, name: RecordName) -> Iterator[Field]:
    """Its title's, and those in the front matter of the log's records."""
    for each in (file for files in records_in(paths.parent(path), view).values() for file in files):
        if record := record_at(each, view):
            stated = (one for one in (*record.supersedes, *record.successors) if one.key == name.key)
            yield from (Field(one.span, one.number) for one in stated if one.span == one.digits and not one.file)
            if each == path and (outline := view.outline(path)):
                yield from filter(None, [record.number])
                own = (value for label, value in front_matter_fields(outline) if label.lower() in _OWN_NUMBER)
                yield from (value for value in own if value.value.isdecimal() and number_key(value.value) == name.key)


def _names_of_other_logs(workspace: Workspace, path: str, name: RecordName) -> set[str]:
    """What a line may call those that have the number too: by their package, or "the root"."""
    view, names = workspace.view(path), set[str]()
    for log in (each.path for each in workspace.locations() if each.path != paths.parent(path)):
        if name.key in records_in(log, view):
            above = [
                each for each in paths.relative(log, view.root).lower().split("/") if not _PLAIN_FOLDER.fullmatch(each)
            ]
            names.add(above[-1] if above else "root")
    return names


def _like(written: str, digits: str) -> str:
    """Each place keeps its own padding."""
    is_padded = written.startswith("0") or len(written) == len(digits) > 2
    return str(int(digits)).zfill(len(written) if is_padded else 0)


def _file_names(view: View, record: str, name: RecordName, digits: str) -> tuple[dict[Span, str], dict[Span, Doubt]]:
    """Wherever the file's name stands: in a link, a site's menu or a comment. A bare `ADR-0007` is left to the IDs."""
    assert name.digits
    stem, edits, doubts = paths.name(record)[:-3], {}, {}
    written = re.compile(rf"(?<![\w-]){re.escape(stem)}" + (r"(?![\w-])" if name.slug else r"(?=\.md)"))
    for source in filter(None, map(view.readable, text_files(view))):
        for match in written.finditer(source.text) if stem in source.text else ():
            span = source.span_of(match.start() + name.digits[0], match.start() + name.digits[1])
            if (meant := _meant(view, source, match.start(), record)) == record:
                edits[span] = digits
            elif meant is None:
                doubts[span] = Doubt(span, match[0], "may be a file of another log", [Edit(span, digits)])
    return edits, doubts


def _meant(view: View, source: Source, start: int, record: str) -> str | None:
    """Many logs open with a record of the same name."""
    name = paths.name(record)
    folder = _FOLDER_BEFORE.search(source.text[max(0, start - 300) : start])
    written = folder[0] if folder else ""
    if "://" in written:
        return None
    for base in (paths.parent(source.path), view.root):
        if view.exists(path := paths.join(base, written.lstrip("/"), name)):
            return path
    namesakes = [each for each in view.files_named(name) if is_record(each, view)]
    nearest = next(iter(Finder(paths.parent(source.path), view).logs), "")
    return record if namesakes == [record] or (not written and nearest == paths.parent(record)) else None


def _anchors(workspace: Workspace, view: View, record: str, edits: list[Edit]) -> Iterator[Edit]:
    source = view.readable(record)
    edited = [source.edited(each for each in edits if each.span.path == record)] if source else []
    return anchor_edits(workspace, text_files(view), edited)


def _with_translations(view: View, path: str) -> list[str]:
    folder, name = paths.parent(path), paths.name(path)
    return [f"{folder}/{each}" for each in view.children(folder) if each.startswith(name[:-2]) and each.endswith(".md")]


def _renamed(path: str, start: int, end: int, digits: str) -> str:
    name = paths.name(path)
    return f"{paths.parent(path)}/{name[:start]}{digits}{name[end:]}"
