"""Ticked tasks whose work is not in the code."""

from collections.abc import Hashable

from specloom.model import Basis, Bundle, Pass, Report, Severity, Unchecked
from specloom.model.evidence import Claim, Gap, Lack, UnbuiltWork
from specloom.rules.registry import Results, rule
from specloom.text import paths

_FAULTS = {
    Lack.EMPTY: ("{name} is empty", "Write the file, or untick the task"),
    Lack.EMPTIED: ("{name} has been emptied", "Restore the file, or untick the task"),
    Lack.DELETED: ("{name} has been deleted", "Restore the file, or say in the task that it was dropped"),
    Lack.UNWRITTEN: (
        "{name} is nowhere in the code",
        "Write it, give the task the name that it has, or untick the task",
    ),
    Lack.REMOVED: ("{name} has been removed with or from {file}", "Restore it, or say in the task that it was dropped"),
}


@rule("unbuilt-task", Pass.INCONSISTENCY, Severity.MEDIUM, supersedes=("missing-path",))
def unbuilt_task(bundle: Bundle) -> Results:
    """A ticked task's file is empty or has just been deleted, or a symbol that it writes is not in the code.

    ## Why it matters
    The tick says that the work is there. Only a file, class, function or type that the task plainly writes counts, and
    none that a task removes or renames. A finding on a file is exact, and one on a symbol is approximate.

    A loss counts while it is uncommitted, in the last commit, or on the current branch, unless the work has moved
    or been renamed. A symbol that was never written is sought only for tasks ticked in the last 50 commits, and a name
    like it excuses it. `missing-path` reports a file that git never held. Hover over a task to see its evidence.

    ## Fix
    Write or restore the work, correct the name, or untick the task.
    """
    if not (work := bundle.fact(UnbuiltWork)):
        return
    if work.doubt:
        yield Unchecked(work.doubt)
    for claim, gap in work.gaps:
        fault, advice = _FAULTS[gap.lack]
        file = paths.relative(gap.file, bundle.root) if gap.file else ""
        yield Report(
            claim.span,
            f"{claim.task.label} is done, but {fault.format(name=claim.name, file=file)}",
            advice,
            basis=Basis.APPROXIMATE if gap.lack in (Lack.UNWRITTEN, Lack.REMOVED) else Basis.EXACT,
            cause=("unbuilt-task", _cause(claim, gap)),
            fades=gap.lack is Lack.EMPTY,
            is_news=gap.lack not in (Lack.EMPTY, Lack.UNWRITTEN),
        )


def _cause(claim: Claim, gap: Gap) -> Hashable:
    """All that the work at hand took away is one cause."""
    return {Lack.EMPTY: gap.file, Lack.UNWRITTEN: claim.task.span}.get(gap.lack, "lost")
