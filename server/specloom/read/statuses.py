"""The status that a document gives itself, and what the words for a status mean."""

import re
from itertools import takewhile

from specloom.markdown import Field, Outline, Titles, after_box, box, line_fields, sections_of
from specloom.markdown.fields import bare_value, front_matter_fields
from specloom.markdown.normalise import plain
from specloom.model import State
from specloom.text import Span, regex

_WORD = r"status|state|estado|statut|stato|статус|状态|狀態|状態|ステータス|상태"
_LABEL = regex(_WORD)
_SECTION = Titles({"status": rf"^[\W\d]*(?:{_WORD})\W*(?:$|(?<=:) \w)"})
_PAST = regex(r"(?:~~[^~]+~~(?:(?!~~)\W)*?|\w+(?: \([^()]*\))?\** ?(?:→|->|=>) ?)+(?=[*\[]{0,8}[^\W\d])")
_STEP = regex(r"\W*\w+\W{1,6}(?:on )?\d{4}-\d\d")
_STATES = {
    State.SKIPPED: r"won.?t.?(?:do|fix)|cancel+ed|superseded|dropped|descoped|removed|skipped|obsolete"
    r"|deferred|merged into|abandoned|withdrawn|out of scope|n/a",
    State.DONE: r"done|completed?|validated|satisfied|verified|shipped|delivered|implemented|closed|已?完成|完了",
    State.IN_PROGRESS: r"in.?progress|wip|doing|(?:(?:ready.for|in|for|code).)?review|partial(?:ly)?|进行中",
    State.PENDING: r"pending|backlog|draft(?:ed)?|ready|planned|not.started|to.?do|open|approved|contexted|待",
}
_STATE = regex(
    r"\W*(?:" + "|".join(f"(?P<{state.name}>{words})" for state, words in _STATES.items()) + r")(?![a-z])", re.I
)


def stated_status(outline: Outline) -> Field | None:
    return latest(outline, status) if (status := _first_stated(outline)) else None


def latest(outline: Outline, status: Field) -> Field:
    """What is left of `~~Accepted~~ Superseded` and of `Proposed → Accepted`."""
    span = status.span
    past = _PAST.match(outline.source.slice(span)) if span.line == span.end_line else None
    return bare_value(outline, span._replace(column=span.column + past.end())) if past else status


def _first_stated(outline: Outline) -> Field | None:
    """The first, as a later one is a sample's or a part's: in front matter, after a label or under a heading."""
    for label, value in front_matter_fields(outline):
        if _LABEL.fullmatch(plain(label)) and value.value:
            return value
    section = next((each for _, each in sections_of(outline, _SECTION)), None)
    # A label below the document's head is about something else.
    body = [each.line for each in outline.headings if each.level > 1][1:2]
    end = section.block.line if section else next(iter(body), len(outline.lines))
    for label, value in line_fields(outline, 0, end):
        if _LABEL.fullmatch(plain(label)) and value.value:
            last = len(outline.lines[value.span.line].rstrip(" \\"))
            is_wrapped = value.span.end_line > value.span.line and last > value.span.column
            return bare_value(outline, Span.on_line(*value.span[:3], last)) if is_wrapped else value
    if not section:
        return None
    heading = section.heading
    if 0 < (colon := outline.lines[heading.line].find(": ")) < heading.end_column - 2:
        return bare_value(outline, heading._replace(column=colon + 1))
    blocks = [each for each in outline.inside(section.block) if not each.level]
    ticked = [each for each in blocks if (found := box(outline, each)) and found.mark == "x"]
    if chosen := ticked[-1:] or [each for each in blocks[:1] if not box(outline, each)]:
        span = outline.span(chosen[0])._replace(column=after_box(outline, chosen[0]))
        # Dated steps, a line each, end on today's.
        steps = list(
            takewhile(lambda n: _STEP.match(outline.lines[n]), (n for n in section.lines if outline.lines[n].strip()))
        )
        return bare_value(outline, outline.source.line_span(steps[-1]) if steps[1:] else span)
    return None


def state_of(status: str) -> State | None:
    """None for a word that is not known, since every project has some of its own."""
    match = _STATE.match(status)
    return State[match.lastgroup] if match and match.lastgroup else None
