from collections.abc import Iterator
from functools import partial

from specloom.formats.loop.facts import LoopPlan, PathUse, Task
from specloom.formats.loop.rules.base import offender, ready, short_forms
from specloom.formats.loop.rules.edits import add_to_task
from specloom.model.documents import Intent
from specloom.model.findings import Basis, Family, Fix, Pass, Related, Report, Severity, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import paths
from specloom.text.span import Edit

_EXECUTING = ("7b", "7c", "done")
_Creations = dict[str, tuple[int, PathUse]]


@rule("dangling-path", Pass.PLAN, Severity.HIGH, family=Family.MISSING_PATH, when=ready())
def dangling_path(plan: LoopPlan) -> Results:
    """A loop plan's task needs a file that does not exist, and that neither it nor an earlier task creates.

    ## Why it matters
    The task will fail, or will make a second copy of a file that lives elsewhere. The finding is exact where the task
    says that it changes, uses or deletes the file, and approximate where it may mean to create it. A task creates its
    own `Test files`.

    ## Fix
    Correct the path, say that the task creates the file, or move the task after the one that does.
    """
    if plan.why_no_root:
        yield Unchecked(plan.why_no_root)
        return
    uses = [(position, use) for position, task in enumerate(plan.tasks) for use in task.paths if not use.exists]
    created: _Creations = {}
    for position, use in uses:
        for tail in short_forms(use.path) if use.intent is Intent.CREATE else ():
            created.setdefault(tail, (position, use))
    has_run = plan.state and plan.state.phase in _EXECUTING
    settled = {use.path for _, use in uses if use.intent is Intent.REMOVE and has_run}
    # The clearest use of a path speaks for the others.
    for position, use in sorted(uses, key=lambda each: each[1].intent is not Intent.MODIFY):
        creator = created.get(use.path)
        if use.path not in settled and (not creator or (creator[0] > position and use.intent is Intent.MODIFY)):
            settled.add(use.path)
            yield _report(plan, plan.tasks[position], use, created)


def _report(plan: LoopPlan, task: Task, use: PathUse, created: _Creations) -> Report:
    message = f"{use.path} does not exist, and no task up to {task.item.label} creates it"
    advice = "Correct the path, or say which task creates the file"
    related = []
    if creator := created.get(use.path):
        later = plan.tasks[creator[0]].item.label
        message = f"{task.item.label} needs {use.path} before {later} creates it"
        advice, related = f"Move {later} before it", [Related(creator[1].span, "Created here")]
    fixes = partial(_fixes, plan, task, use, created)
    basis = None if use.intent in (Intent.MODIFY, Intent.REMOVE) else Basis.APPROXIMATE
    return Report(use.span, message, advice, fixes, related, basis=basis, details=offender(use.path))


def _fixes(plan: LoopPlan, task: Task, use: PathUse, created: _Creations) -> Iterator[Fix]:
    position = plan.tasks.index(task)
    known = [each.path for one in plan.tasks for each in one.paths if each.exists]
    known += [each.path for at, each in created.values() if at <= position]
    near = nearest_name(use.path, known, cutoff=0.85)
    places = [each.span for one in plan.tasks for each in one.paths if each.path == use.path]
    for path in dict.fromkeys([*use.namesakes, *([near] if near else [])]) if use.path not in created else ():
        yield Fix.of(f"Change to {path}", *(Edit(span, path) for span in places))
    first = next(one for one in plan.tasks if any(each.path == use.path for each in one.paths))
    edit = add_to_task(plan, first, ("Create", f"`{use.path}`"))
    yield Fix.of(f"Say that {first.item.label} creates {paths.name(use.path)}", edit)
