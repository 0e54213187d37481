"""Selections for the commands that cannot work without a spec."""

from collections.abc import Sequence

from specloom.model import Options, UserError
from specloom.workspace.targets import Selection, select


def select_specs(targets: Sequence[str], options: Options) -> Selection:
    """Raises UserError for a target that names no bundle."""
    return require_specs(select(targets, options))


def require_specs(selection: Selection) -> Selection:
    for problem in (finding for result in selection.empty for finding in result.findings):
        raise UserError(f"{problem.message}. {problem.suggestion}")
    return selection


def in_project(selection: Selection) -> Selection:
    """Lets its workspace know all the other bundles too, since any may cite those selected."""
    workspace = selection.workspace
    workspace.set_roots([*workspace.disk.roots, *(workspace.view(each.path).root for each in selection.locations)])
    workspace.settle()
    return selection
