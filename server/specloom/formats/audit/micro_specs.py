"""What one micro spec says of itself, and what the master spec plans."""

import re
from typing import NamedTuple

from specloom.formats.audit.facts import group_number
from specloom.markdown import Field, Outline, Titles, bare_cells, header_fields, rows_under
from specloom.model import Item, Kind, Naming, State
from specloom.read import words
from specloom.read.ids import name_key
from specloom.text import Span, paths, regex

_LABELS = {
    "id": ("id", "spec id", "micro spec id"),
    "group": ("group", "spec group"),
    "status": ("status",),
    "requirements": ("requirements", "requirement", "implements", "covers"),
    "criteria": ("acceptance criteria",),
}
_STATES = {
    State.DONE: f"implemented|{words.STATES[State.DONE]}",
    State.IN_PROGRESS: words.STATES[State.IN_PROGRESS],
    State.PENDING: r"draft|approved|pending|planned|ready|todo|blocked|(?:in[ _-])?review|not[ _-]\w+",
}
_CLAIMING_SECTION = regex(
    r"[\d. ]*(?:requirements?(?: covered| addressed)?|implements|covers|(?P<criteria>acceptance criteria))", re.I
)
_METADATA = regex(r"meta|overview|summary|status", re.IGNORECASE)
_PLAN_TITLE = regex(r"micro[ -]?specs? plan", re.IGNORECASE)
_PLAN_COLUMNS = Titles({"group": r"^group", "requirements": r"requirement|^frs?\b|covers", "spec": r"spec|^id$"})
_ID = regex(r"[A-Za-z]{0,12}[ _-]?\d+(?:\.\d+)*[a-z]?(?![^\W_])")
_FIRST_WORD = regex(r"\[?`?(?:[\w.-]+/)*([\w.-]+?)(?:\.md)?(?![\w.-])")


class Header(NamedTuple):
    item: Item
    fields: dict[str, Field]
    claims: tuple[Span, ...]  # Where it lists the requirements that it builds.


class PlannedSpec(NamedTuple):
    name: Field
    group: Field | None
    requirements: Field | None

    @property
    def number(self) -> int | None:
        return group_number(self.group.value) if self.group else None


def read_header(outline: Outline) -> Header:
    written = {label: each for label, each in outline.derive(header_fields).items() if _is_own(label, each, outline)}
    fields = {name: written[label] for name, labels in _LABELS.items() for label in labels[::-1] if label in written}
    claims = [fields[name].span for name in ("requirements", "criteria") if name in fields]
    for heading in outline.headings:
        section = _CLAIMING_SECTION.fullmatch(outline.title(heading))
        if section and (section["criteria"] or "requirements" not in fields):
            claims.append(outline.lines_span(heading.line, heading.extent))
    return Header(_item(outline, fields), fields, tuple(claims))


def _is_own(label: str, field: Field, outline: Outline) -> bool:
    """Further down, `- id: the nurse's number` or a table headed `ID` describes the work and not the micro spec."""
    block = outline.block_at(field.span.line)
    if block is None:
        return True
    if block.cells and block.header is None and not re.search(r"\d", field.value):
        return False
    heading = block.heading
    is_on_top = heading is None or heading is outline.headings[0] or _METADATA.search(outline.title(heading))
    return bool(is_on_top) or (label != "id" and "**" in outline.lines[field.span.line])


def _item(outline: Outline, fields: dict[str, Field]) -> Item:
    stated = fields["id"] if "id" in fields and fields["id"].value else None
    name = stated.value if stated else paths.name(outline.path)[: -len(".md")]
    heading = outline.headings[0] if outline.headings else None
    title = outline.title(heading).removeprefix(name).lstrip(" :—–-") if heading else ""
    return Item(
        name,
        Kind.TASK,
        stated.span if stated else outline.span(heading) if heading else outline.source.line_span(0),
        outline.lines_span(0, len(outline.lines)),
        title or name,
        outline.wording(0, len(outline.lines)),
        Naming.WRITTEN if stated else Naming.NONE,
        name_key(name),
        state=_state(fields["status"].value) if fields.get("status") and fields["status"].value else State.PENDING,
    )


def _state(status: str) -> State | None:
    """None for a word that is no status. A mark before it and a remark after it do not matter."""
    return next((state for state, pattern in _STATES.items() if re.match(rf"\W*(?:{pattern})\b", status, re.I)), None)


def spec_keys(name: str) -> list[str]:
    """The whole name, and then the ID that opens it: `MS-02-export` is also `MS-02`."""
    opening = _ID.match(name)
    return [name_key(name), *([name_key(opening[0])] if opening else [])]


def read_plan(outline: Outline) -> list[PlannedSpec] | None:
    rows = [bare_cells(outline, row) for row in rows_under(outline, _PLAN_TITLE, _PLAN_COLUMNS) if "spec" in row.cells]
    if not rows:
        return None
    named = [row for row in rows if re.search(r"\w", row["spec"].value)]
    return [PlannedSpec(_name(outline, row["spec"]), row.get("group"), row.get("requirements")) for row in named]


def _name(outline: Outline, cell: Field) -> Field:
    """The ID alone, of `[MS-01](micro-specs/MS-01.md)` or `MS-01: Export`."""
    text = outline.source.slice(cell.span)
    word, spaced = _FIRST_WORD.match(text), _ID.match(text)
    start, end = spaced.span() if spaced and " " in spaced[0] else word.span(1) if word else (0, len(text))
    column = cell.span.column
    return Field(cell.span._replace(column=column + start, end_column=column + end), text[start:end])
