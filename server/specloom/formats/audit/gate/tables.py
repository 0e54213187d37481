"""The two consistency tables. A row says `match` only for what was really compared."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from specloom.boundaries.breaches import excepted
from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture
from specloom.boundaries.unverified import import_gaps, unverified
from specloom.formats.audit.facts import Decision, MicroSpec, Mode, Operation
from specloom.formats.audit.gate.entries import Entry
from specloom.formats.audit.gate.evidence import summary
from specloom.formats.audit.gate.group import Group
from specloom.formats.audit.rules.files import is_unmet, undone_by
from specloom.model import Basis, Finding, Item, Kind
from specloom.model.judgement import Judgement
from specloom.text import Span, count, listing, shorten

MATCH, DRIFT, EXTRA, UNVERIFIED = "match", "drift", "extra", "unverified"
_WIDTH = 90
_NAMED = 4


class Row(NamedTuple):
    subject: str
    evidence: str
    result: str
    findings: Sequence[str] = ()
    place: Span | None = None  # Of the subject.
    exception: Span | None = None  # One that the evidence cites.

    def json(self) -> dict[str, object]:
        return {"subject": self.subject, "evidence": self.evidence, "result": self.result, "findings": [*self.findings]}


def _found(entries: Sequence[Entry], *rules: str) -> list[tuple[Entry, Finding]]:
    return [(each, each.finding) for each in entries if each.finding and each.finding.rule in rules]


def _row(subject: str, evidence: str, otherwise: str, against: Sequence[Entry], place: Span) -> Row:
    return Row(subject, evidence, DRIFT if against else otherwise, [each.id for each in against], place)


def _few(names: Iterable[str]) -> str:
    every = list(dict.fromkeys(names))
    return ", ".join(every[:_NAMED]) + (f" and {len(every) - _NAMED} more" if len(every) > _NAMED else "")


def _judged(group: Group, rule: str, *subjects: str) -> str:
    judgement = group.bundle.fact(Judgement)
    return MATCH if judgement and any((rule, each) in judgement.settled for each in subjects) else UNVERIFIED


def _titled(item: Item) -> str:
    return shorten(f"{item.id}: {item.title}" if item.key else item.title, _WIDTH)


def design_rows(group: Group, entries: Sequence[Entry]) -> list[Row]:
    decisions = [each for each in group.audit.decisions if not each.groups or group.number in each.groups]
    return [
        *(_decision_row(each, group, entries) for each in decisions),
        *_boundary_rows(group, entries),
        *_ban_rows(group, entries),
        *(
            Row("Data flow", group.audit.cited(finding.span), DRIFT, [entry.id])
            for entry, finding in _found(entries, "data-flow-mismatch")
        ),
    ]


def _decision_row(decision: Decision, group: Group, entries: Sequence[Entry]) -> Row:
    item, audit = decision.item, group.audit
    about = _found(entries, "unreflected-decision", "decision-not-honoured")
    against = [entry for entry, finding in about if finding.details.get("subject") in (item.id, item.label)]
    names = [
        f"no {name.written}"
        if not name.found
        else audit.shown(name.found)
        if name.is_path
        else f"{name.written} in {audit.shown(name.found)}"
        for name in sorted(decision.names, key=lambda name: bool(name.found))
    ]
    nothing = "it names no path or symbol" if decision.is_due else "it may be for a group that is not built yet"
    return _row(
        _titled(item), _few(names) or nothing, _judged(group, "decision-not-honoured", item.id), against, item.span
    )


def _boundary_rows(group: Group, entries: Sequence[Entry]) -> Iterator[Row]:
    architecture, code = group.bundle.fact(Architecture), group.bundle.fact(CodeMap)
    if not (architecture and code):
        return
    unread = [each.statement for each in unverified(architecture, code)]
    is_sure = not any(import_gaps(architecture, code)) and group.has_run("forbidden-import")
    exceptions = {
        ban.statement: exception.span for _, exception, broken in excepted(architecture, code) for ban in broken
    }
    for statement in sorted({*(each.statement for each in architecture.prohibitions), *unread}):
        about = [each for each in _found(entries, "forbidden-import") if _relates(each[1], statement.span)]
        subjects = {name for each in architecture.prohibitions if each.statement == statement for name in each.subjects}
        files = [
            module.path
            for module in code.modules
            if (not subjects or subjects & module.spot.names) and _is_in_scope(module.path, group)
        ]
        exception = exceptions.get(statement)
        evidence = (
            _few(group.audit.cited(finding.span) for _, finding in about)
            or (exception and f"an exception is recorded at {group.audit.cited(exception)}")
            or (
                "it cannot be checked as written"
                if statement in unread
                else f"no such import in {count(len(files), 'file')}"
                if files
                else "no file in scope is bound by it"
            )
        )
        result = MATCH if is_sure and files and statement not in (*unread, *exceptions) else UNVERIFIED
        subject = shorten(statement.text.replace("`", ""), _WIDTH)
        yield _row(subject, evidence, result, [each for each, _ in about], statement.span)._replace(exception=exception)


def _relates(finding: Finding, span: Span) -> bool:
    return any(each.overlaps(span) for each in (finding.span, *(related.span for related in finding.related)))


def _is_in_scope(path: str, group: Group) -> bool:
    return group.audit.mode is not Mode.BROWNFIELD or path in group.files


def _ban_rows(group: Group, entries: Sequence[Entry]) -> Iterator[Row]:
    audit = group.audit
    is_sure = group.has_run("banned-dependency")
    is_sure &= not any(_is_in_scope(path, group) for path in audit.unread_code)
    found = _found(entries, "banned-dependency", "banned-dependency-meaning")
    for ban in audit.bans:
        about = [each for each in found if _relates(each[1], ban.span)]
        clean = "no import or manifest in scope has it" if ban.name else "it bans no package by its name alone"
        yield _row(
            f"Forbidden: {ban.name or shorten(ban.text, _WIDTH)} ({audit.cited(ban.span)})",
            _few(audit.cited(finding.span) for _, finding in about) or clean,
            MATCH if ban.name and is_sure else UNVERIFIED,
            [entry for entry, _ in about],
            ban.span,
        )


def spec_rows(group: Group, entries: Sequence[Entry]) -> list[Row]:
    audit = group.audit
    planned = [each.target for row in audit.plan or () if row.group == group.number for each in row.citations]
    wanted = {*planned, *(item for spec in group.specs for item in spec.claims)}
    requirements = [each for each in group.bundle.live(Kind.REQUIREMENT, Kind.STORY, Kind.OUTCOME) if each in wanted]
    unmet = {finding.details["subject"]: entry for entry, finding in _found(entries, "unmet-file-operation")}
    extras = _found(entries, "unspecified-file", "unspecified-behaviour")
    return [
        *(_requirement_row(item, group, entries) for item in requirements),
        *(
            _operation_row(each, spec, group, unmet.get(each.written))._replace(place=each.span)
            for spec in group.specs
            for each in spec.paths
        ),
        *(
            Row(_extra(finding), entry.fields.get("File", ""), EXTRA, [entry.id], finding.span)
            for entry, finding in extras
        ),
    ]


def _extra(finding: Finding) -> str:
    return shorten(summary(finding), _WIDTH) if finding.basis is Basis.MODEL else "In no micro spec"


def _requirement_row(item: Item, group: Group, entries: Sequence[Entry]) -> Row:
    specs = [spec for spec in group.audit.specs if spec.is_implemented and {item, item.parent} & set(spec.claims)]
    about = _found(entries, "unbuilt-requirement", "unmet-file-operation", "unbuilt-behaviour")
    against = [entry for entry, _ in about if item.id in entry.fields.get("Requirement", "").split(", ")]
    evidence = f"claimed by {listing(spec.id for spec in specs)}" if specs else "claimed by no implemented micro spec"
    result = _judged(group, "unbuilt-behaviour", item.id) if specs else DRIFT
    return _row(_titled(item), evidence, result, against, item.span)


def _operation_row(operation: Operation, spec: MicroSpec, group: Group, entry: Entry | None) -> Row:
    subject = f"{spec.id}: {operation.action or operation.action_cell.value} {operation.written}"
    if operation.unknown or operation.action is None:
        return Row(subject, operation.unknown or "its action is not known", UNVERIFIED)
    state = "it exists" if operation.exists else "it does not exist"
    if is_unmet(operation, spec, group.audit):
        return Row(subject, state, DRIFT, [entry.id] if entry else [])
    if not group.has_run("unmet-file-operation"):
        return Row(subject, "its rule is turned off in the configuration", UNVERIFIED)
    if touch := group.audit.touches.get(operation):
        if touch.is_changed is None:
            return Row(subject, f"it exists, but no change was verified: {touch.evidence}", UNVERIFIED)
        against = [entry.id] if entry and not touch.is_changed else []
        return Row(subject, touch.evidence, MATCH if touch.is_changed else DRIFT, against)
    later = undone_by(operation, spec, group.audit)
    return Row(subject, f"{state}; {later.id} undoes this" if later else state, MATCH)
