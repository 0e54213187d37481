"""`specloom review`: is this change's task plan executable?"""

import os
from collections.abc import Sequence

from specloom.formats.openspec import layout
from specloom.formats.openspec.review.facts import PlanReview
from specloom.formats.openspec.review.gate.saving import saved_review_file
from specloom.formats.openspec.review.gate.verdict import (
    OKAY,
    REJECT,
    Verdict,
    blocking,
    can_block,
    decide,
    review_report,
    verification_report,
)
from specloom.formats.openspec.review.saved_review import read_saved_review
from specloom.gates.base import Gate, GateRequest, GateResult
from specloom.gates.overrides import Blocking, Ruling
from specloom.model import Analysis, Bundle, Project, UserError
from specloom.reports.check_json import finding_json
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Rule
from specloom.text import Advice, listing, paths

_NAMED_AT_MOST = 10
_CHOOSE = Advice("Name a folder in openspec/changes/.", in_editor="Open a file of a change in openspec/changes/.")
_CHECK = Advice("Run specloom check on it.", in_editor="It is checked as you type.")
_VERIFY = Advice("Use --verify to check its saved review.", in_editor="Open a change that is not archived.")


class ReviewGate(Gate):
    """`extra` may hold `verify`."""

    @staticmethod
    def find(argument: str, here: str) -> str:
        change, literal = argument, paths.as_stored(argument)
        homes = (paths.join(folder, "openspec/changes") for folder in (here, *paths.ancestors(here)))
        home = next(filter(os.path.isdir, homes), None)
        if home and change.strip("./\\") and os.path.isdir(named := paths.join(home, change)):
            return paths.as_stored(named)
        if os.path.exists(literal):
            return literal
        if home is None:
            raise UserError(
                f"Could not find the change {change}: no openspec/changes/ is here or above. Give its folder."
            )
        names = sorted(name for name in os.listdir(home) if name != "archive" and os.path.isdir(f"{home}/{name}"))
        near = nearest_name(change, names)
        advice = f"Did you mean {near}?" if near else f"Name one, such as {listing(names[:_NAMED_AT_MOST], 'or')}."
        where = paths.relative(home, here)
        raise UserError(
            f"Could not find the change {change} in {where}. {advice if names else 'It has no open change.'}"
        )

    @classmethod
    def named(cls, request: GateRequest, project: Project) -> list[str]:
        return [_change_folder(request)]

    def resolve(self) -> list[Analysis]:
        self.change = _change_folder(self.request)
        self.project = self.engine.view(self.change)
        if self.request.extra.get("verify"):
            return []
        if not self.project.is_dir(self.change):
            raise self._refusal("it is not a folder. " + _CHOOSE)
        return [self.analysis(self.change)]

    def rests_on(self, rule: Rule) -> bool:
        return can_block(rule.name, self.request.strict)

    def select(self, analyses: Sequence[Analysis]) -> Blocking | None:
        if not analyses:
            return None
        self.review = self._review(analyses[0].bundle)
        return blocking(analyses[0], self.review, self.request.strict)

    def conclude(self, analyses: Sequence[Analysis], ruling: Ruling) -> GateResult:
        if not analyses:
            return _verify(self.project, self.change, self.request)
        analysis, request, review = analyses[0], self.request, self.review
        verdict = decide(analysis, review, ruling)
        must_save = request.save or bool(ruling.newly_accepted)
        writes = [saved_review_file(analysis.bundle, review, verdict, request, self.project)] if must_save else []
        report = review_report(analysis.bundle, review, verdict, request.base, request.surface)
        extra = _json(review, verdict, request.base)
        blockers = verdict.blockers
        return GateResult(verdict.token, bool(blockers), report, [analysis.result()], extra, writes, rejected=blockers)

    def _review(self, bundle: Bundle) -> PlanReview:
        if bundle.is_archived:
            raise self._refusal("it is archived, so its paths have aged. " + _VERIFY)
        if layout.has_spec_kit_shape(self.change, self.project):
            raise self._refusal("it is written in Spec Kit's form, with FR-001 and T001. " + _CHECK)
        if not (review := bundle.fact(PlanReview)):
            raise self._refusal("it only holds other changes. " + _CHECK)
        if broken := review.broken_settings:
            where = f"{self.shown(broken.span.path)}:{broken.span.line + 1}"
            raise UserError(f"Could not review {bundle.name}. {where}: {broken.message}. Correct that line.")
        return review

    def _refusal(self, cause: str) -> UserError:
        return UserError(f"Could not review {paths.name(self.change)}: " + cause)


def _change_folder(request: GateRequest) -> str:
    place = layout.place_of(request.target)
    if place is None or place.area == "specs" or (place.rest == "archive" and not place.is_archived):
        shown = paths.relative(request.target, request.base)
        raise UserError(f"Could not review {shown}: it is not part of a change. " + _CHOOSE)
    return place.change


def _json(review: PlanReview, verdict: Verdict, base: str) -> dict[str, object]:
    covered, total = review.coverage()
    share = {"covered": covered, "total": total, "percent": review.percent_covered()}
    return {
        "pipeline": review.pipeline.value,
        "coverage": share if review.switches.report_coverage else None,
        "blockers": [finding_json(each, base) for each in verdict.blockers],
        "overridden": [{**finding_json(each, base), "reason": why} for each, why in verdict.accepted.items()],
    }


def _verify(project: Project, change: str, request: GateRequest) -> GateResult:
    saved = read_saved_review(change, project)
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
    report = verification_report(token, state, saved, change, request.surface)
    return GateResult(token, token == REJECT, report, [], {"saved_review": {"state": state, "files": files}})
