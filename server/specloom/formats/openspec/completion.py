"""Completes the names of requirements, in a `Spec:` tag and in a delta's heading."""

import re

from specloom.formats.openspec.facts import Change, Operation
from specloom.formats.openspec.review.facts import PlanReview
from specloom.model import Bundle, Suggestion
from specloom.text import Span

_TAG = re.compile(r"\bSpec[*_]{0,2}:[*_]{0,2}(?:[^,;]*[,;])* *`?([^`,;]*)$")
_RESTATED = re.compile(r"(?:^|FROM:\W*)#{3} Requirement: *([^`]*)$")


def names(bundle: Bundle, cursor: Span, before: str) -> list[Suggestion]:
    if not (change := bundle.fact(Change)):
        return []
    if tag := _TAG.search(before):
        return _to_tag(change, bundle.fact(PlanReview), cursor._replace(column=cursor.column - len(tag[1])))
    if heading := _RESTATED.search(before):
        return _to_restate(change, cursor._replace(column=cursor.column - len(heading[1])))
    return []


def _to_tag(change: Change, review: PlanReview | None, typed: Span) -> list[Suggestion]:
    tagged = review.tagged() if review else set()
    found = [
        Suggestion(f"{delta.capability}/{each.name.replace('`', '')}", typed, each.item, each.item not in tagged)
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
