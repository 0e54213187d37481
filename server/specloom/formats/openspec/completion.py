"""Completes the names of requirements, in a `Spec:` tag and in a delta's heading."""

import re

from specloom.formats.openspec.facts import Change, Operation
from specloom.formats.openspec.review.facts import PlanReview
from specloom.model import Bundle, Suggestion
from specloom.text import Span

_TAG = re.compile(r"\bSpec[*_]{0,2}:[*_]{0,2}(?:[^,;]*[,;])* *`?([^`,;]*)$")
_RESTATED = re.compile(r"(?:^|FROM:\W*)#{3} Requirement: *([^`]*)$")


def names(bundle: Bundle, cursor: Span, before: str) -> list[Suggestion]:
    change = bundle.fact(Change)
    if change and (tag := _TAG.search(before)):
        review = bundle.fact(PlanReview)
        tagged = review.tagged() if review else set()
        found = [
            Suggestion(
                f"{delta.capability}/{each.name.replace('`', '')}",
                cursor._replace(column=cursor.column - len(tag[1])),
                each.item,
                each.item not in tagged,
            )
            for delta in change.deltas
            for each in delta.file.entries()
        ]
        return sorted(found, key=lambda each: not each.is_uncovered)
    heading = _RESTATED.search(before)
    for delta in change.deltas if change and heading else ():
        above = [each for each in delta.file.delta_sections if each.span.line < cursor.line]
        if (
            heading
            and delta.base
            and delta.file.path == cursor.path
            and above
            and above[-1].operation is not Operation.ADDED
        ):
            typed = cursor._replace(column=cursor.column - len(heading[1]))
            return [Suggestion(each.name, typed, each.item) for each in delta.base.listed()]
    return []
