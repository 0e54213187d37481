"""Summaries and traceability tables open their lines with IDs too. This tells them from definitions."""

import re
from collections import defaultdict

from specloom.markdown import Block, BlockKind, Outline, box
from specloom.model import Kind, Tag
from specloom.read.drafts import Draft
from specloom.read.ids import Id

_RESTATING_SECTION = re.compile(
    r"traceab|coverage|mapping|matrix|dependenc|execution order|parallel (?:opp|exam|exec)|change ?log|clarifications"
    r"|checklist|progress|summary|追溯|追踪|依赖关系|映射|トレーサ|追跡|추적|의존|rastreab|trazab",
    re.IGNORECASE,
)
_TRACE_LINE = re.compile(r"\W*(?:covers|implements)\b")
_RANKS = {BlockKind.HEADING: 0, BlockKind.ITEM: 1, BlockKind.PARAGRAPH: 2, BlockKind.ROW: 3}


def without_restatements(candidates: list[Draft], outline: Outline) -> list[Draft]:
    """Keeps each ID's definition, and any real second definition of it."""

    def restates(draft: Draft) -> bool:
        return Tag.RETIRED not in draft.tags and outline.derive(_is_restating, draft.block.heading)

    headings = {draft.block: draft.kind for draft in candidates if draft.block.level}
    # Under `### Decision-2`, the line `Decision-2 covers: ...` cites it, even when it has the number wrong.
    candidates = [
        draft
        for draft in candidates
        if draft.block.marker or not (_is_trace_line(draft, outline) and _is_under(draft, headings))
    ]
    first: dict[Id | None, Draft] = {}
    for draft in sorted(candidates, key=lambda each: (restates(each), Tag.RETIRED in each.tags, _rank(each, outline))):
        first.setdefault(draft.id, draft)
    settled = {draft.id.stem for draft in first.values() if draft.id and not restates(draft)}
    sections = defaultdict(list)
    for draft in candidates:
        sections[draft.block.header or draft.block.heading, draft.block.kind].append(draft)
    kept = []
    for section in sections.values():
        new = [draft for draft in section if first[draft.id] is draft]
        repeats = [draft for draft in section if first[draft.id] is not draft]
        known = {draft.id for draft in repeats} - {draft.id for draft in new}
        is_titled_summary = restates(section[0]) and (bool(known) or section[0].block.kind is BlockKind.ROW)
        is_summary = is_titled_summary or len(known) > max(1, len(new))
        # An unknown ID in a summary of known ones is a dangling reference.
        kept += [
            each for each in new if _has_box(each, outline) or not (is_summary and each.id and each.id.stem in settled)
        ]
        if not is_titled_summary and (not is_summary or _has_box(section[0], outline)):
            kept += [each for each in repeats if _duplicates(each, first[each.id], new, outline)]
    return kept


def _is_restating(outline: Outline, heading: Block | None) -> bool:
    # The document's title is no section: a feature may be called "Dependency updates".
    if heading is None or heading is outline.headings[0]:
        return False
    title = outline.title(heading)
    if re.search(r"Phase \d|\bStory \d|[A-Z]-\d", title):
        return False
    return bool(_RESTATING_SECTION.search(title)) or outline.derive(_is_restating, heading.heading)


def _is_trace_line(draft: Draft, outline: Outline) -> bool:
    return bool(_TRACE_LINE.match(outline.lines[draft.span.line], draft.span.end_column))


def _is_under(draft: Draft, headings: dict[Block, Kind]) -> bool:
    return any(headings.get(heading) is draft.kind for heading in draft.block.headings())


def _has_box(draft: Draft, outline: Outline) -> bool:
    return draft.kind is Kind.TASK and bool(box(outline, draft.block))


def _rank(draft: Draft, outline: Outline) -> int:
    return -1 if _has_box(draft, outline) else _RANKS[draft.block.kind]


def _duplicates(draft: Draft, first: Draft, new_beside: list[Draft], outline: Outline) -> bool:
    is_inside = first.span.line < draft.span.line < first.block.extent and first.block.kind is not BlockKind.PARAGRAPH
    if is_inside or Tag.RETIRED in draft.tags or draft.kind is Kind.NOTE:
        return False
    if _rank(draft, outline) != _rank(first, outline):
        return bool(new_beside) and draft.block.kind is not BlockKind.ROW and not _has_box(first, outline)
    if draft.block.level:
        is_continuation = re.search(r"\bcont(?:inued|'?d|\.)", outline.title(draft.block))
        return draft.block.level == first.block.level and not is_continuation
    if _is_trace_line(draft, outline) and not _is_trace_line(first, outline):
        return False
    is_bold = [outline.lines[each.span.line][: each.span.column].count("**") % 2 for each in (draft, first)]
    return bool(new_beside) or (is_bold[0] == is_bold[1] and draft.block.kind is not BlockKind.ROW)
