"""The next free ID, where a line starts as a definition does."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.ide.used_ids import first_unused
from specloom.markdown import Outline
from specloom.model import Analysis, Bundle, Naming, Role, Suggestion
from specloom.read.ids import Spelling, with_last_number
from specloom.text import Span, regex
from specloom.workspace.workspace import Workspace

# All that may stand before the name of what a line defines.
_OPENING = regex(
    r"(?P<indent>\s*)(?:(?P<level>#{1,6}) (?:\d[\d.]* (?=\D|$))?|(?P<bullet>[-*+]) |(?P<ordinal>\d+[.)]) |(?P<row>\|))?"
    r"(?P<box> *\[.\]\\?\*?(?= ))?(?:[*_~`✅ ]|\[[^\]\d]{2,24}\]|\[)*"
)
_NAME_SO_FAR = regex(r"(?:[^\W\d_]{1,16} ){0,2}[\w#.-]{0,40}")
_LEADING_NUMBER = regex(r"\D{0,24}?(\d{1,9}(?:\.\d{1,9})*)(?!\w)")
# How a series starts that the bundle does not have yet, and the part of the opening that it needs.
_FIRSTS: dict[Role, list[tuple[str, str | None]]] = {
    Role.REQUIREMENTS: [
        *((name, None) for name in ("FR-001", "NFR-001", "SC-001", "REQ-001")),
        ("User Story 1", "level"),
        ("Requirement 1", "level"),
    ],
    Role.DESIGN: [("Decision-1", "level"), ("Decision 1", "level"), ("Property 1", None)],
    Role.TASKS: [("T001", "box"), ("Task #1", "box")],
}


class FreeId(Suggestion):
    """An ID that nothing has yet."""


class _Defined(NamedTuple):
    line: int
    shape: tuple[object, ...]
    name: Spelling


def free_ids(workspace: Workspace, analysis: Analysis, cursor: Span, *, asked: bool) -> list[Suggestion]:
    """One for each series whose definitions open as this line does, the nearest above it first."""
    if not (outline := analysis.bundle.outline(cursor.path)):
        return []
    line = outline.source.lines[cursor.line]
    opening = _opening(line[: cursor.column])
    typed = line[opening.end() : cursor.column]
    if not _NAME_SO_FAR.fullmatch(typed) or line[cursor.column : cursor.column + 1].isalnum():
        return []
    # An empty bullet or heading says nothing yet of what it will be.
    if not asked and not (typed or (opening["box"] and opening[0].endswith(" "))):
        return []
    defined = sorted(_defined(analysis.bundle, outline, cursor), key=lambda each: _distance(each, cursor))
    models = {(each.name.lead, len(each.name.parts)): each for each in defined[::-1] if each.shape == _shape(opening)}
    starts = [
        _after(model, defined, _group(model, outline, cursor, typed))
        for model in sorted(models.values(), key=lambda each: _distance(each, cursor))
        if model.name.lead.casefold().startswith(typed.casefold()[: len(model.name.lead)])
    ]
    if not starts and (typed or (asked and opening["box"])):
        starts = [each for each in _firsts(analysis.bundle, cursor, opening) if _goes_on(each, typed, asked=asked)]
    found = (first_unused(workspace, analysis, cursor, name) for name in starts)
    replaces = Span.on_line(cursor.path, cursor.line, opening.end(), cursor.column)
    return [FreeId(name, replaces) for name in found if _goes_on(name, typed, asked=asked)]


def _goes_on(name: str, typed: str, *, asked: bool) -> bool:
    if asked:
        return name.casefold().startswith(typed.casefold())
    return name.startswith(typed) and name != typed


def _opening(text: str) -> re.Match[str]:
    match = _OPENING.match(text)
    assert match  # Every part is optional.
    return match


def _shape(opening: re.Match[str]) -> tuple[object, ...]:
    return len(opening["indent"]), opening["level"], *(bool(opening[x]) for x in ("bullet", "ordinal", "row", "box"))


def _distance(defined: _Defined, cursor: Span) -> tuple[bool, int]:
    return defined.line > cursor.line, abs(defined.line - cursor.line)


def _defined(bundle: Bundle, outline: Outline, cursor: Span) -> Iterator[_Defined]:
    for item in bundle.items:
        if item.span.path == cursor.path and item.span.line != cursor.line and item.naming is Naming.WRITTEN:
            line = outline.source.lines[item.span.line]
            opening = _opening(line[: item.span.column])
            if name := Spelling.of(line[opening.end() : item.span.end_column]):
                yield _Defined(item.span.line, _shape(opening), name)


def _group(model: _Defined, outline: Outline, cursor: Span, typed: str) -> tuple[str, ...]:
    """The `2` of a new `2.1`: as typed, else that of a group which has started since the model, else the model's."""
    if not (depth := len(model.name.parts) - 1):
        return ()
    if len(parts := typed[len(model.name.lead) :].split(".")[:-1]) == depth and all(map(str.isdecimal, parts)):
        return tuple(parts)
    for number in range(cursor.line - 1, model.line if model.line < cursor.line else -1, -1):
        line = outline.visible[number]
        opens_group = line.startswith("#") or _opening(line)["box"]
        if opens_group and (found := _LEADING_NUMBER.match(line)) and found[1].count(".") + 1 == depth:
            return tuple(found[1].split("."))
    return model.name.parts[:-1]


def _after(model: _Defined, defined: list[_Defined], group: tuple[str, ...]) -> str:
    """The name after the last of a series. A gap is not filled, as what was there may be remembered."""
    wanted = model.name._replace(parts=(*group, "0"))
    series = [each.name for each in defined if each.name.lead == wanted.lead]
    last = max((each.number[-1] for each in series if each.number[:-1] == wanted.number[:-1]), default=0)
    padded = (each.parts[-1] for each in series if len(each.parts) == len(wanted.parts))
    width = next((len(part) for part in padded if part.startswith("0")), 0)
    return str(Spelling(wanted.lead, (*group, str(last + 1).zfill(width))))


def _firsts(bundle: Bundle, cursor: Span, opening: re.Match[str]) -> Iterator[str]:
    from specloom.read.definitions import Index

    role = next(each.role for each in bundle.documents if each.path == cursor.path)
    if not bundle.fact(Index) or opening["indent"] or opening["row"] or not opening[0]:
        return
    names = [item.id for item in bundle.items if item.naming is Naming.WRITTEN and item.span[:2] != cursor[:2]]
    hyphenated = next((name for name in names if re.fullmatch(r"[A-Z]+-\d+", name)), "")
    firsts = _FIRSTS.get(role, [])
    for name, needs in reversed(firsts) if role is Role.TASKS and bundle.dialect == "prd" else firsts:
        lead = name.rstrip("01")
        if (not needs or opening[needs]) and not any(each.startswith(lead) for each in names):
            is_alike = hyphenated and name.isupper() and lead.endswith("-")
            yield lead + with_last_number(hyphenated.partition("-")[2], 1) if is_alike else name
