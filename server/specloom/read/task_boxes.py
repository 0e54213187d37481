"""Where the checkboxes of a task list stand, and which of them only tick off checks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from specloom.markdown import BOX, Block, BlockKind, Box, Outline, box
from specloom.text import Span, regex

_MARKERS = r"[ >]*+(?:(?:[-*+]|\d{1,9}[.)]) *+)*+"
_OPENS_LINE = regex(rf"{_MARKERS}(?:\*\*)?(?=\[)")
_IN_QUOTE = regex(r" *>[ >]*")
_PLAIN = r"\[[ xX]\](?![(\[])"
# In the middle of a sentence, as in "put [x] on what is done", a box is only spoken of.
_TICKABLE = regex(rf"(?:^{_MARKERS}|[:|][ *]{{0,4}}|[^\w\x00-\x7f] ){_PLAIN}|{_PLAIN} *$")
IS_TASK = regex(rf"[\s*+-]*{BOX}")  # A line that opens with a box.
# A task that lost the line break before it.
GLUED = regex(r"(?<=[^\s>*+-]) ?- \[[ xX]\] \**(?=[A-Z]{0,4}-?\d)")
_KEY_TITLE = regex(r"\W*(?:\w+ )?(?:legend|key|markers|leyenda|legenda|l[eé]gende|凡例|图例|범례)\W*", re.I)
_CHECKS = regex(
    r"check ?list|definition of done|\bdod\b|\b(?:acceptance|success|exit|completion|done) (?:criteria|when)"
    r"|^[\W\d]*(?:\w+ )?(?:validation|verification|acceptance|sign.?off|gates?|prerequisites)\W*$"
    r"|crit[eéè]r(?:ios|es|i) d|lista de verifica|kriterien|критерии|чек-?лист"
    r"|チェックリスト|完了(?:条件|基準)|受け?入れ?|清单|清單|验收|驗收|完成标准|체크리스트|완료 (?:조건|기준)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class UnreadBoxes:
    """The fact that task lists have boxes which are neither a task nor part of one."""

    spans: list[Span]


def task_boxes(outline: Outline) -> dict[Block, Box]:
    """In order. A box that opens no block, as in a quote or a later cell, gets a block of its own."""
    found: dict[Block, Box] = {}
    for block in (each for each in outline.blocks if each.end > each.line + 1 or "[" in outline.lines[each.line]):
        if ticked := _box(outline, block):
            # Lines with a box and no bullet make one paragraph.
            found |= {} if block.kind is BlockKind.PARAGRAPH else {block: ticked}
        if block not in found or block.end > block.line + 1:
            found |= {each: inner for each in _inner(outline, block, block in found) if (inner := _box(outline, each))}
    return {block: ticked for block, ticked in found.items() if not _is_key(outline, block.line, ticked.end)}


def _box(outline: Outline, block: Block) -> Box | None:
    """`[P]` is a tag, and `[1]` a footnote."""
    found = box(outline, block, any_mark=True)
    return found if found and found.mark != "p" and not found.mark.isdigit() else None


def _inner(outline: Outline, block: Block, has_box: bool) -> Iterator[Block]:
    if block.cells:
        if block.header and not has_box and "[" in outline.lines[block.line]:
            openings = (_OPENS_LINE.match(outline.lines[block.line], cell.column) for cell in block.cells)
            cells = (replace(block, column=each.end()) for each in openings if each)
            yield from [each for each in cells if _box(outline, each)][:1]
        return
    for line in range(block.line + has_box, block.end):
        if "[" in outline.prose[line] and (opening := _OPENS_LINE.match(outline.prose[line])):
            end = line + 1
            while end < block.end and _quoted_depth(outline.lines[end]) > _quoted_depth(outline.lines[line]) > 0:
                end += 1
            heading = block if block.level else block.heading
            yield Block(BlockKind.ITEM, line, line + 1, opening.end(), marker="-", heading=heading, extent=end)


def _quoted_depth(line: str) -> int:
    return len(quote[0]) if (quote := _IN_QUOTE.match(line)) else 0


def _is_key(outline: Outline, line: int, after: int) -> bool:
    """A legend says what the marks mean."""
    if outline.lines[line][after:].lstrip().startswith("= "):
        return True
    keyed = outline.derive(_under_a_key)
    return bool(keyed and (block := outline.block_at(line)) and block.line in keyed)


def _under_a_key(outline: Outline) -> set[int]:
    labels = (outline.lines[each.end - 1].strip(" *") for each in outline.blocks if each.kind is BlockKind.PARAGRAPH)
    if not any(map(_is_key_title, (*map(outline.title, outline.headings), *labels))):
        return set()
    return {line for line, pair in outline.derive(_titles_by_line).items() if any(map(_is_key_title, pair))}


@lru_cache(maxsize=256)
def _is_key_title(title: str) -> bool:
    return bool(_KEY_TITLE.fullmatch(title))


def is_checklist(outline: Outline, block: Block) -> bool:
    """Whether the label or heading right above a box calls it a check."""
    return any(map(_CHECKS.search, outline.derive(_titles_by_line).get(block.line, ())))


def _titles_by_line(outline: Outline) -> dict[int, tuple[str, ...]]:
    """The document's title is no section: it may well be "Implementation checklist"."""
    titles: dict[int, tuple[str, ...]] = {}
    heading = label = ""
    for block in outline.blocks:
        if block.level:
            heading, label = "" if block is outline.headings[0] and block.level == 1 else outline.title(block), ""
        elif block.kind is BlockKind.PARAGRAPH and not block.parent:
            label = last.strip(" *") if len(last := outline.lines[block.end - 1]) < 60 else ""
        titles[block.line] = heading, label
    return titles


def unread_boxes(outline: Outline, owned: set[int]) -> list[Span]:
    """`owned` holds the lines of the tasks. Where there are none, the list may have been left inside a fence."""
    spans = []
    for number, written in enumerate(outline.source.lines):
        if "[" not in written:
            continue
        if number in owned:
            if written.count("- [") > 1 and (glued := GLUED.search(outline.prose[number])):
                start = glued.start() + glued[0].index("[")
                spans.append(Span.on_line(outline.path, number, start, start + 3))
            continue
        line = written if not owned and outline.fence_at(number) else outline.prose[number] or outline.lines[number]
        if (match := _TICKABLE.search(line)) and not _is_key(outline, number, match.end()):
            start = match.start() + match[0].rindex("[")
            spans.append(Span.on_line(outline.path, number, start, start + 3))
    return spans
