"""Definitions that open with a written ID: `FR-001`, `Decision-2`, `Task #4`, `T014`, `User Story 2`.

Summaries and traceability tables open their lines with IDs too, and are told from definitions here.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import zip_longest

from specloom.markdown import BOX, Block, BlockKind, Outline, box
from specloom.model import Kind, Naming, Tag
from specloom.read import words
from specloom.read.drafts import Draft
from specloom.read.ids import SUB_NUMBER, Id, Prefixes, id_pattern, parse_id, shown_id, with_last_number
from specloom.text import Span, regex

Classify = Callable[[Id, Block], Kind | None]

_DECORATION = regex(
    rf"(?:{BOX}[ *_]*+(?:{words.STATE_LABEL})?)?"
    rf"(?:[ *_~`]|\[[^\]\d]{{1,24}}\](?!\()|[^\w\x00-\x7f]|\d{{1,2}}(?:\.\d{{1,2}})*\.? )*+\[?"
)
_AFTER_ID = regex(r"[*_`~\]]*\s*(?:[:.|(\[—–-]|$|implements\b|covers\b)|[*_`~\]]+\s")
_MORE_IDS = regex(r"[*_`]*\s*(?P<joint>/|,|&|\+|~(?!~)|\.{2,3}|…|–|-|→|->|to\b|through\b|and\b)\s*[*_`]*")
_GONE = words.REMOVED
_RETIRED_LABEL = regex(
    rf"[\s*_:—–-]*(?:[(\[](?:{_GONE})\b[^)\]]*[)\]]|(?:{_GONE})[*_]*(?:$|[.:;(]| [—–(-]| (?:by|to|in) ))", re.I
)
_STRUCK_TEXT = regex(rf"[\s*_:—–-]*~~.*~~(?:\W{{0,40}}$|.{{0,40}}(?:{_GONE}))", re.IGNORECASE)
_RETIRED_RUN = 100
_RESTATING_SECTION = regex(
    r"traceab|coverage|mapping|matrix|dependenc|execution order|parallel (?:opp|exam|exec)|change ?log|clarifications"
    r"|acceptance scenarios"
    r"|checklist|progress|summary|追溯|追踪|依赖关系|映射|トレーサ|追跡|추적|의존|rastreab|trazab",
    re.IGNORECASE,
)
_OBLIGATION = regex(r"\b(?:MUST|SHALL|must|shall)\b")
_TRACE_LINE = regex(r"\W*(?:covers|implements)\b")
_RANKS = {BlockKind.HEADING: 0, BlockKind.ITEM: 1, BlockKind.PARAGRAPH: 2, BlockKind.ROW: 3}


def prefixed_drafts(outline: Outline, prefixes: Prefixes, classify: Classify) -> list[Draft]:
    """`classify` gives an ID's kind, or None for one that this document can only cite."""
    candidates = []
    for block in filter(None, map(outline.block_at, outline.scan(_blocks_with_ids, prefixes))):
        found = [drafts for n in block.openings if (drafts := list(_on_line(outline, block, n, prefixes, classify)))]
        for drafts, following in zip_longest(found, found[1:]):
            for draft in drafts:
                draft.end = following[0].span.line if following else None
                candidates.append(draft)
    return without_restatements(candidates, outline)


def _blocks_with_ids(outline: Outline, lines: range, prefixes: Prefixes) -> Iterator[int]:
    for block in outline.blocks_in(lines.start, lines.stop):
        if id_pattern(prefixes).search("\n".join(outline.lines[block.line : block.end])):
            yield block.line


def _on_line(outline: Outline, block: Block, line: int, prefixes: Prefixes, classify: Classify) -> Iterator[Draft]:
    text = outline.lines[line]
    lead = _DECORATION.match(text, block.column if line == block.line else 0)
    match = id_pattern(prefixes).match(text, lead.end()) if lead else None
    if not lead or not match or not (kind := classify(parsed := parse_id(match), block)):
        return
    shown, end = shown_id(match, parsed), match.end()
    if (sub := SUB_NUMBER.match(text, end)) and not match["named"] and len(sub[1]) != len(match["number"]):
        parsed, shown, end = parsed._replace(number=(*parsed.number, int(sub[1]))), shown + sub[0], sub.end()
    draft = Draft(parsed, shown, kind, block, Span.on_line(outline.path, line, match.start(), end))
    others, after = _run_after(draft, text, prefixes)
    if "~~" in lead[0] or _RETIRED_LABEL.match(text, after) or _STRUCK_TEXT.match(text, after):
        for each in (draft, *others):
            each.tags.add(Tag.RETIRED)
            each.body = after
            yield each
    elif not others and _is_defining(block, lead, text, end):
        yield draft
    elif kind is Kind.TASK and lead["box"] is not None:  # `- [ ] T005-T007 Write the three forms`
        for each in (draft, *others):
            each.body = after
            yield each


def _is_defining(block: Block, lead: re.Match[str], text: str, end: int) -> bool:
    if block.kind is BlockKind.HEADING or (block.kind is BlockKind.ITEM and lead["box"] is not None):
        return True
    if block.kind is BlockKind.ROW:
        return block.header is not None and len(block.cells) > 1
    if block.kind is BlockKind.PARAGRAPH:
        return bool(re.match(r"[*_`\]]*\s*(?::|[—–] |implements\b|covers\b|\([^)]*\)\W*:)", text[end:]))
    if SUB_NUMBER.match(text, end):  # A range: "- Property 1-2 hold".
        return False
    # "- FR-003 is the hard one" is a remark, and "- FR-003 The kiosk MUST" a definition.
    return bool(_AFTER_ID.match(text, end) or re.match(r" +[^a-z\s]", text[end : end + 9]))


def _run_after(first: Draft, text: str, prefixes: Prefixes) -> tuple[list[Draft], int]:
    """The further IDs of `FR-K6 / FR-K7` or `SC-4 ~ SC-9`, and where they end."""
    drafts, end = [first], first.span.end_column
    while (joint := _MORE_IDS.match(text, end)) and (match := id_pattern(prefixes).match(text, joint.end())):
        previous, parsed = drafts[-1].id, parse_id(match)
        if not previous or parsed.stem != previous.stem or not parsed.number or len(drafts) > _RETIRED_RUN:
            break
        if joint["joint"] not in ("/", ",", "&", "+", "and"):
            between = Span.on_line(first.span.path, first.span.line, *joint.span("joint"))
            for number in range(previous.number[-1] + 1, parsed.number[-1])[:_RETIRED_RUN]:
                inner = Id(parsed.stem, (*parsed.number[:-1], number))
                drafts.append(
                    Draft(inner, with_last_number(match[0], number), first.kind, first.block, between, Naming.NONE)
                )
        span = first.span._replace(column=match.start(), end_column=match.end())
        drafts.append(Draft(parsed, shown_id(match, parsed), first.kind, first.block, span))
        end = match.end()
    return drafts[1:], end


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
        # An unknown ID in a summary of known ones is a dangling reference, unless it is worded as a requirement.
        kept += [
            each
            for each in new
            if _has_box(each, outline)
            or not (is_summary and each.id and each.id.stem in settled)
            or (not is_titled_summary and _OBLIGATION.search(outline.lines[each.span.line]))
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
