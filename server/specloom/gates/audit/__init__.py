"""`specloom audit`: was a group of micro specs built as designed and specified?"""

from dataclasses import replace

from specloom.gates.audit.entries import Entry, make_entries
from specloom.gates.audit.opening import open_group
from specloom.gates.audit.report import Outcome, render
from specloom.gates.audit.selection import early_a3, findings_of, not_run, report_faults
from specloom.gates.audit.tables import design_rows, spec_rows
from specloom.gates.base import GateRequest, GateResult
from specloom.model.findings import Finding, UserError
from specloom.reports.check_json import finding_json
from specloom.text import paths
from specloom.text.source import Source
from specloom.workspace.workspace import Workspace

NO_OVERRIDE = (
    "The audit has no override. Fix each finding, or set its status in the saved report to New Spec or Design Input"
)


def run(workspace: Workspace, request: GateRequest) -> GateResult:
    """`extra` holds `group`, and may hold `feature`: a folder's absolute path, or a feature's name."""
    if request.override is not None:
        raise UserError(NO_OVERRIDE)
    group = open_group(workspace.fork(replace(workspace.options, gate="audit")), request)
    findings, skipped = findings_of(group), not_run(group)
    idle = {each.rule for each in skipped}
    entries = make_entries(findings, group, idle, strict=request.strict)
    if late := early_a3(group, sum(entry.is_open for entry in entries), saving=request.save):
        entries = make_entries([*findings, late], group, idle, strict=request.strict)
    outcome = Outcome(group, entries, design_rows(group, entries), spec_rows(group, entries), skipped)
    faults = [] if request.save else report_faults(group)
    shown = [_with_fields(each, each.finding) for each in entries if each.finding and each.is_live]
    result = replace(
        group.analysis.result(),
        findings=tuple(sorted(shown, key=lambda finding: finding.order)),
        not_checked=tuple(skipped),
    )
    extra = outcome.json() | {
        "report": paths.relative(group.report_path, request.base),
        "report_faults": [finding_json(each, request.base) for each in faults],
    }
    writes = [_saved(outcome)] if request.save else []
    return GateResult(outcome.verdict, outcome.open > 0, render(outcome, faults), [result], extra, writes)


def _with_fields(entry: Entry, finding: Finding) -> Finding:
    fields = {key: value for key, value in entry.json().items() if key in ("id", "conviction", "classification")}
    return replace(finding.without_fixes(), details={**finding.details, **fields})


def _saved(outcome: Outcome) -> Source:
    text, before = render(outcome, [], saving=True) + "\n", outcome.group.saved_source
    if before is None:
        return Source(outcome.group.report_path, text)
    return Source(before.path, before.native(text), before.encoding, before.bom)
