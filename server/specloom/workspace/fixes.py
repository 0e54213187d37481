"""Which fixes a finding has, and the safe ones applied together."""

import logging
from collections import defaultdict
from collections.abc import Iterable

from specloom.model import Analysis, Finding, Fix, Location
from specloom.rules.suppressions import silencing_fix
from specloom.text import Edit, Source
from specloom.workspace.workspace import Workspace

_log = logging.getLogger(__name__)
_MAX_ROUNDS = 10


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


def safe_edits(findings: Iterable[Finding]) -> dict[str, list[Edit]]:
    """Each finding's first safe fix, by file. One that overlaps an earlier one waits for the next round."""
    chosen: dict[str, list[Edit]] = defaultdict(list)
    for finding in findings:
        fix = next((fix for fix in own_fixes(finding) if fix.safe and not fix.creates), None)
        if fix and not any(new.span.overlaps(old.span) for new in fix.edits for old in chosen.get(new.span.path, ())):
            for edit in fix.edits:
                chosen[edit.span.path].append(edit)
    return chosen


def fix_in_buffers(workspace: Workspace, location: Location) -> dict[str, tuple[Source, Source]]:
    """Applies safe fixes until none is left, as unsaved buffers. Returns each changed file before and after."""
    changed: dict[str, tuple[Source, Source]] = {}
    for _ in range(_MAX_ROUNDS):
        if not (edits := safe_edits(workspace.analysis(location).findings)):
            break
        for path, in_file in edits.items():
            if source := workspace.view(path).source(path):
                changed[path] = (changed[path][0] if path in changed else source, source.edited(in_file))
                workspace.set_buffer(changed[path][1])
    return changed
