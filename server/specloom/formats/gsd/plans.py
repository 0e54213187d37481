"""A plan, from its file's name and its front matter."""

from collections.abc import Sequence
from typing import NamedTuple

from specloom.formats.gsd.roadmap import PHASE
from specloom.markdown import Field, Outline, strip_markup
from specloom.markdown.fields import entries, front_matter_fields
from specloom.read.ids import Id, parse_number, unpadded
from specloom.text import Span, UnreadableError, paths, regex, shorten
from specloom.text.safe_yaml import compose_yaml

_PHASE = r"(?:[A-Z]+-)?(?P<phase>\d{1,3}(?:\.\d{1,3}){0,2})(?P<letter>[A-Za-z]?)"
_NUMBERED = regex(rf"{_PHASE}-(?P<plan>\d{{1,3}}[a-z]?)(?![A-Za-z\d])")
_OF_A_PHASE = regex(rf"{_PHASE}(?![A-Za-z\d])")


class PlanKey(NamedTuple):
    phase: tuple[int, ...]
    letter: str
    plan: str  # Without its padding. Empty for a phase's only plan.

    @property
    def phase_id(self) -> Id:
        return Id(PHASE.stem, self.phase, self.letter)


class PlanFile(NamedTuple):
    id: str
    key: PlanKey
    span: Span
    title: str
    text: str
    wave: Field | None
    needs: Sequence[Field]
    files: Sequence[Field]
    requirements: Span | None
    closes_gaps: bool  # Such plans run after the others, and count their waves afresh.
    yaml_fault: tuple[int, str] | None  # The line and the cause.


def plan_key(name: str) -> PlanKey | None:
    """Of `02-01`, or of a file or a folder whose name starts with that or with `02`."""
    if not (match := _NUMBERED.match(name) or _OF_A_PHASE.match(name)):
        return None
    return PlanKey(parse_number(match["phase"]), match["letter"].lower(), unpadded(match.groupdict().get("plan", "")))


def read_plan(outline: Outline) -> PlanFile | None:
    """None for one that is in no numbered phase."""
    name, folder = paths.name(outline.path), paths.name(paths.parent(outline.path))
    key, numbered = plan_key(name) or plan_key(folder), _NUMBERED.match(name)
    if not key:
        return None
    fields = dict(reversed(list(front_matter_fields(outline))))
    objective = outline.source.text.partition("<objective>")[2].partition("</objective>")[0]
    text = "\n".join(filter(None, map(str.strip, objective.splitlines())))
    title = strip_markup(text.partition("\n")[0]) or "".join(map(outline.title, outline.headings[:1]))
    wave = fields.get("wave")

    def listed(label: str) -> list[Field]:
        return entries(outline, fields[label]) if label in fields else []

    return PlanFile(
        numbered[0] if numbered else f"{folder}/{name[:-3]}",
        key,
        fields["plan"].span if "plan" in fields else outline.title_span(),
        shorten(title, 120),
        text,
        wave if wave and wave.value.isdecimal() and len(wave.value) < len("1000") else None,
        listed("depends_on"),
        listed("files_modified"),
        next((fields[label].span for label in ("requirements", "requirements_addressed") if label in fields), None),
        any(
            fields[each].value.lower() in ("true", "gap_closure") for each in ("gap_closure", "type") if each in fields
        ),
        _yaml_fault(outline),
    )


def _yaml_fault(outline: Outline) -> tuple[int, str] | None:
    lines = outline.front_matter
    try:
        compose_yaml("\n".join(["", *outline.source.lines[lines.start : lines.stop]]), aliases=True)
    except UnreadableError as error:
        return error.line, error.cause
    return None
