"""Turns the definitions found in a document into nested items with their text."""

import re
from bisect import bisect_left
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import Block, Outline, after_box, strip_markup
from specloom.model import Item, Kind, Naming, State, Tag
from specloom.read.ids import Id
from specloom.read.stubs import is_stub
from specloom.text import Span, regex, shorten

_LEAD_IN = regex(r"^(?:[\s:：.．|—–-]|\*\*|__|~~(?=[\s:：]))+")
_ESCAPE = regex(r"\\(?=[\[\]_*<>#]|\. )")
_TITLE_TAGS = regex(r"^(?:\[[^\]]{1,24}\](?!\()\s*|\(P\)\s*)+")
# `implements: Decision-1 (FR-001) — ` says what a task serves. What it does comes after, or on the next line.
_TRACE_CLAUSE = regex(r"implements:[^\n]*?(?: [—–-] |\n)(?=\S)")
_DEFERRED = regex(
    r"^\W*(?:\d[\d.]*\s*)?(?:deferred|future|backlog|out of scope|non-goals|post-mvp)\b|(?-i:\bDEFERRED\b)"
    r"|[(\[]deferred"
    r"|今後の|将来の|延期|暂缓|향후",
    re.IGNORECASE,
)


@dataclass
class Draft:
    id: Id | None
    shown: str
    kind: Kind
    block: Block
    span: Span
    naming: Naming = Naming.WRITTEN
    state: State | None = None
    tags: set[Tag] = field(default_factory=set)
    body: int | None = None  # The column at which its text starts, when that is not right after the span.
    end: int | None = None  # One past its last line, when that is not where its block ends.
    key: str = ""  # For an ID that is not of the kit's shape.
    wording: tuple[str, str] | None = None  # Its title and text, where a format words those in its own way.

    @property
    def essence(self) -> tuple[object, ...]:
        """Equal for drafts that give the same item from the same text."""
        names = self.id, self.shown, self.kind, self.naming, self.key, self.wording
        return names, self.block, self.span, self.body, self.end, self.state, frozenset(self.tags)

    @classmethod
    def unnamed(cls, kind: Kind, block: Block, outline: Outline, column: int) -> "Draft":
        span = outline.span(block)
        span = span._replace(column=column, end_column=max(column, span.end_column))
        return cls(None, "", kind, block, span, Naming.NONE, body=column)


class Definition(NamedTuple):
    item: Item
    id: Id | None
    block: Block


class Definitions(NamedTuple):
    found: list[Definition]
    owners: dict[int, Item]  # The innermost item of each line.


def listed_draft(outline: Outline, block: Block, kind: Kind, id_: re.Pattern[str], label: re.Pattern[str]) -> Draft:
    """A block that is an item by its place alone. It may open with an ID, which is `id_`'s first group, or a label."""
    line, start = outline.lines[block.line], after_box(outline, block)
    if written := id_.match(line, start):
        return Draft(
            None, written[1], kind, block, Span.on_line(outline.path, block.line, *written.span(1)), body=written.end()
        )
    return Draft.unnamed(kind, block, outline, prefix.end() if (prefix := label.match(line, start)) else start)


def is_deferred(outline: Outline, heading: Block | None) -> bool:
    # The document's title is not a section: a feature may be called "Deferred payments".
    if heading is None or heading is outline.headings[0]:
        return False
    return bool(_DEFERRED.search(outline.title(heading))) or outline.derive(is_deferred, heading.heading)


def section_titles(outline: Outline, heading: Block | None) -> tuple[str, ...]:
    return (*outline.derive(section_titles, heading.heading), outline.title(heading)) if heading else ()


def build(drafts: list[Draft], outline: Outline) -> Definitions:
    drafts = sorted(drafts, key=lambda draft: draft.span)
    extents = [outline.lines_span(draft.span.line, draft.end or draft.block.extent) for draft in drafts]
    owner_of = {line: index for index, span in enumerate(extents) for line in span.lines}
    found: list[Definition] = []
    enclosing: list[Item] = []
    for index, (draft, extent) in enumerate(zip(drafts, extents, strict=True)):
        while enclosing and not enclosing[-1].extent.line < extent.line <= enclosing[-1].extent.end_line:
            enclosing.pop()
        own = [line for line in extent.lines[1:] if owner_of[line] == index]
        enclosing.append(_item(draft, extent, own, enclosing[-1] if enclosing else None, outline))
        found.append(Definition(enclosing[-1], draft.id, draft.block))
    return Definitions(found, {line: found[index].item for line, index in owner_of.items()})


def _item(draft: Draft, extent: Span, own_lines: list[int], parent: Item | None, outline: Outline) -> Item:
    block = draft.block
    first = outline.visible[extent.line][draft.span.end_column if draft.body is None else draft.body :]
    if block.level and first.rstrip().rstrip("#").endswith(" "):
        first = first.rstrip().rstrip("#")
    lines = (first.rstrip(" |") if block.cells else first, *[outline.visible[line] for line in own_lines])
    title, text = draft.wording or _title_and_text(lines, 1 + bisect_left(own_lines, block.end))
    if outline.derive(is_deferred, block.heading):
        draft.tags.add(Tag.DEFERRED)
    if is_stub(text) and draft.kind in (Kind.TASK, Kind.DECISION):
        draft.tags.add(Tag.STUB)
    return Item(
        draft.shown or shorten(title, 48) or f"line {extent.line + 1}",
        draft.kind,
        draft.span,
        extent,
        title,
        text,
        draft.naming,
        draft.key or (_key(draft.id) if draft.id and draft.kind is not Kind.NOTE else ""),
        parent,
        draft.state,
        frozenset(draft.tags),
        outline.derive(section_titles, block.heading),
    )


@lru_cache(maxsize=1024)
def _key(parsed: Id) -> str:
    return parsed.key


@lru_cache(maxsize=1024)
def _title_and_text(lines: tuple[str, ...], wrapped: int) -> tuple[str, str]:
    """The first `wrapped` lines are one paragraph."""
    lines = tuple(_ESCAPE.sub("", line) for line in lines)
    first = _LEAD_IN.sub("", " ".join(lines[:wrapped]))
    if first.count("**") % 2:  # The bold began before the ID.
        first = first.replace("**", "", 1)
    text = "\n".join(filter(None, (" ".join(line.split()) for line in (first, *lines[wrapped:]))))
    described = text[clause.end() :] if (clause := _TRACE_CLAUSE.match(text)) else text
    return _TITLE_TAGS.sub("", strip_markup(described.partition("\n")[0])), text
