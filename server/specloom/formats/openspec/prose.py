"""Reads the proposal and the design."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from specloom.formats.openspec.facts import Part
from specloom.markdown.blocks import Block, BlockKind
from specloom.markdown.outline import Outline, strip_markup
from specloom.markdown.sections import Titles, sections
from specloom.model.documents import ScopeEntry
from specloom.model.items import Item, Kind, Naming
from specloom.text.span import Span
from specloom.text.words import shorten

_TITLES = Titles(
    {
        "why": "why$",
        "intent": "intent$",
        "changes": "what changes$",
        "scope": "scope$",
        "criteria": "success criteria",
        "deferred": r"deferred\b|needs discovery$",
        "risks": r"risks?\b",
    },
    "^",
)
_DECISIONS = re.compile(r"(?:\d+\.? )?(?:\w+ ){0,2}decisions(?: .*)?|.{0,4}决[策定]", re.IGNORECASE)
_DECISION = re.compile(r"decision\b(?: *\d+)? *[:.—–-] *(?=\S)", re.IGNORECASE)
_DECISION_ID = re.compile(r"(?:\*\*)?((?:A?D|DD)-?\d+)\b[\s*:.—–-]*")
_CRITERION_ID = re.compile(r"(?:\*\*)?(SC-?\d+)\b[\s*:.—–-]*")
_NUMBER = re.compile(r"\d+[.)] +")
_BOX = re.compile(r"(?:\[.?\] *)?")
_SET_ASIDE = re.compile(r"out[ -]of[ -]scope|non[ -]?goals|deferred", re.IGNORECASE)
_NOTHING = re.compile(r"\W*(?:none|n/a|nothing)\b", re.IGNORECASE)


@dataclass
class Proposal:
    why: Part | None
    what_changes: Part | None
    changes: list[ScopeEntry]
    criteria: list[Item]
    deferred: list[ScopeEntry]
    risks: str


def read_proposal(outline: Outline) -> Proposal:
    found = {name: section.block for name, section in reversed(list(sections(outline, _TITLES)))}
    risks = _part(outline, found.get("risks"))
    return Proposal(
        _part(outline, found.get("why") or found.get("intent")),
        _part(outline, found.get("changes") or found.get("scope")),
        _entries(outline, found.get("changes")),
        [_listed_item(outline, each, Kind.OUTCOME, _CRITERION_ID) for each in _bullets(outline, found.get("criteria"))],
        _entries(outline, found.get("deferred")),
        risks.text if risks else "",
    )


def read_decisions(outline: Outline) -> list[Item]:
    blocks = {each: None for each in outline.headings if _DECISION.match(outline.first_line(each))}
    for section in outline.headings:
        if section.level > 1 and section not in blocks and _DECISIONS.fullmatch(outline.title(section)):
            below = [block for block in outline.inside(section) if block.heading is section and not block.parent]
            headings = [block for block in below if block.kind is BlockKind.HEADING]
            bold = [b for b in below if b.kind is BlockKind.PARAGRAPH and _is_bold_title(outline.first_line(b))]
            blocks |= dict.fromkeys(headings or bold or [block for block in below if block.kind is BlockKind.ITEM])
    ordered = sorted(blocks, key=lambda block: block.line)
    return [_listed_item(outline, block, Kind.DECISION, _DECISION_ID, end) for block, end in _with_ends(ordered)]


def _is_bold_title(line: str) -> bool:
    rest = line.removeprefix("**")
    return rest != line and any(pattern.match(rest) for pattern in (_DECISION, _DECISION_ID, _NUMBER))


def _with_ends(blocks: list[Block]) -> Iterator[tuple[Block, int]]:
    """A paragraph that opens a decision holds all up to the next one."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.kind is BlockKind.PARAGRAPH and block.heading:
            yield block, min(block.heading.extent, following.line if following else block.heading.extent)
        else:
            yield block, block.extent


def _listed_item(outline: Outline, block: Block, kind: Kind, id_pattern: re.Pattern[str], end: int = 0) -> Item:
    end = end or block.extent
    line = outline.lines[block.line]
    box = _BOX.match(line, block.column)
    start = box.end() if box else block.column
    written = id_pattern.match(line, start)
    if prefix := written or _DECISION.match(line, start) or _NUMBER.match(line, start):
        start = prefix.end()
    title = strip_markup(outline.wording(block.line, block.end, start))
    columns = written.span(1) if written else (start, max(start, len(line.rstrip())))
    return Item(
        written[1] if written else shorten(title, 48) or kind.capitalize(),
        kind,
        Span.on_line(outline.path, block.line, *columns),
        outline.lines_span(block.line, end),
        title,
        outline.wording(block.line, end, start),
        Naming.WRITTEN if written else Naming.NONE,
        section=tuple(reversed([outline.title(heading) for heading in block.headings()])),
    )


def _part(outline: Outline, heading: Block | None) -> Part | None:
    if not heading:
        return None
    text = "\n".join(outline.source.lines[heading.line + 1 : heading.extent]).strip()
    extent = outline.lines_span(heading.line, heading.extent)
    return Part(outline.title(heading), outline.source.line_span(heading.line), extent, text)


def _bullets(outline: Outline, heading: Block | None) -> list[Block]:
    inside = outline.inside(heading) if heading else []
    bullets = [block for block in inside if block.kind is BlockKind.ITEM and not block.parent]
    bullets = [
        block
        for block in bullets
        if block.heading is heading or not (block.heading and _SET_ASIDE.search(outline.title(block.heading)))
    ]
    return [block for block in bullets if outline.title(block) and not _NOTHING.match(outline.title(block))]


def _entries(outline: Outline, heading: Block | None) -> list[ScopeEntry]:
    return [ScopeEntry(outline.span(block), outline.title(block)) for block in _bullets(outline, heading)]
