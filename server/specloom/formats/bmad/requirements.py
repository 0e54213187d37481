"""The PRD's requirements, and the inventories that repeat them or add those of a later round of work."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specloom.markdown import Block, Outline
from specloom.matching.terms import key_terms
from specloom.model import Item, Kind, Tag
from specloom.read.definitions import Index
from specloom.read.drafts import Definition, Definitions, Draft, build
from specloom.read.ids import Prefixes
from specloom.read.requirements import requirement_drafts
from specloom.text import regex

_LATER = regex(
    r"(?i:[(\[](?:[^()\[\]]{0,30}\W)?(?:post.?mvp|future|deferred|growth|vision|out of scope|won.?t|v2|phase [2-9])\b"
    r"|^\W*(?:post.?mvp|growth|vision)\b)"
)
_NOT_AN_INVENTORY = regex(r"coverage|\bmap\b|traceab|^\W*(?:epic|story) ", re.IGNORECASE)


class Inventory(NamedTuple):
    own: Sequence[Definition]  # What the PRD does not define, and this file does.
    copies: frozenset[int]  # The lines that repeat a requirement.
    owners: dict[int, Item]
    is_later_round: bool = False


def read_prd(outline: Outline, prefixes: Prefixes) -> Definitions:
    return build(_drafts(outline, prefixes), outline)


def inventory_of(outline: Outline, prefixes: Prefixes, prd: Index, *, is_main: bool) -> Inventory:
    """The main epics only copy the PRD. A file for a later round has IDs of its own, which may count from 1 again."""
    listed = outline.derive(_listed, prefixes)
    functional = [each for each in listed.found if Tag.CROSSCUTTING not in each.item.tags] or listed.found
    alike = sum(_is_copy(each, prd) for each in functional)
    if 2 * alike < len(functional) and not (is_main and any(each.id and prd.find(each.id) for each in functional)):
        return Inventory(listed.found, frozenset(), listed.owners, is_later_round=True)
    own = [
        each
        for each in listed.found
        if each.id and not prd.find(each.id) and (not is_main or _is_numbered_here(each, prd))
    ]
    items = {each.item for each in own}
    copies = frozenset(line for line, item in listed.owners.items() if item not in items)
    return Inventory(own, copies, {line: item for line, item in listed.owners.items() if item in items})


def _listed(outline: Outline, prefixes: Prefixes) -> Definitions:
    def is_listed(draft: Draft) -> bool:
        above = [outline.title(each) for each in draft.block.headings() if each.level > 1]
        is_in_place = any("requirement" in each.lower() for each in above) or "requirements" in outline.path
        return is_in_place and not any(map(_NOT_AN_INVENTORY.search, above[:1]))

    return build(list(filter(is_listed, _drafts(outline, prefixes))), outline)


def _drafts(outline: Outline, prefixes: Prefixes) -> list[Draft]:
    drafts = [each for each in requirement_drafts(outline, prefixes) if each.kind is Kind.REQUIREMENT and each.id]
    heads = {(each.id.stem, each.id.number[:-1]) for each in drafts if each.id}
    labels = _labels_above(outline)
    for draft in drafts:
        assert draft.id
        if draft.id[:2] in heads and draft.id.number:
            draft.kind = Kind.GROUP
        if draft.id.root in ("NFR", "RNF"):  # The coverage map is for the functional ones.
            draft.tags.add(Tag.CROSSCUTTING)
        titles = [outline.title(each) for each in draft.block.headings() if each.level > 1]
        if any(map(_LATER.search, [outline.lines[draft.span.line], *titles, labels.get(draft.block, "")])):
            draft.tags.add(Tag.DEFERRED)
    return drafts


def _labels_above(outline: Outline) -> dict[Block, str]:
    """The bold line that introduces each item's list."""
    found, label = {}, ""
    for block in outline.blocks:
        if block.marker or block.parent:
            found[block] = label
        else:
            label = outline.first_line(block) if outline.first_line(block).startswith("**") else ""
    return found


def _is_numbered_here(listed: Definition, prd: Index) -> bool:
    """A PRD often has its NFRs, and some other series, in prose that the epics number."""
    return Tag.CROSSCUTTING in listed.item.tags or bool(listed.id and listed.id.stem not in prd.series)


def _is_copy(listed: Definition, prd: Index) -> bool:
    if not listed.id or not (original := prd.find(listed.id)):
        return False
    ours, theirs = key_terms(listed.item.text), key_terms(original.text)
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))
