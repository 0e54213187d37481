"""The findings that a branch has brought, and those that it has mended."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from specloom.git.repository import Repository, repository_at
from specloom.history.finding_pairs import Fault, unpaired
from specloom.model import Basis, Cause, Finding, Location, NotChecked, Related, Result, Stage
from specloom.model.analysis import Comparison, Since
from specloom.text import Span
from specloom.workspace.batch import for_each
from specloom.workspace.merge_base import Base, base_at, require_base
from specloom.workspace.survey import Survey, survey
from specloom.workspace.workspace import Workspace

# It compares with the merge base by itself, so all that it finds is the branch's doing.
_OF_THE_BRANCH = "stale-link"
_NOT_COMPARED = "new-since"


def repositories_of(workspace: Workspace, locations: Sequence[Location]) -> dict[Repository, list[Location]]:
    """Raises UserError unless each has a merge base with `options.since`."""
    found = defaultdict(list)
    for each in locations:
        found[repository_at(workspace.disk.boundary(each.path), each.path)].append(each)
    return {each: own for each, own in found.items() if require_base(each, workspace.options.since) and each}


def surveyed(workspace: Workspace, locations: Sequence[Location], stages: Mapping[str, Stage]) -> Iterable[Survey]:
    return for_each(workspace, locations, partial(survey, stages))


def compare(workspace: Workspace, surveys: Mapping[Location, Survey], *, in_full: bool) -> Comparison:
    """With the merge base of `options.since`. Unless `in_full`, that is checked only where there are findings today."""
    ref, comparison = workspace.options.since, Comparison()
    results: dict[Location, Result] = {}
    for repository, locations in repositories_of(workspace, list(surveys)).items():
        today = {each: surveys[each] for each in locations}
        new: Collection[Finding] = ()
        notes: list[NotChecked] = []
        if in_full or any(each.result.findings for each in today.values()):
            with base_at(workspace, locations, repository, ref) as base:
                earlier = _earlier(base, today, in_full=in_full)
                new, notes = _new(base, today, earlier), _notes(base, today, earlier)
                if in_full:
                    comparison.mended += _mended(base, today, earlier)
                    comparison.removed += base.removed
                    comparison.renamed |= {path: old for path, old in base.formerly.items() if path != old}
        since = Since(ref, require_base(repository, ref))
        results |= {location: _only(new, each.result, since, notes) for location, each in today.items()}
    comparison.results = [results[location] for location in surveys]
    return comparison


def _earlier(base: Base, today: Mapping[Location, Survey], *, in_full: bool) -> list[Survey]:
    asked = [each.result for each in today.values() if in_full or each.result.findings]
    stages = {base.own(base.formerly[each.path]): each.stage for each in asked if each.path in base.formerly}
    wanted = {each for path in (*map(base.outer, stages), *base.gone) for each in base.bundles[path]}
    # A new feature reports the old faults of a file that it shares, such as the constitution.
    files = {part.span.path for each in asked for found in each.findings for part in found.unfolded()}
    wanted.update(filter(None, (base.workspace.location_of(base.own(path)) for path in files)))
    return list(surveyed(base.workspace, sorted(wanted), stages))


def _of_today(base: Base, faults: Iterable[Fault]) -> list[Fault]:
    def placed(fault: Fault) -> Fault:
        path, bundle = fault.finding.span.path, fault.finding.bundle
        return fault._replace(bundle=base.formerly.get(bundle, bundle), file=base.earlier(path, bundle))

    return once(map(placed, faults))


def _of_base(base: Base, faults: Iterable[Fault]) -> list[Fault]:
    return once(
        each._replace(bundle=base.outer(each.finding.bundle), file=base.outer(each.finding.span.path))
        for each in faults
        if each.finding.rule != _OF_THE_BRANCH
    )


def once(faults: Iterable[Fault]) -> list[Fault]:
    """Bundles that share a file may report the same thing."""
    return list({each.finding.order: each for each in faults}.values())


def _new(base: Base, today: Mapping[Location, Survey], earlier: Sequence[Survey]) -> set[Finding]:
    known = _of_base(base, (fault for each in earlier for fault in (*each.shown, *each.latent)))
    faults = _of_today(base, (fault for each in today.values() for fault in each.shown))
    was_built = {base.outer(each.result.path) for each in earlier if not each.is_unbuilt}
    is_unbuilt = {each.result.path for each in today.values() if each.is_unbuilt}

    def could_not_be_asked(fault: Fault) -> bool:
        """No model has reviewed the base, and some rules are only for a plan whose files are not there."""
        finding = fault.finding
        return finding.basis is Basis.MODEL or (
            finding.lapses and finding.bundle in is_unbuilt and fault.bundle in was_built
        )

    left = unpaired(faults, known, lambda each: each.bundle in base.gone)
    new = {each.finding.order for each in left if not (could_not_be_asked(each) and _has_old_text(base, each.finding))}
    return {fault.finding for each in today.values() for fault in each.shown if fault.finding.order in new}


def _has_old_text(base: Base, finding: Finding) -> bool:
    def is_old(span: Span) -> bool:
        now, then = base.today.read(span.path), base.workspace.read(base.own(base.earlier(span.path, finding.bundle)))
        if not now or not then:
            return False
        lines = now.lines[span.line : span.end_line + 1]
        return {_unticked(each) for each in lines} <= {_unticked(each) for each in then.lines}

    return finding.rule != _OF_THE_BRANCH and all(map(is_old, [finding.span, *(each.span for each in finding.related)]))


def _unticked(line: str) -> str:
    return line.strip().lower().replace("[x]", "[ ]", 1)


def _mended(base: Base, today: Mapping[Location, Survey], earlier: Sequence[Survey]) -> list[Finding]:
    """Not those that were only hidden, that went with their bundle, or whose rule did not run."""
    shown = _of_base(base, (fault for each in earlier for fault in each.shown))
    stages = {base.outer(each.result.path): each.result.stage for each in earlier if each.shown}
    stages = {path: stages[old] for path, old in base.formerly.items() if old in stages}
    again = [
        location
        for location, each in today.items()
        if location.path in stages and (each.result.left_behind or each.result.stage is not stages[location.path])
    ]
    now = {**today, **dict(zip(again, surveyed(base.today, again, stages), strict=True))}.values()
    faults = _of_today(base, (fault for each in now for fault in (*each.shown, *each.latent, *each.hidden)))
    idle = {base.formerly.get(each.result.path): each.idle for each in now if not each.is_archived}
    left = unpaired(shown, faults, lambda each: each.bundle in base.gone)
    lost = {each.finding for each in left if each.bundle in idle and each.finding.rule not in idle[each.bundle]}
    return [
        replace(
            finding, bundle=base.outer(finding.bundle), span=finding.span._replace(path=base.outer(finding.span.path))
        )
        for each in earlier
        for finding in each.result.findings
        if all(part in lost for part in finding.unfolded() if not part.is_summary)
    ]


def _notes(base: Base, today: Mapping[Location, Survey], earlier: Sequence[Survey]) -> list[NotChecked]:
    failed = {
        base.outer(each.result.path): entry.reason
        for each in earlier
        for entry in each.result.not_checked
        if entry.cause is Cause.FAILURE
    }
    return [
        NotChecked(each.path, _NOT_COMPARED, f"old findings may be shown, as at the merge base: {reason}")
        for each in (one.result for one in today.values())
        if each.findings and (reason := failed.get(base.formerly.get(each.path, "")) or base.flaw)
    ]


def _only(new: Collection[Finding], result: Result, since: Since, notes: Sequence[NotChecked]) -> Result:
    parts = {finding: new_parts(finding, new) for finding in result.findings}
    old = [finding for finding, found in parts.items() if not found]
    return replace(
        result,
        findings=tuple(sorted((each for found in parts.values() for each in found), key=lambda each: each.order)),
        not_checked=(*result.not_checked, *(each for each in notes if each.bundle == result.path)),
        hidden=result.hidden | {finding.pass_ for finding, found in parts.items() if found != [finding]},
        since=since._replace(old=len(old)),
    )


def new_parts(finding: Finding, new: Collection[Finding]) -> list[Finding]:
    """Where an old finding stands for new ones, they are shown at their own places, and weigh no more than it does."""
    if not finding.is_summary and finding in new:
        return [finding]
    parts = [part for each in finding.folded for part in new_parts(each, new)]
    if finding.is_summary and parts == list(finding.folded):
        return [finding]
    if len(parts) > 1 and not finding.is_summary:
        related = (*parts[0].related, *(Related(each.span, each.message) for each in parts[1:]))
        parts = [replace(parts[0], related=related, folded=(*parts[0].folded, *parts[1:]))]
    basis = None if finding.basis is Basis.EXACT else finding.basis
    return [replace(each, severity=min(each.severity, finding.severity), basis=basis or each.basis) for each in parts]
