"""Ticked tasks whose work is not in the code."""

from specloom.model import Basis, Bundle, Pass, Report, Severity, Unchecked
from specloom.model.evidence import Lack, UnbuiltWork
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
    Lack.REMOVED: (
        "{name} is no longer defined in {file} or elsewhere",
        "Restore it, or say in the task that it was dropped",
    ),
}


@rule("unbuilt-task", Pass.INCONSISTENCY, Severity.MEDIUM, supersedes=("missing-path",))
def unbuilt_task(bundle: Bundle) -> Results:
    """A ticked task's file is empty or has just been deleted, or a symbol that it writes is not in the code.

    ## Why it matters
    The tick says that the work is there. A file of comments alone is empty too. What a task only reads or uses does not
    count, nor what any task removes or renames. A finding on a file is exact, and one on a symbol is approximate.

    A loss counts while it is uncommitted, on the current branch, or in a last commit that adds no file, unless the work
    has moved or been renamed. A symbol that was never written is sought for tasks that were ticked in the last 50
    commits, and a name like it excuses it. A bundle's losses are one finding, its empty files another, and its
    unwritten symbols a third. `missing-path` reports a file that git never held.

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
            cause=("unbuilt-task", gap.lack if gap.lack in (Lack.EMPTY, Lack.UNWRITTEN) else gap.is_pending),
            fades=True,
            lapses=gap.lack is not Lack.EMPTY,
            is_news=gap.is_pending,
        )
