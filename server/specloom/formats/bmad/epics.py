"""The epics and stories that a file plans."""

import re
from collections.abc import Collection

from specloom.formats.bmad.tracker import Tracker
from specloom.markdown import Block, Outline
from specloom.model import Kind, Naming, State, Tag
from specloom.read.drafts import Definitions, Draft, build
from specloom.read.ids import Id, parse_number
from specloom.read.numbered import Numbering, is_title
from specloom.text import Span, regex

EPIC = Numbering("EPIC", "Epic ", r"(?:Epics?|EPIC) ")
_STORY = regex(
    r"[^\w~]*+(?P<struck>~~)?\W*+(?P<whole>Story (?P<number>\d{1,3}(?:[.-]\d{1,3}){1,2})(?P<suffix>[a-z])?)\b"
)
_GIVEN_UP = regex(r"[(\[—–-] ?\**(?:deferred|removed|cancel+ed|dropped|superseded|descoped|merged|post.?mvp)", re.I)
_COVERAGE_MAP = regex(r"coverage map", re.IGNORECASE)

States = frozenset[tuple[Id, State | None]]


def states_in(tracker: Tracker) -> States:
    found: dict[Id, State | None] = {}
    for each in tracker.values():
        if each.epic:
            found[EPIC.id(each.epic)] = each.state
        elif (number := each.story) and number[0].isdigit():
            found.setdefault(story_id(".".join(number)), each.state)
    return frozenset(found.items())


def story_id(number: str) -> Id:
    """As the shared scanner reads "Story 1.2"."""
    digits = number.rstrip("abcdefghijklmnopqrstuvwxyz")
    return Id("US", parse_number(digits), number[len(digits) :])


def read_epics(outline: Outline, states: States, known: Collection[Id]) -> Definitions:
    """Without those `known` from another file. An epic that is headed twice is defined where its stories are."""
    state_of, drafts = dict(states), dict[Id | None, Draft]()
    found = [draft for each in outline.headings if (draft := EPIC.draft(outline, each) or _story(outline, each))]
    stories = [each.block for each in found if each.id and each.id.stem != EPIC.stem]
    in_full = {heading for each in stories for heading in each.headings()}
    for draft in sorted(found, key=lambda each: each.block not in in_full and each.block not in stories):
        line = outline.lines[draft.span.line]
        # Version 4 has no colon after the number, and "Epic 1 Summary" has no stories.
        defines = is_title(outline, draft) or draft.block in in_full or draft.block in stories
        if draft.id and draft.id not in known and defines:
            draft.state = state_of.get(draft.id)
            draft.tags.update([Tag.DEFERRED] if _GIVEN_UP.search(line) else ())
            drafts.setdefault(draft.id, draft)
    return build(list(drafts.values()), outline)


def coverage_maps(outline: Outline) -> list[range]:
    """The lines of each that has some text."""
    found = (
        range(each.line + 1, each.extent) for each in outline.headings if _COVERAGE_MAP.search(outline.title(each))
    )
    return [lines for lines in found if any("FR" in outline.source.lines[number] for number in lines)]


def _story(outline: Outline, heading: Block) -> Draft | None:
    if not (match := _STORY.match(outline.lines[heading.line], heading.column)):
        return None
    span, tags = (
        Span.on_line(outline.path, heading.line, *match.span("whole")),
        {Tag.RETIRED} if match["struck"] else set(),
    )
    id_ = story_id(match["number"] + (match["suffix"] or ""))
    return Draft(id_, match["whole"], Kind.TASK, heading, span, Naming.NONE, tags=tags)
