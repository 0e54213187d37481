"""The phases of a roadmap."""

from collections.abc import Mapping
from typing import NamedTuple

from specloom.markdown import Outline, box, line_fields
from specloom.model import Item, State
from specloom.read.drafts import Definitions, Draft, build
from specloom.read.ids import Id
from specloom.read.numbered import Numbering, is_title
from specloom.text import Span, regex

PHASE = Numbering("PHASE", "Phase ", r"(?:[Pp]hases?|PHASE|Fases?|阶段|フェーズ) ?")
_GOES_ON = regex(r" *(?:[-*+] |$)")
_SAYS_DONE = regex(r"✅|✓|\bCOMPLETED?\b|\((?i:complete|done|shipped)")


class Phase(NamedTuple):
    item: Item
    tick: Span  # The line that gives its state.
    is_current: bool  # Those of closed milestones are folded away, or only in the checklist.
    requirements: Span | None  # The value of that label.
    needs: Span | None


class Roadmap(NamedTuple):
    definitions: Definitions
    phases: Mapping[Id, Phase]


def read_roadmap(outline: Outline) -> Roadmap:
    """The heading defines a phase, and the checklist holds its state."""
    headed = [draft for each in outline.headings if (draft := PHASE.draft(outline, each)) and is_title(outline, draft)]
    folded = _folded_lines(outline)
    current = {each.id for each in headed if each.span.line not in folded}
    # A new milestone may count its phases afresh.
    earlier = {each.id: each for each in headed if each.id not in current}
    headed = [*(each for each in headed if each.span.line not in folded), *earlier.values()]
    listed: dict[Id | None, Draft] = {}
    boxes = (each for each in outline.blocks if each.marker and box(outline, each))
    for block in sorted(boxes, key=lambda each: each.line in folded):
        draft = PHASE.draft(outline, block)
        if draft and is_title(outline, draft) and not (block.line in folded and draft.id in current):
            draft.state = State.DONE if (ticked := box(outline, block)) and ticked.mark == "x" else State.PENDING
            listed.setdefault(draft.id, draft)
    for draft in headed:
        is_done = draft.id in earlier or _SAYS_DONE.search(outline.lines[draft.span.line])
        draft.state = listed[draft.id].state if draft.id in listed else State.DONE if is_done else State.PENDING
    detailed = {draft.id for draft in headed}
    definitions = build([*headed, *(each for id_, each in listed.items() if id_ not in detailed)], outline)
    phases: dict[Id, Phase] = {}
    for item, id_, block in definitions.found:
        fields = reversed(list(line_fields(outline, block.line + 1, block.extent)))
        spans = {label.lower().partition(" (")[0]: _own_lines(outline, value.span) for label, value in fields}
        wanted = next((span for label, span in spans.items() if label.startswith("requirement")), None)
        tick = listed[id_].span if id_ in listed else item.span
        assert id_
        phases.setdefault(id_, Phase(item, tick, id_ in current, wanted, spans.get("depends on")))
    return Roadmap(definitions, phases)


def _folded_lines(outline: Outline) -> set[int]:
    found, depth = set[int](), 0
    for number, line in enumerate(outline.prose):
        depth = max(0, depth + line.count("<details>") - line.count("</details>"))
        if depth:
            found.add(number)
    return found


def _own_lines(outline: Outline, value: Span) -> Span:
    """A value goes on after a comma, or in a list below its label."""
    last = value.line
    while last < value.end_line and (
        outline.lines[last].rstrip().endswith(",") or _GOES_ON.match(outline.lines[last + 1])
    ):
        last += 1
    return value._replace(end_line=last, end_column=len(outline.lines[last]))
