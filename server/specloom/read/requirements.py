"""What a requirements document defines."""

import re

from specloom.markdown import Block, BlockKind, Outline, after_box
from specloom.model import Kind, Tag
from specloom.read.criteria import REQUIREMENT_WORD, numbered_drafts
from specloom.read.drafts import Definitions, Draft, build, section_titles
from specloom.read.ids import Id, Prefixes, kind_of
from specloom.read.prefixed import prefixed_drafts
from specloom.read.scope import scope_entries

_OWN_KINDS = (Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME)
_REQUIREMENT_SECTION = re.compile(
    rf"{REQUIREMENT_WORD}|acceptance|criteria|features|验收|受入|功能|機能", re.IGNORECASE
)
_OTHER_SECTION = re.compile(
    r"\b(?:scope|goals?|risks?|questions?|assumptions?|background|context|glossary|references?|success|metrics|done"
    r"|dependenc\w+|users?(?! stor)|personas?|who|why|overview|timeline|notes|edge cases|entities|change ?log"
    r"|contents)\b"
    r"|范围|风险|背景|术语|用語|参考|成功",
    re.IGNORECASE,
)
_SCENARIO = re.compile(
    r"(?:\bgiven\b|\bdad[oa]s?\b|假设|假定|给定|前提|주어진)(?s:.{0,600}?)(?:\bthen\b|\bentão\b|\bentonces\b|那么|则|그러면)"
    r"|(?:acceptance (?:scenarios?|criteria|tests?)|验收|驗收|受け?入れ?|수락|인수|수용|de aceit"
    r"|de acept)[^\n]{0,40}\s+(?:[-*+|]|\d+[.)]) ?\w*\W*\w"
    r"|acceptance (?:scenarios?|criteria|tests?)\W{1,5}\w+ \w",
    re.IGNORECASE,
)
_SHORTEST_REQUIREMENT = 8


def read_requirements(outline: Outline, prefixes: Prefixes) -> Definitions:
    def classify(parsed: Id, _block: Block) -> Kind | None:
        kind = kind_of(parsed, prefixes)
        return kind if kind in _OWN_KINDS else None if kind else Kind.NOTE

    drafts = prefixed_drafts(outline, prefixes, classify)
    has_requirements = any(draft.kind is Kind.REQUIREMENT for draft in drafts)
    numbered = numbered_drafts(outline, allow_bare_headings=not has_requirements)
    taken = {draft.span.line for draft in numbered}
    drafts = [draft for draft in drafts if draft.span.line not in taken] + numbered
    if not has_requirements and not numbered:
        drafts += [] if _promote_notes(drafts, outline) else _unnamed_requirements(drafts, outline)
    for story in (draft for draft in drafts if draft.kind is Kind.STORY):
        fenced = [n for n in range(story.block.line, story.block.extent) if outline.fence_at(n)]
        text = "\n".join(
            outline.lines[story.block.line : story.block.extent] + [outline.source.lines[n] for n in fenced]
        )
        if _SCENARIO.search(text) or story.block.kind is not BlockKind.HEADING:  # A one-line story has no room for any.
            story.tags.add(Tag.HAS_SCENARIO)
    return build(drafts, outline)


def _sections(block: Block, outline: Outline) -> tuple[str, ...]:
    titles = outline.derive(section_titles, block.heading)
    return titles[1:] if titles and outline.headings[0].level == 1 else titles


def _promote_notes(drafts: list[Draft], outline: Outline) -> bool:
    """With no familiar IDs, a home-made series such as `AC1` or `AUTH-3` holds the requirements."""
    promoted = False
    for draft in drafts:
        sections = _sections(draft.block, outline)
        in_section = any(map(_REQUIREMENT_SECTION.search, sections)) and not _OTHER_SECTION.search(sections[-1])
        if draft.kind is Kind.NOTE and draft.id and (draft.id.root == "AC" or in_section):
            draft.kind, promoted = Kind.REQUIREMENT, True
    return promoted


def _unnamed_requirements(named: list[Draft], outline: Outline) -> list[Draft]:
    """List items: those of the requirement sections where there are any, else those of no other purpose."""
    scope = {entry.span.line for entries in outline.derive(scope_entries) for entry in entries}
    taken = scope | {line for draft in named for line in range(draft.block.line, draft.block.extent)}
    items, label = [], ""
    for block in outline.blocks:
        if block.kind is not BlockKind.ITEM:
            label = (
                label if block.parent else outline.title(block)[:40] if outline.first_line(block)[:2] == "**" else ""
            )
        elif not block.parent and block.line not in taken and len(outline.title(block)) >= _SHORTEST_REQUIREMENT:
            is_metadata = not _sections(block, outline) and re.match(
                r"\*\*[^*]{1,20}(?:\*\*:|:\*\*)", outline.first_line(block)
            )
            items += [] if is_metadata else [(block, [*_sections(block, outline), *filter(None, [label])])]
    neutral = [(block, titles) for block, titles in items if not _is_other(titles)]
    chosen = [block for block, titles in neutral if any(map(_REQUIREMENT_SECTION.search, titles))]
    return [
        Draft.unnamed(Kind.REQUIREMENT, block, outline, after_box(outline, block))
        for block in chosen or [block for block, _ in neutral]
    ]


def _is_other(titles: list[str]) -> bool:
    return any(_OTHER_SECTION.search(title) and not re.search(REQUIREMENT_WORD, title, re.I) for title in titles)
