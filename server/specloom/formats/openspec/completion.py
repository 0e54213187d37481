"""Completes the names of requirements, in a `Spec:` tag and in a delta's heading."""

import re

from specloom.formats.openspec.facts import Change, Operation
from specloom.formats.openspec.review.facts import PlanReview, tag_text
from specloom.model import Bundle, Suggestion
from specloom.text import Span, regex

_TAG = regex(r"\bSpec[*_]{0,2}:[*_]{0,2}(?:[^,;]*[,;])* *`?([^`,;]*)$")
_RESTATED = regex(r"(?:^|FROM:\W*)#{3} Requirement: *([^`]*)$")
_AFTER_A_WORD = regex(r"\w $")


def names(bundle: Bundle, cursor: Span, before: str, *, asked: bool) -> list[Suggestion]:
    if not (change := bundle.fact(Change)):
        return []
    if (match := _TAG.search(before)) and (asked or _is_tag(bundle, cursor, match)):
        found = _to_tag(change, bundle.fact(PlanReview), cursor._replace(column=cursor.column - len(match[1])))
    elif match := _RESTATED.search(before):
        found = _to_restate(change, cursor._replace(column=cursor.column - len(match[1])))
    else:
        return []
    return found if asked else _unfinished(found, match[1], before)


def _is_tag(bundle: Bundle, cursor: Span, match: re.Match[str]) -> bool:
    """Not a sentence that ends in "see the Spec:", nor a label outside a task."""
    in_task = any(task.item.extent.overlaps(cursor) for task in bundle.tasks)
    return in_task and not _AFTER_A_WORD.search(match.string, 0, match.start())


def _unfinished(found: list[Suggestion], typed: str, before: str) -> list[Suggestion]:
    """None where the line may end: right after the label, a comma, a closing backtick or a whole name."""
    is_quoted = before.count("`") % 2 == 1
    if not (typed or is_quoted or before.endswith(" ")) or any(each.text == typed.rstrip() for each in found):
        return []
    return [each for each in found if each.text.startswith(typed) or (is_quoted and f"/{typed}" in each.text)]


def _to_tag(change: Change, review: PlanReview | None, typed: Span) -> list[Suggestion]:
    tagged = review.tagged() if review else set()
    found = [
        Suggestion(tag_text(delta.capability, each.name), typed, each.item, each.item not in tagged)
        for delta in change.deltas
        for each in delta.file.entries()
    ]
    return sorted(found, key=lambda each: not each.is_uncovered)


def _to_restate(change: Change, typed: Span) -> list[Suggestion]:
    for delta in change.deltas:
        above = [each for each in delta.file.delta_sections if each.span.line < typed.line]
        if delta.base and delta.file.path == typed.path and above and above[-1].operation is not Operation.ADDED:
            return [Suggestion(each.name, typed, each.item) for each in delta.base.listed()]
    return []
