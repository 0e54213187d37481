"""The citations of decision records in a bundle of any format."""

import re
from collections.abc import Iterator, Mapping

from specloom.markdown import Outline
from specloom.model import Bundle, Citation, Document, Form, Item, Kind, Project
from specloom.model.tracing import Successors
from specloom.read.records.finder import Finder
from specloom.read.records.logs import record_name
from specloom.read.records.record import Record, record_at
from specloom.read.records.references import Reference, references_in
from specloom.text import paths, regex

_REACH = 100
_TO_WRITE = regex(r"\b(?:writ|creat|add|draft|record|author|document|new|next|future|planned|e\.g)", re.IGNORECASE)


def cite_records(bundle: Bundle, project: Project) -> None:
    """Unless its reader has done so, or it numbers decisions of its own as `ADR-1`."""
    if bundle.fact(Successors) or any(item.id.startswith("ADR") for item in bundle.items):
        return
    cited = [each for each in bundle.documents if references_in(each.outline) and not each.is_blank_template]
    if not cited or any(each.outline.derive(_has_own_records) for each in cited):
        return
    finder, successors = Finder(paths.parent(cited[0].path), project), {}
    for document in cited if finder.logs else ():
        for citation, record in _citations(document, bundle, finder, project):
            bundle.citations.append(citation)
            if record and citation.elsewhere:
                bundle.borrowed[record.item] = citation.elsewhere
                successors[record.item] = record.successor_ids
    bundle.add_fact(Successors(successors))


def citation_of(reference: Reference, target: Item | None, source: Item | None, line: str, finder: Finder) -> Citation:
    is_full = 0 < len(reference.number) < reference.span.end_column - reference.span.column
    name = target or record_name(paths.name(reference.file))
    return Citation(
        name.id if name else f"ADR-{reference.number}",
        Kind.ADR,
        reference.span,
        target,
        source,
        Form.FULL if is_full else Form.SHORT,
        firm=bool(target) or _is_owed(reference, line, finder),
    )


def _is_owed(reference: Reference, line: str, finder: Finder) -> bool:
    """Whether it has to have a record. A link that leads nowhere is a broken link instead."""
    near = line[max(0, reference.span.column - _REACH) : reference.span.end_column + _REACH]
    return reference.is_firm and not (reference.file or _TO_WRITE.search(near) or finder.may_be_elsewhere(reference))


def _citations(
    document: Document, bundle: Bundle, finder: Finder, project: Project
) -> Iterator[tuple[Citation, Record | None]]:
    owners = _owners(document, bundle)
    for reference in filter(finder.is_ours, references_in(document.outline)):
        files, line = finder.files(reference), reference.span.line
        record = record_at(files[0], project) if files else None
        if record or not (files or reference.file):
            citation = citation_of(
                reference, record and record.item, owners.get(line), document.outline.lines[line], finder
            )
            citation.elsewhere = paths.parent(files[0]) if files else next(iter(finder.logs))
            yield citation, record


def _owners(document: Document, bundle: Bundle) -> Mapping[int, Item]:
    own = sorted((each for each in bundle.items if each.extent.path == document.path), key=lambda each: each.extent)
    return {line: item for item in own for line in item.extent.lines}


def _has_own_records(outline: Outline) -> bool:
    """A heading that opens with the ID, and is no link."""
    starts = {(each.line, each.column) for each in outline.headings}
    return any(each.span.start in starts for each in references_in(outline))
