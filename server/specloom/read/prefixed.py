"""Definitions that open with a written ID: `FR-001`, `Decision-2`, `Task #4`, `T014`, `User Story 2`."""

import re
from collections.abc import Callable, Iterator
from itertools import zip_longest

from specloom.markdown import BOX, Block, BlockKind, Outline
from specloom.model import Kind, Naming, Tag
from specloom.read.drafts import Draft
from specloom.read.ids import END, Id, Prefixes, id_pattern, parse_id, shown_id, with_last_number
from specloom.read.restatements import without_restatements
from specloom.text import Span

Classify = Callable[[Id, Block], Kind | None]

_DECORATION = re.compile(
    rf"(?:{BOX})?(?:[ *_~`]|\[[^\]\d]{{1,24}}\](?!\()|[^\w\x00-\x7f]|\d{{1,2}}(?:\.\d{{1,2}})*\.? )*+\[?"
)
_SUB_NUMBER = re.compile(rf"-(\d{{1,3}}){END}")
_AFTER_ID = re.compile(r"[*_`~\]]*\s*(?:[:.|(\[—–-]|$|implements\b|covers\b)|[*_`~\]]+\s")
_MORE_IDS = re.compile(r"[*_`]*\s*(?P<joint>/|,|&|\+|~(?!~)|\.{2,3}|…|–|-|→|->|to\b|through\b|and\b)\s*[*_`]*")
_GONE = (
    r"removed|retired|deprecated|withdrawn|superseded|obsolete|dropped|deleted|moved|descoped|cancell?ed"
    r"|已?删除|已?移除|已?废弃|移至|削除|廃止|삭제|폐기|removido|eliminado"
)
_RETIRED_LABEL = re.compile(
    rf"[\s*_:—–-]*(?:[(\[](?:{_GONE})\b[^)\]]*[)\]]|(?:{_GONE})[*_]*(?:$|[.:;(]| [—–(-]| (?:by|to|in) ))", re.I
)
_STRUCK_TEXT = re.compile(rf"[\s*_:—–-]*~~.*~~(?:\W*$|.{{0,40}}(?:{_GONE}))", re.IGNORECASE)
_RETIRED_RUN = 100


def prefixed_drafts(outline: Outline, prefixes: Prefixes, classify: Classify) -> list[Draft]:
    """`classify` gives an ID's kind, or None for one that this document can only cite."""
    candidates = []
    for block in filter(None, map(outline.block_at, outline.scan(_blocks_with_ids, prefixes))):
        # Lines such as `**FR-001**: ...` follow each other with no blank line between.
        lines = range(block.line, block.end if block.kind is BlockKind.PARAGRAPH else block.line + 1)
        found = [drafts for line in lines if (drafts := list(_on_line(outline, block, line, prefixes, classify)))]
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
    if (sub := _SUB_NUMBER.match(text, end)) and not match["named"] and len(sub[1]) != len(match["number"]):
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
