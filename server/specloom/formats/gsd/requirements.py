"""A milestone's requirements, and the table that says where each stands."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.markdown import Block, Field, Outline, Titles, bare_cells, box, tables_of
from specloom.model import Kind, State, Tag
from specloom.read.drafts import Definitions, Draft, build
from specloom.read.ids import Prefixes, id_pattern, parse_id
from specloom.read.requirements import requirement_drafts
from specloom.read.statuses import state_of
from specloom.text import Span, regex

_COLUMNS = Titles(
    {"id": r"^(?:req|id$|需求|要件)", "phase": "phase|阶段|フェーズ|fase", "status": "status|状态|状態|estado"}
)
_VERSION = regex(r"\W*(?:milestone )?v(\d+(?:\.(?:\d+|x))*)", re.IGNORECASE)
_LATER = regex(r"future|deferred|out of scope|backlog|later|next milestone|stretch|nice.to.have|post-", re.I)
_NO_PHASE = regex(r"\W*(?:v\d|future|deferred|backlog|out of scope|dropped|n/a)", re.IGNORECASE)


class TraceRow(NamedTuple):
    block: Block
    id: Span  # The cell.
    phase: Field
    status: Field | None


class Requirements(NamedTuple):
    definitions: Definitions
    rows: Sequence[TraceRow]


def read_requirements(outline: Outline, prefixes: Prefixes) -> Requirements:
    rows = list(_trace_rows(outline))
    traced = {row.block for row in rows}
    drafts = [each for each in requirement_drafts(outline, prefixes) if each.id and each.kind is not Kind.NOTE]
    # Tables cite, but for one that stands where the list should.
    drafts = [each for each in drafts if not each.block.cells] or [each for each in drafts if each.block not in traced]
    put_off = {
        parse_id(match)
        for row in rows
        if _NO_PHASE.match(row.phase.value) or (row.status and state_of(row.status.value) is State.SKIPPED)
        for match in id_pattern(prefixes).finditer(outline.source.slice(row.id))
    }
    current = next(filter(None, (_version(outline, each) for each in drafts if box(outline, each.block))), None)
    current = current or next(filter(None, (_version(outline, each) for each in drafts)), None)
    has_boxes = any(box(outline, each.block) and not _version(outline, each) for each in drafts)
    for draft in drafts:
        ticked = box(outline, draft.block, any_mark=True)
        draft.state = {"x": State.DONE, "": State.PENDING}.get(ticked.mark) if ticked else None
        version = _version(outline, draft)
        is_of_another = version and (version != current or (has_boxes and not ticked))
        if draft.id in put_off or is_of_another or any(map(_LATER.search, _titles(outline, draft))):
            draft.tags.add(Tag.DEFERRED)
    return Requirements(build(drafts, outline), rows)


def _titles(outline: Outline, draft: Draft) -> list[str]:
    """Of the sections of the document. A category's own name may have any words."""
    return [outline.title(each) for each in draft.block.headings() if each.level == 2]


def _version(outline: Outline, draft: Draft) -> str | None:
    return next((match[1] for title in _titles(outline, draft) if (match := _VERSION.match(title))), None)


def _trace_rows(outline: Outline) -> Iterator[TraceRow]:
    for table in tables_of(outline, outline.blocks, _COLUMNS):
        for row in table.rows if {"id", "phase"} <= set(table.columns[:4]) and table.columns[0] != "phase" else ():
            cells = bare_cells(outline, row)
            if "id" in cells and "phase" in cells and not row.is_struck:
                yield TraceRow(row.block, row.cells["id"].span, cells["phase"], cells.get("status"))
