from collections.abc import Iterator
from functools import partial

from specloom.formats.loop.facts import LoopPlan, PlanTask
from specloom.formats.loop.rules.base import offender, ready
from specloom.formats.loop.rules.edits import add_to_task
from specloom.model import Basis, Family, Fix, Intent, Pass, Related, Report, Severity, Unchecked
from specloom.read.unmet_needs import Need, unmet_needs
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit, paths

_EXECUTING = ("7b", "7c", "done")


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
    has_run = plan.state and plan.state.phase in _EXECUTING
    needs = list(unmet_needs(plan.tasks, lambda path: path.intent is Intent.CREATE, lambda _: True))
    settled = {need.path.path for need in needs if need.path.intent is Intent.REMOVE and has_run}
    # The clearest use of a path speaks for the others.
    for need in sorted(needs, key=lambda each: each.path.intent is not Intent.MODIFY):
        if need.path.path not in settled and (not need.maker or need.path.intent is Intent.MODIFY):
            settled.add(need.path.path)
            yield _report(plan, need)


def _report(plan: LoopPlan, need: Need[PlanTask]) -> Report:
    task, use, maker = need
    message = f"{use.path} does not exist, and no task up to {task.item.label} creates it"
    advice = "Correct the path, or say which task creates the file"
    related = []
    if maker:
        later = maker[0].item.label
        message = f"{task.item.label} needs {use.path} before {later} creates it"
        advice, related = f"Move {later} before it", [Related(maker[1].span, "Created here")]
    basis = None if use.is_clear else Basis.APPROXIMATE
    return Report(
        use.span, message, advice, partial(_fixes, plan, need), related, basis=basis, details=offender(use.path)
    )


def _fixes(plan: LoopPlan, need: Need[PlanTask]) -> Iterator[Fix]:
    task, use, maker = need
    so_far = plan.tasks[: plan.tasks.index(task) + 1]
    known = [each.path for one in plan.tasks for each in one.paths if each.exists]
    known += [each.path for one in so_far for each in one.paths if each.intent is Intent.CREATE]
    near = nearest_name(use.path, known, cutoff=0.85)
    places = [each.span for one in plan.tasks for each in one.paths if each.path == use.path]
    for path in dict.fromkeys([*use.namesakes, *([near] if near else [])]) if not maker else ():
        yield Fix.of(f"Change to {path}", *(Edit(span, path) for span in places))
    first = next(one for one in plan.tasks if any(each.path == use.path for each in one.paths))
    edit = add_to_task(plan, first, ("Create", f"`{use.path}`"))
    yield Fix.of(f"Say that {first.item.label} creates {paths.name(use.path)}", edit)
