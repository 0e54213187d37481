"""The findings of a report, with the IDs, statuses and remarks that carry over from the saved one."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from specloom.formats.audit.facts import FINDING_FIELDS, SavedFinding, Status
from specloom.formats.audit.gate.evidence import Blame, details_of, fields_of
from specloom.formats.audit.gate.group import Group
from specloom.history.identity import by_both_ends
from specloom.model import Basis, Finding
from specloom.text import regex

RULE_FIELD = "Rule"
_CARRIED = (Status.NEW_SPEC, Status.DESIGN_INPUT)
_ESCAPE = regex(r"\\([^\w\s]|_)")


@dataclass(frozen=True)
class Entry:
    id: str
    fields: Mapping[str, str]  # Plain text, by the names in FINDING_FIELDS.
    status: Status
    is_caution: bool
    finding: Finding | None = None  # None for one that only the saved report has.
    fingerprint: str = ""
    update: str = ""  # The change to the documents that would settle it.
    assumes: str = ""
    remarks: Sequence[str] = ()  # Lines that a person added under it.
    verbatim: str = ""  # All of its text, where that is not ours to write again.
    title: str = ""

    @property
    def is_live(self) -> bool:
        return self.status is Status.OPEN

    @property
    def is_open(self) -> bool:
        return self.is_live and not self.is_caution

    @property
    def conviction(self) -> int | None:
        number = re.match(r"(?:100|[0-9]{1,2})(?![\d.])", self.fields.get("Conviction", ""))
        return int(number[0]) if number else None

    def json(self) -> dict[str, Any]:
        fields = {name.lower().replace(" ", "_"): self.fields.get(name) for name in FINDING_FIELDS}
        return {
            "id": self.id,
            "rule": self.finding.rule if self.finding else None,
            **fields,
            "conviction": self.conviction,
            "status": self.status.value,
            "caution": self.is_caution,
            "assumes": self.assumes or None,
        }


def make_entries(findings: Sequence[Finding], group: Group, idle: set[str], *, strict: bool) -> list[Entry]:
    """`idle` names the rules that were not run in full, whose closed findings may not be gone."""
    left = list(group.saved.findings) if group.saved else []
    numbers = count(1 + max((int(each.id[3:]) for each in left if re.fullmatch(r"A1-\d{1,9}", each.id)), default=0))
    blame, entries = Blame(group), []
    for finding in sorted(findings, key=lambda each: (not each.counts(strict), -each.severity, each.order)):
        entry = _fresh(finding, group, blame, strict)
        before = next((each for each in left if each.fingerprint == entry.fingerprint), None)
        before = before or next((each for each in left if _says_the_same(each, finding, group)), None)
        if before is None:
            entries.append(replace(entry, id=f"A1-{next(numbers):03}"))
        else:
            left.remove(before)
            entries.append(_carried(entry, before, group))
    kept = [each for each in left if not each.fingerprint or (each.status in _CARRIED and _rule_of(each) in idle)]
    return entries + [_as_written(each, group) for each in kept]


def _fresh(finding: Finding, group: Group, blame: Blame, strict: bool) -> Entry:
    details = details_of(finding, group)
    update = str(details.get("update", ""))
    if finding.subject.blames_document:
        places = [finding.span, *(each.span for each in finding.related)]
        stale = next((span for span in places if span.path.lower().endswith(".md")), finding.span)
        update = f"Update {group.audit.cited(stale)} to say what the code does"
    return Entry(
        "",
        fields_of(finding, group, blame.classify(finding)) | {"Status": Status.OPEN.value},
        Status.OPEN,
        not finding.counts(strict),
        finding,
        by_both_ends(finding.rule, group.audit.shown(finding.span.path), details),
        update,
        "document" if update and finding.basis is Basis.MODEL else str(details.get("assumes", "")),
        title=finding.subject.headline or finding.message,
    )


def _says_the_same(saved: SavedFinding, finding: Finding, group: Group) -> bool:
    """Whether a finding that a person wrote is about the same thing in the same file."""
    if saved.fingerprint or saved.status is Status.FIXED or not {"File", "Description"} <= saved.fields.keys():
        return False
    details = details_of(finding, group)
    subject = str(details.get("object") or details.get("subject") or finding.message)
    file = saved.fields["File"].value.partition(":")[0]
    is_named = re.search(rf"(?<![\w/-]){re.escape(subject)}(?![\w/-])", saved.fields["Description"].value)
    return bool(is_named) and (file == subject or finding.span.path.endswith(f"/{file}"))


def _carried(entry: Entry, before: SavedFinding, group: Group) -> Entry:
    if not before.fingerprint:
        return replace(_as_written(before, group), finding=entry.finding, update=entry.update, assumes=entry.assumes)
    entry = replace(entry, id=before.id, remarks=list(_remarks(before, group)))
    if before.status not in _CARRIED:
        return entry
    stated = _ESCAPE.sub(r"\1", before.fields["Status"].value)
    return replace(entry, status=before.status, fields={**entry.fields, "Status": stated})


def _remarks(saved: SavedFinding, group: Group) -> Iterator[str]:
    """The lines of a finding that we did not write. Each of ours is one line."""
    assert group.saved_source
    ours = {saved.fields[name].span.line for name in (*FINDING_FIELDS, RULE_FIELD) if name in saved.fields}
    for number in saved.extent.lines[1:]:
        line = group.saved_source.lines[number]
        if line.strip() and number not in ours and saved.fingerprint not in line:
            yield line


def _rule_of(saved: SavedFinding) -> str:
    return saved.fields[RULE_FIELD].value.partition(" ")[0] if RULE_FIELD in saved.fields else ""


def _as_written(saved: SavedFinding, group: Group) -> Entry:
    source = group.saved_source
    assert source
    fields = {name: _ESCAPE.sub(r"\1", field.value) for name, field in saved.fields.items()}
    title = source.slice(saved.span).partition(saved.id)[2].lstrip(" :*—–-")
    text = "\n".join(source.lines[saved.extent.line : saved.extent.end_line + 1])
    return Entry(saved.id, fields, saved.status, saved.is_caution, verbatim=text, title=title)
