"""Which fixes a finding has, and the safe ones applied together."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from specloom.model import Analysis, Finding, Fix, Location
from specloom.rules.suppressions import silencing_fix
from specloom.text import Edit, Source, paths
from specloom.text.disk import is_read_only
from specloom.workspace.workspace import Workspace
from specloom.workspace.writing import SavedMeanwhileError, save_changes

_log = logging.getLogger(__name__)
_MAX_ROUNDS = 10
_TRIES = 3


@dataclass
class Fixed:
    files: set[str] = field(default_factory=set)
    left: dict[str, str] = field(default_factory=dict)  # The files that have a fix and were left alone, with why.


def own_fixes(finding: Finding) -> list[Fix]:
    try:
        return finding.fixes()
    except Exception:
        _log.exception("the fixes of %s failed", finding.rule)
        return []


def offered_fixes(finding: Finding, analysis: Analysis) -> list[Fix]:
    """The finding's own fixes, best first, and then the one that silences it in all its places."""
    places = ((each, analysis.bundle.outline(each.span.path)) for each in finding.unfolded() if not each.is_summary)
    silences = [fix for each, outline in places if outline and (fix := silencing_fix(each, outline))]
    if not silences:
        return own_fixes(finding)
    edits = dict.fromkeys(edit for fix in silences for edit in fix.edits)
    title = silences[0].title if len(edits) == 1 else f"Ignore {finding.rule} in {len(edits)} places"
    return [*own_fixes(finding), Fix.of(title, *edits)]


def safe_edits(findings: Iterable[Finding], may_edit: Callable[[str], bool] | None = None) -> dict[str, list[Edit]]:
    """Each finding's first safe fix, by file. One that overlaps an earlier one waits for the next round."""
    chosen: dict[str, list[Edit]] = defaultdict(list)
    for finding in findings:
        fix = next((fix for fix in own_fixes(finding) if fix.safe and not fix.creates), None)
        if fix and may_edit and not all(may_edit(edit.span.path) for edit in fix.edits):
            continue
        if fix and not any(new.span.overlaps(old.span) for new in fix.edits for old in chosen.get(new.span.path, ())):
            for edit in fix.edits:
                chosen[edit.span.path].append(edit)
    return chosen


def fix_in_buffers(
    workspace: Workspace, location: Location, may_edit: Callable[[str], bool] | None = None
) -> dict[str, tuple[Source, Source]]:
    """Applies safe fixes until none is left, as unsaved buffers. Returns each changed file before and after."""
    changed: dict[str, tuple[Source, Source]] = {}
    for _ in range(_MAX_ROUNDS):
        if not (edits := safe_edits(workspace.analysis(location).findings, may_edit)):
            break
        for path, in_file in edits.items():
            if source := workspace.view(path).source(path):
                changed[path] = (changed[path][0] if path in changed else source, source.edited(in_file))
                workspace.set_buffer(changed[path][1])
    return changed


def fix_on_disk(workspace: Workspace, locations: Iterable[Location]) -> Fixed:
    """Saves one bundle at a time. One that someone else saves meanwhile is read and fixed again."""
    fixed = Fixed()

    def may_edit(path: str) -> bool:
        if is_locked := is_read_only(path):
            fixed.left[path] = "it is read-only"
        return not is_locked

    for location in locations:
        for attempt in range(1, _TRIES + 1):
            if not (changes := fix_in_buffers(workspace, location, may_edit)):
                break
            try:
                save_changes(workspace, list(changes.values()))
            except SavedMeanwhileError as error:
                if attempt == _TRIES:
                    fixed.left |= dict.fromkeys(changes, f"another program keeps saving {paths.name(error.path)}")
            else:
                fixed.files.update(changes)
                break
            finally:
                for path in changes:
                    workspace.close_buffer(path)
    return fixed
