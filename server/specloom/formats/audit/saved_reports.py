"""A saved A1 report, whether specloom or a person wrote it."""

import re
from collections.abc import Iterator

from specloom.formats.audit.facts import FINDING_FIELDS, SavedFinding, SavedReport, Status
from specloom.markdown import Block, Field, Outline, header_fields, line_fields
from specloom.text import regex

_FINDING_ID = regex(r"\W*(A1-\d{1,9})\b", re.IGNORECASE)
_SECTION = regex(r"[\d. ]*(?:(?:open|closed|resolved|fixed) )?(findings|cautions)\b", re.IGNORECASE)
_FINGERPRINT = regex(r"\s*fingerprint: *(\w+)")
_NAMES = {name.lower(): name for name in FINDING_FIELDS} | {
    **dict.fromkeys(("files", "file(s)", "location", "file and lines", "file & lines", "file/lines"), "File"),
    "requirements": "Requirement",
    "reasoning": "Reasoning Trace",
    "fix": "Suggested Fix",
}


def read_report(outline: Outline) -> SavedReport:
    findings = list(_findings(outline))
    inside = {line for each in findings for line in each.extent.lines}
    header = header_fields(outline, lambda line: line not in inside)
    return SavedReport(outline.path, outline.title_span(), header, findings)


def _findings(outline: Outline) -> Iterator[SavedFinding]:
    fingerprints = {each.span.line: match[1] for each in outline.comments if (match := _FINGERPRINT.match(each.text))}
    end = 0
    for heading in outline.headings:
        title, section = outline.title(heading), _section(outline, heading)
        numbered = _FINDING_ID.match(title)
        if heading.line < end or not (numbered or section):
            continue
        parts = [each for each in outline.inside(heading) if each.level]
        fields = _fields(outline, heading, parts)
        is_grouping = any(_FINDING_ID.match(outline.title(each)) for each in parts)
        if numbered or (not is_grouping and not fields.keys().isdisjoint(FINDING_FIELDS)):
            end = heading.extent
            yield SavedFinding(
                numbered[1].upper() if numbered else title,
                outline.span(heading),
                outline.lines_span(heading.line, end),
                fields,
                _status(fields["Status"].value if "Status" in fields else ""),
                section == "cautions",
                next((fingerprints[line] for line in range(heading.line, end) if line in fingerprints), ""),
            )


def _section(outline: Outline, heading: Block) -> str:
    found = (_SECTION.match(outline.title(each)) for each in heading.headings())
    return next((match[1].lower() for match in found if match), "")


def _fields(outline: Outline, heading: Block, parts: list[Block]) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    nested = range(0)  # The further lines of the last value, whose labels are part of it.
    for label, value in line_fields(outline, heading.line + 1, heading.extent):
        if value.span.line not in nested:
            fields.setdefault(_NAMES.get(label.lower(), label), value)
            nested = value.span.lines[1:]
    for part in parts:
        if (name := _NAMES.get(outline.title(part).lower())) and part.extent > part.end:
            text = " ".join(outline.wording(part.end, part.extent).split())
            fields.setdefault(name, Field(outline.lines_span(part.end, part.extent), text))
    return fields


def _status(text: str) -> Status:
    """Anything that does not open with a closing status is open."""
    words = " ".join(re.findall(r"[a-z]+", text.lower())) + " "
    return next((status for status in Status if words.startswith(f"{status.lower()} ")), Status.OPEN)
