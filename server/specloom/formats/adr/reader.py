"""Puts a log's bundle together."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from specloom.formats.adr.citing import citation_of
from specloom.formats.adr.layout import INDEXES
from specloom.formats.adr.log import Entry, Index, Log
from specloom.markdown import Field, Outline, Titles, bare_cells, tables_of
from specloom.model import Bundle, Document, Fix, Project, Role, Tag
from specloom.model.progress import Mismatch, Progress, Status
from specloom.model.tracing import Successors
from specloom.read.documents import add_document
from specloom.read.records.finder import Finder
from specloom.read.records.logs import is_log_name, records_in
from specloom.read.records.record import Record, Standing, read_record, standing_of
from specloom.read.records.references import Reference, references_in
from specloom.read.statuses import latest
from specloom.text import Edit, regex

_ANNEX = regex(r"[-_](?:appendix|annex|addendum|amendment|supplement|notes)[-_\w]{0,3}\.md$", re.IGNORECASE)
_COLUMNS = Titles({"status": "^stat(?:us|e)$"})
# A record is no plan: nothing is built from it alone.
_WAIVED = ("missing-detail", "miscounted-list", "differing-field", "differing-values", "default-not-allowed")


def read(folder: str, project: Project) -> Bundle:
    bundle = Bundle(folder, "adr", project.root, project.config, has_linkage=True, waived=set(_WAIVED))
    bundle.hints.add("placeholder")  # A proposal may leave a point open.
    bundle.add_fact(log := Log())
    bundle.add_fact(Successors({}))  # One record may well cite one that is superseded.
    for files in records_in(folder, project).values():
        documents = [found for path in files if (found := add_document(bundle, project, path, Role.SIDE))]
        log.records |= {each.path: each.outline.derive(read_record) for each in _without_annexes(documents)}
    bundle.items = [record.item for record in log.records.values()]
    bundle.notes = {record.item: record.notes for record in log.records.values()}
    bundle.documents = [_at_its_stage(each, log.records.get(each.path)) for each in bundle.documents]
    names = [name for name in project.children(folder) if name.lower() in INDEXES] if is_log_name(folder) else []
    indexes = [found for name in names if (found := add_document(bundle, project, f"{folder}/{name}", Role.SIDE))]
    finder = Finder(folder, project)
    for document in bundle.documents:
        _cite(document, bundle, log, finder)
    log.indexes = [Index(each.outline, list(_entries(each.outline, log, finder))) for each in indexes]
    bundle.add_fact(Progress([found for index in log.indexes for found in _mismatches(index)]))
    return bundle


def _without_annexes(documents: Sequence[Document]) -> list[Document]:
    """Of files with one number, `0007-cache-appendix.md` is no record, and nor is one with no decision."""
    kept = [each for each in documents if not _ANNEX.search(each.name)] or list(documents)
    return [each for each in kept if not kept[1:] or _decides(each.outline)] or kept


def _decides(outline: Outline) -> bool:
    return bool(outline.derive(read_record).status) or any(
        "decision" in outline.title(each).lower() for each in outline.headings[1:]
    )


def _at_its_stage(document: Document, record: Record | None) -> Document:
    if record and record.standing is Standing.PROPOSED:
        return document
    return replace(document, is_history=True, is_about_bundle=bool(record and Tag.RETIRED in record.item.tags))


def _meant(reference: Reference, log: Log, finder: Finder) -> list[Record]:
    return [log.records[each] for each in finder.files(reference) if each in log.records]


def _references_of_record(outline: Outline) -> list[Reference]:
    """With those of its front matter, and without the number in its own title."""
    record = outline.derive(read_record)
    found = {*references_in(outline), *record.successors, *record.supersedes}
    return sorted(each for each in found if not (record.number and record.number.span == each.digits))


def _cite(document: Document, bundle: Bundle, log: Log, finder: Finder) -> None:
    own = log.records.get(document.path)
    references = document.outline.derive(_references_of_record) if own else references_in(document.outline)
    foreign = {each.key for each in references if not finder.is_ours(each)}
    successors, superseded = set(own.successors if own else ()), set(own.supersedes if own else ())
    for reference in filter(finder.is_ours, references):
        meant = _meant(reference, log, finder)
        if not meant and (finder.files(reference) or reference.key in foreign):
            continue
        target = own if own in meant else next(iter(meant), None)
        line = document.outline.source.lines[reference.span.line]
        citation = citation_of(reference, target and target.item, own and own.item, line, finder)
        if reference in successors and not reference.file:
            citation.firm = citation.prerequisite = True
        bundle.citations.append(citation)
        if target and reference.file == target.item.span.path:
            log.links.append((reference, target))
        if own and target and target is not own and len(meant) == 1 and reference in superseded:
            log.replacements.append((own, reference, target))


def _listed_statuses(outline: Outline) -> dict[int, Field]:
    """By line."""
    statuses: dict[int, Field] = {}
    for table in tables_of(outline, outline.blocks, _COLUMNS):
        whole = (row for row in table.rows if len(row.block.cells) == len(table.columns))
        cells = ((row.block.line, bare_cells(outline, row).get("status")) for row in whole)
        statuses |= {line: latest(outline, cell) for line, cell in cells if cell}
    return statuses


def _entries(outline: Outline, log: Log, finder: Finder) -> Iterator[Entry]:
    """The first record that a row or a list item names is the one that it lists."""
    statuses = outline.derive(_listed_statuses)
    firsts = {each.span.line: each for each in reversed(references_in(outline))}
    for line, reference in sorted(firsts.items()):
        block, meant = outline.block_at(line), _meant(reference, log, finder)
        if block and (block.cells or block.marker or block.level):
            is_own_row = len(meant) == 1 and not (block.cells[2:] and reference.span.column >= block.cells[2].column)
            yield from (Entry(each, line, statuses.get(line) if is_own_row else None) for each in meant)


def _mismatches(index: Index) -> Iterator[Mismatch]:
    for record, _, listed in index.entries:
        if not listed or not (status := record.status):
            continue
        standings = standing_of(listed.value), record.standing
        if all(standings) and Standing.PARTLY not in standings and standings[0] is not standings[1]:
            here, there = (Status(each.span, _first_word(each)) for each in (listed, status))
            is_plain = status.value.isalpha() and listed.value.isalpha()
            fixes = [Fix.of(f"Change it to {status.value}", Edit(listed.span, status.value))] if is_plain else []
            yield Mismatch(record.item.id, here, there, fixes, cause=("status", record.item.span), fades=False)


def _first_word(status: Field) -> str:
    return next(filter(str.isalpha, (each.strip(".,;:*(") for each in status.value.split())), status.value)
