"""`specloom drift`: is this loop plan consistent?"""

import os
from collections.abc import Sequence
from typing import Any

from specloom.formats.loop.facts import LoopPlan, Part
from specloom.formats.loop.gate.report import RULES, DriftReport, Line, assess
from specloom.formats.loop.gate.saving import override_entries, updated_state, with_report
from specloom.formats.loop.layout import PLAN_FOLDERS, locate
from specloom.gates.base import Gate, GateRequest, GateResult
from specloom.gates.overrides import Blocking, Ruling
from specloom.model import Analysis, Bundle, Project, UserError
from specloom.rules.registry import Rule
from specloom.text import Advice, paths
from specloom.text.disk import Revised

_STATE_SUFFIX = ".state.json"


class DriftGate(Gate):
    @staticmethod
    def find(argument: str, here: str) -> str:
        by_slug = [f"{top}{folder}/{argument}.md" for top in (".", "~") for folder in PLAN_FOLDERS]
        places = [paths.normal(os.path.expanduser(each)) for each in (argument, f"{argument}.md", *by_slug)]
        return next((paths.as_stored(place) for place in places if os.path.isfile(place)), places[0])

    @classmethod
    def named(cls, request: GateRequest, project: Project) -> list[str]:
        return [_plan_path(request.target)]

    def resolve(self) -> list[Analysis]:
        self.path = path = _plan_path(self.request.target)
        self.project = project = self.engine.view(path)
        if not path.lower().endswith(".md") or not project.exists(path) or project.is_dir(path):
            cause = "it is not a Markdown file" if project.exists(path) else "there is no such file"
            raise self._refusal(
                f"{cause}. " + Advice("Name", "Open") + " a loop plan, such as ~/.claude/plans/<slug>.md."
            )
        return [self.analysis(path)]

    def rests_on(self, rule: Rule) -> bool:
        return rule.name in RULES

    def select(self, analyses: Sequence[Analysis]) -> Blocking:
        self.plan = self._plan(analyses[0].bundle)
        self.lines = assess(analyses[0], self.plan)
        findings = [each for line in self.lines for each in line.findings if each.counts(self.request.strict)]
        return Blocking(findings, self.plan.overrides)

    def conclude(self, analyses: Sequence[Analysis], ruling: Ruling) -> GateResult:
        analysis, request, plan, lines = analyses[0], self.request, self.plan, self.lines
        entries = override_entries(lines, ruling)
        found = {finding for line in lines for finding in line.findings}
        notes = [finding for finding in analysis.findings if finding not in found]
        broken, is_overridden = _broken_state(analysis, plan), bool(ruling.accepted and not ruling.open)
        verdict = "DRIFT" if ruling.open or ruling.accepted else "NOT CHECKED" if broken else "CLEAN"
        report = DriftReport(self.path, lines, notes, ruling.accepted, verdict, is_overridden)
        moved, writes = (0, 0), []
        if request.save or entries:
            writes.append(updated_state(plan.state_path, self.project, verdict if request.save else None, entries))
        if request.save and (outline := self.project.outline(self.path)):
            source, moved = with_report(outline, report)
            writes.append(Revised(outline.source, source))
        extra = {
            "rigor": plan.rigor.value,
            "overridden": is_overridden,
            "state_error": broken,
            "categories": [_json(line, report) for line in lines],
        }
        is_needless = request.override is not None and verdict == "CLEAN"
        remark = "Logged no override, as nothing blocks this plan" if is_needless else ""
        error = f"{broken}. Correct the file, and run this again." if verdict == "NOT CHECKED" else ""
        is_blocked, text = bool(ruling.open or broken), report.text("##", moved, request.surface)
        return GateResult(verdict, is_blocked, text, [analysis.result()], extra, writes, remark, error, ruling.open)

    def _plan(self, bundle: Bundle) -> LoopPlan:
        if not (plan := bundle.fact(LoopPlan)):
            raise self._refusal(f"it {bundle.unreadable[0].cause}. Correct the file, and run this again.")
        if not locate(self.path, self.project) and not (plan.tasks and Part.PLAN in plan.sections):
            raise self._refusal(
                'it is not a loop plan. Looked for a title that ends "— Loop Plan", the line '
                '"**Loop skill:** loop-plan v1", and tasks under "## Plan". '
                + Advice("For other specs, run specloom check.", in_editor="Other specs are checked as you type.")
            )
        return plan

    def _refusal(self, cause: str) -> UserError:
        return UserError(f"Could not check {self.shown(self.path)}: " + cause)


def _plan_path(target: str) -> str:
    return target.removesuffix(_STATE_SUFFIX) + ".md" if target.endswith(_STATE_SUFFIX) else target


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
