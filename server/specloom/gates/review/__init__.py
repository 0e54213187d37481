"""`specloom review`: is this change's task plan executable?"""

from dataclasses import replace

from specloom.dialects.openspec import layout
from specloom.dialects.openspec.saved_review import read_saved_review
from specloom.gates import overrides
from specloom.gates.base import GateRequest, GateResult
from specloom.gates.review.report import review_report, verification_report
from specloom.gates.review.saving import saved_review_file
from specloom.gates.review.verdict import OKAY, REJECT, WHY_IT_BLOCKS, Verdict, decide
from specloom.gates.silenced import with_silenced
from specloom.model.findings import UserError
from specloom.model.plan_review import PlanReview
from specloom.reports.check_json import finding_json
from specloom.text import paths
from specloom.workspace.analysis import Analysis
from specloom.workspace.view import Location
from specloom.workspace.workspace import Workspace


def run(workspace: Workspace, request: GateRequest) -> GateResult:
    change = _change_folder(request)
    workspace = workspace.fork(replace(workspace.options, gate="review", named=frozenset([change])))
    if request.extra.get("verify"):
        return _verify(workspace, change, request)
    reason = None if request.override is None else overrides.require_reason(request.override)
    analysis, review = _analyse(workspace, change, request)
    verdict = decide(analysis, review, request.strict, reason)
    must_save = request.save or bool(verdict.newly_accepted)
    writes = [saved_review_file(analysis.bundle, review, verdict, request, workspace.view(change))] if must_save else []
    report = review_report(analysis.bundle, review, verdict, request.base)
    extra = _json(review, verdict, request.base)
    return GateResult(verdict.token, bool(verdict.blockers), report, [analysis.result()], extra, writes)


def _change_folder(request: GateRequest) -> str:
    place = layout.place_of(request.target)
    if place is None or place.area == "specs" or (place.rest == "archive" and not place.is_archived):
        shown = paths.relative(request.target, request.base)
        raise UserError(f"Could not review {shown}: it is not part of a change. Name a folder in openspec/changes/.")
    return place.change


def _analyse(workspace: Workspace, change: str, request: GateRequest) -> tuple[Analysis, PlanReview]:
    refusal = f"Could not review {paths.name(change)}"
    view = workspace.view(change)
    if not view.is_dir(change):
        raise UserError(f"{refusal}: it is not a folder. Name a folder in openspec/changes/.")
    analysis = workspace.analysis(Location(change, "openspec"))
    if analysis.bundle.is_archived:
        raise UserError(f"{refusal}: it is archived, so its paths have aged. Use --verify to check its saved review.")
    if layout.has_spec_kit_shape(change, view):
        raise UserError(f"{refusal}: it is written in Spec Kit's form, with FR-001 and T001. Run specloom check on it.")
    if not (review := analysis.bundle.fact(PlanReview)):
        cause = next((each.reason for each in analysis.not_checked), "it only holds other changes")
        raise UserError(f"{refusal}: {cause}. Run specloom check on it.")
    if broken := review.broken_settings:
        where = f"{paths.relative(broken.span.path, request.base)}:{broken.span.line + 1}"
        raise UserError(f"{refusal}. {where}: {broken.message}. Correct that line.")
    return with_silenced(analysis, WHY_IT_BLOCKS), review


def _json(review: PlanReview, verdict: Verdict, base: str) -> dict[str, object]:
    covered, total = review.coverage()
    share = {"covered": covered, "total": total, "percent": review.percent_covered()}
    return {
        "pipeline": review.pipeline.value,
        "coverage": share if review.switches.report_coverage else None,
        "blockers": [finding_json(each, base) for each in verdict.blockers],
        "overridden": [{**finding_json(each, base), "reason": why} for each, why in verdict.accepted.items()],
    }


def _verify(workspace: Workspace, change: str, request: GateRequest) -> GateResult:
    saved = read_saved_review(change, workspace.view(change))
    if saved is None or saved.problem:
        state = "unreadable" if saved else "missing"
    elif not saved.is_approved:
        state = "rejected"
    else:
        state = "stale" if any(file.is_stale for file in saved.files) else "fresh"
    token = OKAY if state == "fresh" else REJECT
    files = (
        {paths.relative(file.path, request.base): file.freshness.name.lower() for file in saved.files} if saved else {}
    )
    report = verification_report(token, state, saved, change)
    return GateResult(token, token == REJECT, report, [], {"saved_review": {"state": state, "files": files}})
