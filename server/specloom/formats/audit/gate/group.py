"""The group that was asked for: whether it can be audited, which findings are its own, and which rules were not run."""

import os
import re
from dataclasses import dataclass
from functools import cached_property

from specloom.boundaries.rules import data_flow_mismatch
from specloom.code.classify import Role as CodeRole
from specloom.code.classify import role_of
from specloom.formats.audit.facts import REPORT_VERSION, Audit, MicroSpec, Mode, SavedReport, files_of, group_number
from specloom.formats.audit.rules.saved_reports import premature, premature_audit
from specloom.gates.base import Gate, GateRequest
from specloom.model import Analysis, Basis, Bundle, Cause, Finding, NotChecked, Project, Role, UserError
from specloom.text import Advice, Source, count, listing, paths

# Each rule with its ID in the audit's checklist.
MECHANICAL = {
    "unreflected-decision": "D1",
    "forbidden-import": "D2",
    "banned-dependency": "D3",
    "unbuilt-requirement": "M1",
    "unmet-file-operation": "M2",
    "unspecified-file": "M3",
    "broken-micro-spec-plan": "M5",
    "unknown-reference": "M6",
    "unreadable-audit-field": "",
}
JUDGED = {
    "decision-not-honoured": "D1",
    "banned-dependency-meaning": "D3",
    "data-flow-mismatch": "D4",
    "unbuilt-behaviour": "M1",
    "unspecified-behaviour": "M4",
}
ON_REPORTS = {
    "incomplete-finding": "R1",
    "wrong-open-count": "R2",
    "dismissed-finding": "R3",
    "wrong-conviction": "R4",
    "unknown-reference": "M6",
}
_PREMATURE = "premature-audit"
CHECKLIST = {**MECHANICAL, **JUDGED, _PREMATURE: "R5", "unchecked-boundary": "D2"}
_NOT_IN_LOWFIELD = ("forbidden-import", "banned-dependency", "banned-dependency-meaning")


@dataclass(eq=False)
class Group:
    number: int
    audit: Audit
    analysis: Analysis
    project: Project

    @property
    def bundle(self) -> Bundle:
        return self.analysis.bundle

    @property
    def scope(self) -> str:
        return f"group-{self.number}"

    def has_run(self, rule: str) -> bool:
        return not any(each.rule == rule and each.cause is Cause.TURNED_OFF for each in self.analysis.not_checked)

    @cached_property
    def specs(self) -> list[MicroSpec]:
        return self.audit.group(self.number)

    @cached_property
    def files(self) -> frozenset[str]:
        return frozenset(files_of(self.specs))

    @property
    def saved(self) -> SavedReport | None:
        return self.audit.reports.get(self.scope)

    @property
    def saved_source(self) -> Source | None:
        outline = self.bundle.outline(self.report_path)
        return outline.source if outline else None

    @property
    def report_path(self) -> str:
        return self.saved.path if self.saved else self.audit.report_path(self.scope)


def number_asked(request: GateRequest) -> int:
    asked = request.extra.get("group")
    if (number := group_number(str(asked))) is None:
        given = "no group was given" if asked in (None, "") else f'"{asked}" is not the number of a group'
        raise UserError(f"Cannot audit — {given}. Give one such as 1")
    return number


def open_group(gate: Gate, analysis: Analysis, number: int) -> Group:
    audit, shown = analysis.bundle.fact(Audit), gate.shown(analysis.bundle.path)
    assert audit
    group = Group(number, audit, analysis, gate.engine.view(audit.folder))
    _refuse_if_unready(group, "the current folder" if shown == "." else shown)
    _refuse_newer_report(group)
    return group


def feature_asked(gate: Gate, number: int) -> str:
    workspace, target, name = gate.engine, gate.request.target, gate.request.extra.get("feature")
    if name and os.path.isabs(name):
        return str(name)
    workspace.discover(workspace.view(target).boundary)
    known = [location.path for location in workspace.locations() if location.reader == gate.reader]
    if name:
        folders = [each for each in known if re.fullmatch(rf".*/(?:\d+-)?{re.escape(name)}", each, re.IGNORECASE)]
    elif around := [each for each in known if paths.is_within(target, each)]:
        folders = [max(around, key=len)]
    else:
        folders = _likeliest(known, gate, target, number)
    shown = listing(gate.shown(each) for each in folders or known)
    if len(folders) > 1:
        how = Advice(f"Name one: specloom audit {number} FEATURE", in_editor="Open a file of the one to audit")
        raise UserError(f"Cannot audit — more than one feature fits: {shown}. " + how)
    if not folders:
        advice = (
            f"The features are {shown}" if known else "A feature is a folder with spec.md, design.md and micro-specs/"
        )
        raise UserError(f"Cannot audit — found no feature{f' named {name}' if name else ' with micro specs'}. {advice}")
    return folders[0]


def _likeliest(known: list[str], gate: Gate, target: str, number: int) -> list[str]:
    """Those below the target, that are no test fixtures, and that have the group, as far as any such exist."""
    folders = [each for each in known if paths.is_within(each, target)] or known
    top = gate.engine.view(target).boundary
    folders = [each for each in folders if role_of(f"{paths.relative(each, top)}/x") is not CodeRole.TEST] or folders
    if len(folders) < 2:
        return folders
    facts = {each: gate.analysis(each).bundle.fact(Audit) for each in folders}
    return [each for each, audit in facts.items() if audit and number in audit.groups] or folders


def _refuse_if_unready(group: Group, shown: str) -> None:
    audit = group.audit
    if audit.missing:
        raise UserError(
            f"Cannot audit — {listing(audit.missing)}. The audit needs both design.md and spec.md in {shown}"
        )
    for file in group.bundle.unreadable:
        # Which group an unreadable micro spec is in cannot be known, nor what a report or the constitution held.
        if file.role is Role.TASKS or file.path == group.report_path or file.path in audit.context:
            raise UserError(f"Cannot audit — {audit.shown(file.path)} {file.cause}. Repair the file")
    if not group.specs:
        groups = listing(map(str, audit.groups))
        advice = (
            f"The groups in {shown}: {groups}" if groups else f"Write some in micro-specs/ with `group: {group.number}`"
        )
        raise UserError(f"Cannot audit — group {group.number} has no micro specs. {advice}")
    if waiting := [spec for spec in group.specs if not spec.is_implemented]:
        refusals = [f"Cannot audit — {spec.id} is not implemented." for spec in waiting]
        statuses = listing(f"{audit.shown(spec.path)} is {spec.status}" for spec in waiting)
        raise UserError("\n".join([*refusals, f"The status in {statuses}. Finish the work and set it to implemented."]))


def _refuse_newer_report(group: Group) -> None:
    field = group.saved.fields.get("format") if group.saved else None
    version = re.search(r"specloom\D*([0-9]{1,9})", field.value) if field else None
    if version and int(version[1]) > REPORT_VERSION:
        name = group.audit.shown(group.report_path)
        raise UserError(f"Cannot audit — {name} has format {version[1]}, which is newer than this specloom. Upgrade it")


def findings_of(group: Group) -> list[Finding]:
    found = group.analysis.findings
    return [each for each in found if (each.rule in MECHANICAL or each.basis is Basis.MODEL) and _is_ours(each, group)]


def _is_ours(finding: Finding, group: Group) -> bool:
    audit, span, details = group.audit, finding.span, finding.details
    if "group" in details:
        return group.number in (details["group"], details.get("planned_group"))
    if spec := next((each for each in audit.specs if span.path == each.path), None):
        return spec.group in (group.number, None)
    if row := next((each for each in audit.plan or () if each.name.span[:2] == span[:2]), None):
        return row.group == group.number
    if finding.rule == "unknown-reference" or any(span.path == each.path for each in audit.reports.values()):
        return False
    if audit.mode is Mode.BROWNFIELD and not span.path.lower().endswith(".md") and span.path not in group.files:
        return False
    groups = _groups_of(str(details.get("subject")), group)
    return not groups or group.number in groups


def _groups_of(subject: str, group: Group) -> set[int | None]:
    """The groups that a decision, a requirement or a micro spec belongs to."""
    audit = group.audit
    of_specs = {spec.group for spec in audit.specs if subject in (spec.id, *(item.id for item in spec.claims))}
    return of_specs.union(*(each.groups for each in audit.decisions if subject in (each.item.id, each.item.label)))


def early_a3(group: Group, open_findings: int, *, saving: bool) -> Finding | None:
    """Judged against the A1 report as this run leaves it, so that the finding cannot keep itself open."""
    title = group.audit.later_reports.get(group.scope)
    if title is None or not premature_audit.applies(group.bundle):
        return None
    if open_findings:
        cause = f"this audit has {count(open_findings, 'other open finding')}"
    elif saving or (group.saved and not group.saved.open):
        return None
    else:
        cause = f"{group.scope}-a1.md {'still lists open findings' if group.saved else 'is missing'}"
    severity = group.bundle.config.severities.get(_PREMATURE)
    return premature_audit.finding(premature(title, cause, []), group.bundle.path, severity)


def report_faults(group: Group) -> list[Finding]:
    """They are about the last report and not about the work, so they do not hold the gate."""
    return [each for each in group.analysis.findings if each.rule in ON_REPORTS and each.span.path == group.report_path]


def not_run(group: Group) -> list[NotChecked]:
    audit, bundle = group.audit, group.bundle
    others = {spec.id for spec in audit.specs if spec.group != group.number}
    reasons = [
        (each.rule, each.reason)
        for each in group.analysis.not_checked
        if (each.rule in CHECKLIST or each.cause is Cause.UNJUDGED) and each.subject not in others
    ]
    skipped = {each.rule: each.reason for each in group.analysis.not_checked if each.cause is Cause.TURNED_OFF}
    if audit.mode is Mode.LOWFIELD:
        skipped |= dict.fromkeys(_NOT_IN_LOWFIELD, "lowfield mode has no rules on imports and dependencies")
    if audit.mode is Mode.BROWNFIELD:
        skipped["unspecified-file"] = (
            "brownfield mode keeps to the File Operations tables, so such files are only noted"
        )
    if not data_flow_mismatch.is_due(bundle):
        skipped.setdefault("data-flow-mismatch", "no section on data flow was read from design.md")
    if audit.plan is None:
        skipped["broken-micro-spec-plan"] = "spec.md has no Micro-Spec Plan table"
    reasons = [each for each in reasons if each[0] not in skipped] + list(skipped.items())
    return [NotChecked(bundle.path, *each) for each in sorted(reasons, key=lambda each: CHECKLIST.get(each[0]) or "~")]
