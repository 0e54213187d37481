"""Which of a feature's findings are one group's audit, and which rules were not run on it."""

from specloom.boundaries.rules import data_flow_mismatch
from specloom.formats.audit.facts import Mode
from specloom.formats.audit.gate.opening import Group
from specloom.formats.audit.rules.saved_reports import premature, premature_audit
from specloom.model import Basis, Cause, Finding, NotChecked
from specloom.text import count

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
