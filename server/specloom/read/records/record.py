"""What one decision record says of itself."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from specloom.markdown import Field, Outline, Titles, sections_of, strip_markup
from specloom.markdown.fields import entries, front_matter_fields
from specloom.model import Item, Kind, Naming, Note, Project, Tag
from specloom.read.records.logs import RecordName, number_key, record_name
from specloom.read.records.references import Reference, references_in, references_on
from specloom.read.statuses import stated_status
from specloom.text import Span, UnreadableError, paths, regex, shorten


class Standing(Enum):
    """What the first words of a status come to."""

    PARTLY = (
        r"(?:part(?:ly|ial(?:ly)?)|mostly|largely)\b|(?:superseded|replaced)\W+(?:in part|part(?:ly|ially))|amended"
    )
    SUPERSEDED = r"super[sc]eded|replaced"
    ACCEPTED = r"accepted|approved|adopted|active|implemented|decided"
    PROPOSED = r"proposed|draft|pending"
    REJECTED = r"rejected|withdrawn|abandoned"
    DEPRECATED = r"deprecated|obsolete|retired"


_STANDING = regex(r"\W*(?:" + "|".join(f"(?P<{each.name}>{each.value})" for each in Standing) + ")", re.I)
_GIVEN_UP = (Standing.SUPERSEDED, Standing.REJECTED, Standing.DEPRECATED)
_TITLE_NUMBER = regex(
    r"[*\[]*(?P<id>(?:(?:ADR|Decision(?: Record)?)[-_ #]{0,2})?(?P<number>\d{1,6}(?:[a-z]|\.\d\d?)?))"
    r"(?![A-Za-z\d])[\]*]*(?P<mark>[.:)](?!\d)| [—–-] |$)?[\s.:)—–-]*",
    re.IGNORECASE,
)
_YEAR_OR_VERSION = regex(r"(?:19|20)\d\d|\d+\.\d+")
_VERB = regex(r"[\s>*_|+-]*(?:super[sc]edes|replaces)(?:[*_ ]*[:|])?[*_ ]*", re.IGNORECASE)
_BY = regex(r"(?<![\s>*_|+-])[\s>*_|+-]*+(?:super[sc]eded|replaced) by(?:[*_ ]*[:|])?[*_ ]*", re.IGNORECASE)
# All else that a plain "Supersedes" line holds: links, IDs, what joins them, and a date.
_NO_QUALIFIER = regex(
    r"(?:\[[^\[\]]*\]\([^()]*\)|ADRs?[-_ #]{0,2}\d+[a-z]?|and\b|in full\b|entirely\b|[\d\s,.;&*_`|()/-])*+", re.I
)
_RELATION = regex(r"[\s{-]*type: *[\"']?([\w-]+)")
_SECTIONS = Titles(
    {"options": r"^[\W\d]*(?:considered |other )?(?:options|alternatives)", "decision": r"^[\W\d]*decision(?! driver)"}
)
_EXCERPT_LINES = 12
_MOST_OPTIONS = 8


class Record(NamedTuple):
    item: Item
    number: Field | None  # As its title gives it.
    status: Field | None
    standing: Standing | None
    supersedes: Sequence[Reference]  # In whole.
    successors: Sequence[Reference]
    options: Sequence[str]

    @property
    def notes(self) -> list[Note]:
        status = [Note(f"Status: {shorten(_without_links(self.status.value), 120)}", leads=True)] if self.status else []
        listed = "\n".join(f"- {each}" for each in self.options)
        return [*status, *([Note("Options", listed)] if listed else [])]

    @property
    def successor_ids(self) -> list[str]:
        named = (record_name(paths.name(each.file)) or each for each in self.successors)
        return list(dict.fromkeys(f"ADR-{each.number}" if isinstance(each, Reference) else each.id for each in named))


def standing_of(status: str) -> Standing | None:
    match = _STANDING.match(status)
    return Standing[match.lastgroup] if match and match.lastgroup else None


def record_at(path: str, project: Project) -> Record | None:
    """None where it cannot be read, which its log reports."""
    with suppress(UnreadableError):
        return outline.derive(read_record) if (outline := project.outline(path)) else None
    return None


def read_record(outline: Outline) -> Record:
    """The file must have the name of a record."""
    name = record_name(paths.name(outline.path))
    assert name
    span, title, number = _title(outline, name)
    status = stated_status(outline)
    standing = standing_of(status.value) if status else None
    sections = dict(reversed(list(sections_of(outline, _SECTIONS))))
    lines = sections["decision"].lines if "decision" in sections else range(span.line + 1, len(outline.lines))
    shown = (n for n in lines if not (status and n == status.span.line) and not outline.lines[n].startswith("#"))
    excerpt = [text for n in shown if (text := _without_links(outline.visible[n].strip()))][:_EXCERPT_LINES]
    title = title or name.slug.replace("-", " ")
    item = Item(
        name.id,
        Kind.ADR,
        span,
        outline.lines_span(0, len(outline.lines)),
        title,
        "\n".join([title, *excerpt]),
        Naming.FILE,
        name.key,
        tags=frozenset([Tag.RETIRED] if standing in _GIVEN_UP else []),
    )
    inside = outline.inside(sections["options"].block) if "options" in sections else []
    options = [each for each in inside if each.level] or [each for each in inside if each.marker and not each.parent]
    titles = [shorten(_without_links(outline.title(each)), 80) for each in options[:_MOST_OPTIONS]]
    successors = list(_successors(outline, status)) if standing is Standing.SUPERSEDED else []
    others = [each for each in successors if each.file or each.key != name.key]
    return Record(item, number, status, standing, list(_superseded(outline)), others, titles)


def _title(outline: Outline, name: RecordName) -> tuple[Span, str, Field | None]:
    heading = next((each for each in outline.headings[:1] if each.level == 1 or each is outline.blocks[0]), None)
    stated = dict(front_matter_fields(outline)).get("title")
    if not heading or (heading.level > 1 and stated):
        return (stated.span, stated.value, None) if stated else (outline.source.line_span(0), "", None)
    line = outline.lines[heading.line]
    match = _TITLE_NUMBER.match(line, heading.column) if name.digits else None
    # A title may open with another number, as "404 pages are static" and "ADR-0002 follow-up" do.
    is_label = match and match["mark"] is not None and not _YEAR_OR_VERSION.fullmatch(match["number"])
    if not match or not (is_label or number_key(match["number"]) == name.key):
        return outline.span(heading), strip_markup(outline.visible[heading.line][heading.column :]), None
    span, digits = (Span.on_line(outline.path, heading.line, *match.span(each)) for each in ("id", "number"))
    return span, strip_markup(outline.visible[heading.line][match.end() :]), Field(digits, match["number"])


def _successors(outline: Outline, status: Field | None) -> Iterator[Reference]:
    """Those that follow "Superseded by", in the status or on a line of their own."""
    lines = outline.source.lines
    for number in range(len(lines)):
        is_status = status and number == status.span.line
        if by := _BY.search(lines[number]) if is_status else _BY.match(outline.lines[number]):
            end = rest.end() if (rest := _NO_QUALIFIER.match(lines[number], by.end())) else by.end()
            found = references_on(outline.path, number, lines[number])
            yield from (each for each in found if by.end() <= each.span.column < end and not each.owner)
    yield from _related(outline, "superseded-by")


def _superseded(outline: Outline) -> Iterator[Reference]:
    """A qualifier, as in "Supersedes the retry rule of ADR-7", leaves the old record standing."""
    for number, found in groupby(references_in(outline), key=lambda each: each.span.line):
        line, block = outline.lines[number], outline.block_at(number)
        goes_on = block and number + 1 < block.end and re.match(r"[\s>]*[a-z(—–]", outline.lines[number + 1])
        if (verb := _VERB.match(line)) and _NO_QUALIFIER.fullmatch(line, verb.end()) and not goes_on:
            yield from (each for each in found if not each.owner)
    yield from _related(outline, "supersedes")


def _related(outline: Outline, relation: str) -> Iterator[Reference]:
    """From front matter: under a key of that name, or as the `target` of one of the `relations`."""
    for key, value in front_matter_fields(outline):
        if re.sub("[_ ]", "-", key.lower()) == relation:
            yield from filter(None, map(_named, entries(outline, value)))
    kind = ""
    for number in outline.front_matter:
        line = outline.source.lines[number]
        kind = typed[1] if (typed := _RELATION.match(line)) else kind
        if kind == relation and (target := re.search(r"\btarget: *[\"']?([^\s\"',}]+)", line)):
            yield from filter(None, [_named(Field(Span.on_line(outline.path, number, *target.span(1)), target[1]))])


def _named(value: Field) -> Reference | None:
    if value.value.endswith(".md") and record_name(paths.name(value.value)):
        return Reference(value.span, file=paths.join(paths.parent(value.span.path), value.value))
    number = re.fullmatch(r"(?:ADR[-_ ]?)?(\d{1,6})", value.value, re.IGNORECASE)
    return Reference(value.span, number[1]) if number else None


def _without_links(text: str) -> str:
    return re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", text)
