"""`specloom drift`: is this loop plan consistent?"""

from dataclasses import replace
from typing import Any

from specloom.dialects.loop import DIALECT
from specloom.gates import overrides
from specloom.gates.base import GateRequest, GateResult
from specloom.gates.drift.categories import RULES, Line, assess
from specloom.gates.drift.report import TITLE, DriftReport
from specloom.gates.drift.saving import override_entries, updated_state, with_report
from specloom.gates.silenced import with_silenced
from specloom.model.findings import UserError
from specloom.model.loop_plan import LoopPlan, Part
from specloom.text import paths
from specloom.workspace.analysis import Analysis
from specloom.workspace.view import Location
from specloom.workspace.workspace import Workspace

NO_VERDICT = "NOT CHECKED"
_STATE_SUFFIX = ".state.json"


def run(workspace: Workspace, request: GateRequest) -> GateResult:
    reason = None if request.override is None else overrides.require_reason(request.override)
    target = request.target
    path = target.removesuffix(_STATE_SUFFIX) + ".md" if target.endswith(_STATE_SUFFIX) else target
    fork = workspace.fork(replace(workspace.options, gate="drift", named=frozenset([path])))
    analysis, plan = _analyse(fork, path, paths.relative(path, request.base))
    lines = assess(analysis, plan)
    found = [finding for line in lines for finding in line.findings]
    blocking = [finding for finding in found if finding.counts(request.strict)]
    still_open, accepted = overrides.split(blocking, plan.overrides)
    entries = override_entries(lines, still_open, reason) if reason else []
    if reason:
        still_open, accepted = [], accepted | dict.fromkeys(still_open, reason)
    notes = sorted(set(analysis.findings).difference(found), key=lambda finding: finding.order)
    broken, is_overridden = _broken_state(analysis, plan), bool(blocking and not still_open)
    verdict = "DRIFT" if blocking else NO_VERDICT if broken else "CLEAN"
    report = DriftReport(path, lines, notes, accepted, verdict, is_overridden)
    project, body, writes = fork.view(path), report.body(), []
    if request.save or entries:
        writes.append(updated_state(plan.state_path, project, verdict if request.save else None, entries))
    if request.save and (outline := project.outline(path)):
        source, body = with_report(outline, report)
        writes.append(source)
    extra = {
        "rigor": plan.rigor.value,
        "overridden": is_overridden,
        "state_error": broken,
        "categories": [_json(line, report) for line in lines],
    }
    is_blocked = bool(still_open or broken)
    return GateResult(verdict, is_blocked, f"## {TITLE}\n\n{body}", [analysis.result()], extra, writes)


def _analyse(workspace: Workspace, path: str, shown: str) -> tuple[Analysis, LoopPlan]:
    project = workspace.view(path)
    if not path.lower().endswith(".md") or not project.exists(path) or project.is_dir(path):
        cause = "it is not a Markdown file" if project.exists(path) else "there is no such file"
        raise UserError(f"Could not check {shown}: {cause}. Name a loop plan, such as ~/.claude/plans/<slug>.md.")
    analysis = workspace.analysis(Location(path, DIALECT.name))
    plan = analysis.bundle.fact(LoopPlan)
    if not plan:
        causes = [f"it {file.cause}" for file in analysis.bundle.unreadable] + [e.reason for e in analysis.not_checked]
        raise UserError(f"Could not check {shown}: {causes[0]}. Correct the file, and run this again.")
    if not DIALECT.locate(path, project) and not (plan.tasks and Part.PLAN in plan.sections):
        raise UserError(
            f'Could not check {shown}: it is not a loop plan. Looked for a title that ends "— Loop Plan", the line '
            f'"**Loop skill:** loop-plan v1", and tasks under "## Plan". For other specs, run specloom check.'
        )
    return with_silenced(analysis, RULES), plan


def _broken_state(analysis: Analysis, plan: LoopPlan) -> str | None:
    """The state holds the rigor and the goal, so with a broken one nobody knows what the plan has to meet."""
    files = (each for each in analysis.bundle.unreadable if each.path == plan.state_path)
    return next((f"{paths.name(each.path)} {each.cause}" for each in files), None)


def _json(line: Line, report: DriftReport) -> dict[str, Any]:
    return {
        "number": line.category.number,
        "label": line.category.label,
        "status": line.status,
        "rules": list(line.category.rules),
        "count": len(line.findings),
        "overridden": sum(finding in report.accepted for finding in line.findings),
        "reasons": list(line.reasons),
    }
