"""Reads the proposal."""

import re
from dataclasses import dataclass

from specloom.formats.openspec.facts import Part
from specloom.markdown import Block, BlockKind, Field, Outline, Titles, sections_of
from specloom.model import Item, Kind
from specloom.read import words
from specloom.read.drafts import build, listed_draft
from specloom.text import regex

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
_CRITERION_ID = regex(r"(?:\*\*)?(SC-?\d+)\b[\s*:.—–-]*")
_NUMBER = regex(r"\d+[.)] +")
_SET_ASIDE = regex(r"out[ -]of[ -]scope|non[ -]?goals|deferred", re.IGNORECASE)
_NOTHING = regex(rf"\W*{words.NOTHING}", re.IGNORECASE)


@dataclass
class Proposal:
    why: Part | None
    what_changes: Part | None
    changes: list[Field]
    criteria: list[Item]
    deferred: list[Field]
    risks: str


def read_proposal(outline: Outline) -> Proposal:
    found = {name: section.block for name, section in reversed(list(sections_of(outline, _TITLES)))}
    risks = _part(outline, found.get("risks"))
    criteria = [
        listed_draft(outline, each, Kind.OUTCOME, _CRITERION_ID, _NUMBER)
        for each in _bullets(outline, found.get("criteria"))
    ]
    return Proposal(
        _part(outline, found.get("why") or found.get("intent")),
        _part(outline, found.get("changes") or found.get("scope")),
        _entries(outline, found.get("changes")),
        [each.item for each in build(criteria, outline).found],
        _entries(outline, found.get("deferred")),
        risks.text if risks else "",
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


def _entries(outline: Outline, heading: Block | None) -> list[Field]:
    return [Field(outline.span(block), outline.title(block)) for block in _bullets(outline, heading)]
