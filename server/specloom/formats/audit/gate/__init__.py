"""`specloom audit`: was a group of micro specs built as designed and specified?"""

import os
from collections.abc import Sequence
from dataclasses import replace

from specloom.formats.audit.gate.entries import Entry, make_entries
from specloom.formats.audit.gate.group import (
    CHECKLIST,
    early_a3,
    feature_asked,
    findings_of,
    not_run,
    number_asked,
    open_group,
    report_faults,
)
from specloom.formats.audit.gate.report import Outcome, render
from specloom.formats.audit.gate.tables import design_rows, spec_rows
from specloom.formats.audit.layout import DESIGN, MICRO_SPECS, SPEC
from specloom.gates.base import Gate, GateResult
from specloom.gates.overrides import Ruling
from specloom.model import Analysis, Finding, UserError
from specloom.model.findings import Basis
from specloom.reports.check_json import finding_json
from specloom.rules.registry import Rule
from specloom.text import Source, paths
from specloom.text.disk import Revised

_FEATURE_FOLDERS = ("docs/specs", "specs", ".genesis/specs")
NO_OVERRIDE = (
    "The audit has no override. Fix each finding, or set its status in the saved report to New Spec or Design Input"
)


class AuditGate(Gate):
    """`extra` holds `group`, and may hold `feature`: a folder's absolute path, or a feature's name."""

    @staticmethod
    def find(argument: str, here: str) -> str:
        """A feature's folder. Empty for a name to search for: `rota` may be a folder of code too."""
        place = paths.normal(os.path.dirname(argument) or "." if os.path.isfile(argument) else argument)
        for folder in (place, *(paths.normal(os.path.join(top, argument)) for top in _FEATURE_FOLDERS)):
            if any(os.path.exists(f"{folder}/{name}") for name in (SPEC, DESIGN, MICRO_SPECS)):
                return paths.as_stored(folder)
        return ""

    def resolve(self) -> list[Analysis]:
        if self.request.override is not None:
            raise UserError(NO_OVERRIDE)
        self.number = number_asked(self.request)
        return [self.analysis(feature_asked(self, self.number))]

    def rests_on(self, rule: Rule) -> bool:
        return rule.name in CHECKLIST or rule.basis is Basis.MODEL

    def conclude(self, analyses: Sequence[Analysis], ruling: Ruling) -> GateResult:
        request, group = self.request, open_group(self, analyses[0], self.number)
        findings, skipped = findings_of(group), not_run(group)
        idle = {each.rule for each in skipped}
        entries = make_entries(findings, group, idle, strict=request.strict)
        if late := early_a3(group, sum(entry.is_open for entry in entries), saving=request.save):
            entries = make_entries([*findings, late], group, idle, strict=request.strict)
        written = {each.id: each.span for each in group.saved.findings} if group.saved and not request.save else {}
        outcome = Outcome(group, entries, design_rows(group, entries), spec_rows(group, entries), skipped, written)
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
        report = render(outcome, faults, request.surface)
        rejected = [each.finding for each in entries if each.finding and each.is_open]
        return GateResult(outcome.verdict, outcome.open > 0, report, [result], extra, writes, rejected=rejected)


def _with_fields(entry: Entry, finding: Finding) -> Finding:
    fields = {key: value for key, value in entry.json().items() if key in ("id", "conviction", "classification")}
    return replace(finding.without_fixes(), details={**finding.details, **fields})


def _saved(outcome: Outcome) -> Source:
    text, before = render(outcome, [], saving=True) + "\n", outcome.group.saved_source
    if before is None:
        return Revised(None, Source(outcome.group.report_path, text))
    return Revised(before, Source(before.path, before.native(text), before.encoding, before.bom))
