"""What one bundle gives to a comparison of findings between two versions of a project."""

from collections.abc import Mapping
from typing import NamedTuple

from specloom.formats import FORMATS, all_rules, rules_of
from specloom.history.finding_pairs import Fault, described
from specloom.model import Bundle, Finding, Location, Result, Stage
from specloom.rules.runner import run_rules
from specloom.rules.stages import is_unbuilt
from specloom.workspace.analysis import add_commands, add_feature_number, add_technologies
from specloom.workspace.baseline import faults_of
from specloom.workspace.workspace import Workspace


class Survey(NamedTuple):
    result: Result
    shown: list[Fault]
    latent: list[Fault]  # Those that only its stage keeps quiet, or that it was left behind.
    hidden: list[Fault]  # By an ignore comment or the baseline.
    is_unbuilt: bool
    is_archived: bool
    idle: frozenset[str]  # The rules that did not run.


def survey(stages: Mapping[str, Stage], workspace: Workspace, location: Location) -> Survey:
    """`stages` has the stage that each bundle is at in the other version."""
    analysis = workspace.analysis(location)
    bundle, result = analysis.bundle, analysis.result(with_symbols=False)
    shown = described(faults_of(analysis.findings), bundle, workspace.read)
    hidden = described(faults_of([*analysis.in_baseline, *analysis.silenced]), bundle, workspace.read)
    latent, stage = [], stages.get(location.path)
    if stage and (stage is not bundle.stage or bundle.left_behind):
        known = {(each.finding.span, each.words) for each in (*shown, *hidden)}
        found = described(faults_of(_at_stage(stage, bundle, workspace, location)), bundle, workspace.read)
        latent = [each for each in found if (each.finding.span, each.words) not in known]
    off = [name for name, is_on in bundle.config.enabled.items() if not is_on]
    idle = frozenset([*off, *(each.rule for each in analysis.not_checked)])
    return Survey(result, shown, latent, hidden, is_unbuilt(bundle), bundle.is_archived, idle)


def _at_stage(stage: Stage, bundle: Bundle, workspace: Workspace, location: Location) -> list[Finding]:
    """With nothing faded."""
    own, bundle.stage = bundle.stage, stage
    try:
        for step in (add_feature_number, add_technologies, add_commands) if stage is not own else ():
            step(bundle, workspace.view(location.path))
        return run_rules(bundle, rules_of(FORMATS[location.reader]), all_rules, lambda: None).findings
    finally:
        bundle.stage = own
