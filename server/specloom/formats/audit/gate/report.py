"""The A1 report, as Markdown and as JSON."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from specloom.formats.audit.facts import FINDING_FIELDS, REPORT_VERSION, Mode
from specloom.formats.audit.gate.entries import RULE_FIELD, Entry
from specloom.formats.audit.gate.group import CHECKLIST, ON_REPORTS, Group
from specloom.formats.audit.gate.tables import UNVERIFIED, Row
from specloom.markdown.writing import code_span
from specloom.model import Finding, NotChecked
from specloom.reports.places import at, placed
from specloom.text import Advice, Span, Surface, count, listing, markdown_text, paths, regex, shorten, worded

# Quoted as they stand, a spec's open marks would be found a second time in the saved report.
_OPEN_MARK = regex(r"(\b(?:TBD|TODO|XXX)\b|\?{3,}|(?i:NEEDS[ _-]CLARIFICATION|(?<=<)insert\b))")
_CAUTION = "These rest on a heuristic or on a model's opinion. They count as open only " + Advice(
    "under `--strict`.", in_editor="in a strict audit."
)


@dataclass(frozen=True)
class Outcome:
    group: Group
    entries: Sequence[Entry]
    design: Sequence[Row]
    spec: Sequence[Row]
    not_run: Sequence[NotChecked]
    written: Mapping[str, Span]  # Where each finding stands in a saved report that this run leaves as it is.

    @property
    def open(self) -> int:
        return sum(entry.is_open for entry in self.entries)

    @property
    def verdict(self) -> str:
        return "OPEN" if self.open else "CLEAR"

    @property
    def conviction(self) -> int:
        return min((each.conviction for each in self.entries if each.conviction is not None), default=100)

    @property
    def notes(self) -> list[str]:
        audit = self.group.audit
        if audit.mode is not Mode.BROWNFIELD:
            return []
        unclassified = [] if audit.branch.base else [f"No finding is classed by git blame: {audit.branch.gap}."]
        return unclassified + [
            f"{audit.shown(each.path)} was {each.verb} on this branch and is in no File Operations table, "
            "so it was not examined."
            for each in audit.branch.unlisted
        ]

    def json(self) -> dict[str, Any]:
        return {
            "group": self.group.number,
            "mode": self.group.audit.mode.value,
            "open_findings": self.open,
            "conviction": self.conviction,
            "audit_findings": [entry.json() for entry in self.entries],
            "design_consistency": [row.json() for row in self.design],
            "spec_consistency": [row.json() for row in self.spec],
            "document_updates": [{"finding": entry.id, "update": text} for entry, text in _updates(self.entries)],
            "notes": self.notes,
        }


def _text(text: str) -> str:
    parts = _OPEN_MARK.split(text)
    return "".join(f"`{part}`" if index % 2 else markdown_text(part) for index, part in enumerate(parts))


def _citing(text: str, spans: Sequence[Span], group: Group) -> str:
    """Text in which the rules cited some of those spans."""
    places = {group.audit.cited(span): span for span in spans}
    either = "|".join(map(re.escape, places)) or "(?!)"
    parts = re.split(rf"(?<![\w./-])({either})(?!\d)", text)
    return "".join(at(places[part], _text(part)) if index % 2 else _text(part) for index, part in enumerate(parts))


def _spans(entry: Entry) -> list[Span]:
    return [entry.finding.span, *(each.span for each in entry.finding.related)] if entry.finding else []


def render(outcome: Outcome, faults: Sequence[Finding], surface: Surface = "cli", *, saving: bool = False) -> str:
    """What people wrote in the saved report goes back into it unchanged. Anywhere else it is made harmless."""
    group = outcome.group
    findings, cautions = ([each for each in outcome.entries if each.is_caution is kind] for kind in (False, True))
    updates = [
        f"- {_text(entry.id)}: {_citing(text, _spans(entry), group)}" for entry, text in _updates(outcome.entries)
    ]
    note = worded(_CAUTION, surface)
    sections = {
        "Design Consistency": _table(
            ("Decision", "Code"), outcome.design, outcome, "design.md has no decision, boundary or ban."
        ),
        "Spec Consistency": _table(
            ("Requirement", "Implemented"), outcome.spec, outcome, "The micro specs list nothing."
        ),
        "Findings": "\n\n".join(_entry(each, outcome, saving) for each in findings) or "None.",
        "Cautions": "\n\n".join([note, *(_entry(each, outcome, saving) for each in cautions)]) if cautions else "",
        "Document Updates": "\n".join(updates) or "None.",
        "Notes": "\n".join(f"- {_text(note)}" for note in outcome.notes),
        "Rules Not Run": "\n".join(
            f"- {_rule(each.rule)}: {_text(each.reason.replace('`', ''))}" for each in outcome.not_run
        ),
        "Faults in the Saved Report": "\n".join(
            f"- {ON_REPORTS[each.rule]} at {at(each.span, code_span(group.audit.cited(each.span)))}: "
            + _text(each.message)
            for each in faults
        ),
    }
    blocks = [*_header(outcome), *(f"## {title}\n\n{body}" for title, body in sections.items() if body)]
    return placed("\n\n".join(blocks))


def _header(outcome: Outcome) -> Iterator[str]:
    group, audit = outcome.group, outcome.group.audit
    fields = {
        "Feature": code_span(paths.relative(audit.folder, audit.root) if audit.folder != audit.root else "."),
        "Micro specs": _text(", ".join(spec.id for spec in group.specs)),
        "Mode": audit.mode.value,
        "Open findings": outcome.open,
        "Conviction": outcome.conviction,
        "Verdict": outcome.verdict,
        "Format": f"specloom-audit {REPORT_VERSION}",
    }
    yield f"# A1 audit: {group.scope}"
    yield "\n".join(f"- **{name}:** {value}" for name, value in fields.items())
    unverified = sum(row.result == UNVERIFIED for row in (*outcome.design, *outcome.spec))
    rules = len({each.rule for each in outcome.not_run})
    gaps = [f"{count(unverified, 'row')} unverified"] * bool(unverified) + [
        f"{count(rules, 'rule')} not run in full"
    ] * bool(rules)
    if outcome.open:
        yield "Lens A3 may not start. Fix each open finding, or close it in the saved report: New Spec or Design Input."
    else:
        limit = f", with {listing(gaps)}" if gaps else ""
        yield f"No finding is open{limit}. This is not a full A1 pass: the code may still depart from the design."


def _table(columns: tuple[str, str], rows: Sequence[Row], outcome: Outcome, if_empty: str) -> str:
    lines, entries = [], {entry.id: entry for entry in outcome.entries}
    for row in rows:
        spans = [span for name in row.findings if name in entries for span in _spans(entries[name])]
        evidence = _citing(_evidence(row), [*spans, *filter(None, [row.exception])], outcome.group)
        subject = at(row.place, _text(row.subject)) if row.place else _text(row.subject)
        lines.append(f"| {subject} | {evidence} | {row.result} |")
    return "\n".join([f"| {' | '.join(columns)} | Result |", "|---|---|---|", *lines]) if rows else if_empty


def _evidence(row: Row) -> str:
    return f"{row.evidence} ({', '.join(row.findings)})" if row.findings else row.evidence


def _rule(name: str) -> str:
    return f"`{name}` ({CHECKLIST[name]})" if CHECKLIST.get(name) else f"`{name}`"


def _entry(entry: Entry, outcome: Outcome, saving: bool) -> str:
    if saving and entry.verbatim:
        return entry.verbatim
    label = at(span, _text(entry.id)) if (span := outcome.written.get(entry.id)) else _text(entry.id)
    lines = [f"### {label}: {_text(shorten(entry.title, 110))}".removesuffix(": "), ""]
    for name in (each for each in FINDING_FIELDS if each in entry.fields):
        if name != "File":
            value = _citing(entry.fields[name], _spans(entry), outcome.group)
        else:
            value = code_span(entry.fields[name])
            value = at(entry.finding.span, value) if entry.finding else value
        lines.append(f"- **{name}:** {value}")
    if entry.finding and not entry.verbatim:
        mark = f" <!-- fingerprint: {entry.fingerprint} -->" if saving else ""
        lines.append(f"- **{RULE_FIELD}:** {_rule(entry.finding.rule)}, {entry.finding.basis}{mark}")
    remarks = entry.remarks if saving else [markdown_text(line) for line in entry.remarks]
    return "\n".join([*lines, *([""] if remarks else []), *remarks])


def _updates(entries: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
    """Each finding's way out through the documents. Where the work is taken to be wrong, that is the second choice."""
    for entry in entries:
        if (update := entry.update) and entry.is_live:
            yield entry, f"{update}." if entry.assumes == "document" else f"{update}, if the work is right as it is."
