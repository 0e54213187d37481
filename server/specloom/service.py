"""What the command line and the server call. They only parse requests and present the answers."""

import pkgutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from specloom.formats import FORMATS, all_rules, rules_of
from specloom.model import Analysis, Basis, Cause, Location, NotChecked, Result, Severity, Unchecked, UserError
from specloom.model.analysis import Comparison
from specloom.rules.input import INVALID_CONFIG
from specloom.rules.registry import Rule
from specloom.text import Message, Source, paths
from specloom.workspace.baseline import baseline_path, baseline_text, require_replaceable
from specloom.workspace.config import config_error
from specloom.workspace.targets import Selection, current_folder
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import save, write_file

if TYPE_CHECKING:
    from specloom.gates.base import Gate, GateRequest, GateResult
    from specloom.workspace.fixes import Fixed

# Much is imported where it is used, as the editor's start and a run that keeps its results need little of it.

GATES = {each.gate[0]: each for each in FORMATS.values() if each.gate}
_TURNED_OFF = Unchecked(Message("turned off in the configuration"), Cause.TURNED_OFF)


def rules() -> dict[str, Rule]:
    return all_rules()


def model_rules() -> list[str]:
    return [name for name, rule in all_rules().items() if rule.basis is Basis.MODEL]


def check(selection: Selection, *, cached: bool = False) -> Iterator[Result]:
    """Each bundle's result in turn. It may start processes, so a server reads its workspace's results instead."""
    # What a bundle that is checked already has asked is no longer known.
    if cached and not selection.workspace.checks_run:
        from specloom.workspace.cached_batch import check_changed

        return check_changed(selection.workspace, selection.locations)
    from specloom.workspace.batch import check_all

    return check_all(selection.workspace, selection.locations)


def compared(selection: Selection, *, in_full: bool = False) -> Comparison:
    """The findings that the merge base with `options.since` did not have. `in_full` also asks what has gone."""
    from specloom.workspace.new_findings import compare, repositories_of, surveyed

    workspace, locations = selection.workspace, selection.locations
    repositories_of(workspace, locations)  # A bad revision should cost no wait.
    surveys = list(surveyed(workspace, locations, {}))
    results = without_repeats([each.result for each in surveys], current_folder())
    surveys = [each._replace(result=result) for each, result in zip(surveys, results, strict=True)]
    return compare(workspace, dict(zip(locations, surveys, strict=True)), in_full=in_full)


def without_repeats(results: Sequence[Result], base: str) -> list[Result]:
    """Bundles that share a file, as features share a constitution, may report the same thing. The first keeps it."""
    for problem in (each for result in results for each in result.findings if each.rule == INVALID_CONFIG.name):
        raise config_error(problem, base)
    first = {(each.span, each.rule, each.message): result for result in reversed(results) for each in result.findings}
    return [
        replace(result, findings=tuple(f for f in result.findings if first[f.span, f.rule, f.message] is result))
        for result in results
    ]


def fails(workspace: Workspace, results: Sequence[Result], bar: Severity, *, strict: bool) -> bool:
    require_complete(workspace, results)
    return any(each.counts(strict) and each.severity >= bar for result in results for each in result.findings)


def safe_changes(selection: Selection) -> list[tuple[Source, Source]]:
    """Each file that the safe fixes change, before and after. It writes none."""
    from specloom.workspace.fixes import fix_in_buffers

    changes: dict[str, tuple[Source, Source]] = {}
    for location in selection.locations:
        for path, (before, after) in fix_in_buffers(selection.workspace, location).items():
            changes[path] = changes[path][0] if path in changes else before, after  # Bundles may share a file.
    return list(changes.values())


def fix(selection: Selection) -> "Fixed":
    from specloom.workspace.fixes import fix_on_disk

    return fix_on_disk(selection.workspace, selection.locations)


def write_baseline(selection: Selection, results: Sequence[Result]) -> str:
    """Accepts today's findings, and returns the file's path."""
    workspace = selection.workspace
    require_complete(workspace, results, "write the baseline")
    path = baseline_path(workspace.view(workspace.disk.roots[0] if workspace.disk.roots else current_folder()))
    require_replaceable(path)
    analyses = (workspace.analysis(location) for location in selection.locations)
    source = Source(path, baseline_text(analyses, path, workspace.read))
    if workspace.options.baseline:
        write_file(path, source.to_bytes())
    else:
        save(workspace, source)
    return path


def require_complete(
    workspace: Workspace, results: Iterable[Result | Analysis], action: str = "give a verdict"
) -> None:
    """Whatever a part that crashed would have found is unknown, so nothing may pass."""
    for each in (*workspace.failures.values(), *(entry for result in results for entry in result.not_checked)):
        if each.cause is Cause.FAILURE:
            where = f"{paths.name(each.bundle)}, in {each.rule}"
            raise UserError(f"Could not {action}: on {where}, {each.reason}. Please report it.")


def traced(
    workspace: Workspace,
    locations: Sequence[Location],
    suggest: int | None = None,
    *,
    changes: bool = False,
    partly: bool = False,
) -> list[Analysis]:
    """With the code that cites each bundle. `changes` keeps only what changed since `options.since`.

    With `partly`, a bundle that cannot be compared is no error, and its history says why.
    """
    from specloom.history.comparing import history_of
    from specloom.reports.trace_views import touched_by, with_suggestions
    from specloom.workspace.analysis import read_bundle
    from specloom.workspace.code_citations import with_code

    analyses = [with_suggestions(each, suggest) if suggest else each for each in with_code(workspace, locations)]
    if not changes:
        return analyses
    touched = []
    for each in analyses:
        documents, read = [document.path for document in each.bundle.documents], partial(read_bundle, each.location)
        history = history_of(each.bundle, workspace.view(each.bundle.path), documents, read)
        if history.unavailable and not partly:
            raise UserError(f"Could not compare with {history.since}: {history.unavailable}. Run trace without --since")
        view = touched_by(history, each)
        touched += [view] if view.bundle.items or history.removed or history.unavailable else []
    return touched


def gate_target(name: str, argument: str) -> str:
    return _gate_class(name).find(argument, current_folder())


def run_gate(name: str, workspace: Workspace, request: "GateRequest") -> "GateResult":
    """The one driver of all gates. It writes nothing: the result holds the files to save."""
    project = workspace.view(request.target)  # Reads the configuration.
    workspace.disk.configs.require_good(request.base)
    kind = _gate_class(name)
    fork = workspace.fork(replace(workspace.options, gate=name, named=frozenset(kind.named(request, project))))
    result = _drive(kind(request, fork, GATES[name].name), fork)
    workspace.disk.configs.require_good(request.base)
    return result


def _gate_class(name: str) -> "type[Gate]":
    _, where = GATES[name].gate or ("", "")
    kind: type[Gate] = pkgutil.resolve_name(where)
    return kind


def _drive(gate: "Gate", workspace: Workspace) -> "GateResult":
    from specloom.gates.overrides import Ruling, rule_on

    analyses = gate.resolve()
    require_complete(workspace, analyses)
    deciding = [name for name, rule in rules_of(FORMATS[gate.reader]).items() if gate.rests_on(rule)]
    analyses = [_in_full(each, deciding) for each in analyses]
    blocking = gate.select(analyses)
    return gate.conclude(analyses, rule_on(blocking, gate.request.override) if blocking else Ruling())


def _in_full(analysis: Analysis, rules: Sequence[str]) -> Analysis:
    """A gate that honoured an ignore comment would be overridden with no record. A rule that is off is named."""
    bundle = analysis.bundle
    # Each fault blocks, and is overridden, by itself, whichever finding stands for it.
    faults = (each for lead in (*analysis.findings, *analysis.silenced) for each in lead.unfolded())
    findings = dict.fromkeys([*analysis.findings, *(each for each in faults if each.rule in rules)])
    off = [NotChecked(bundle.path, name, *_TURNED_OFF) for name in rules if bundle.config.enabled.get(name) is False]
    return replace(
        analysis, findings=sorted(findings, key=lambda each: each.order), not_checked=analysis.not_checked + off
    )
