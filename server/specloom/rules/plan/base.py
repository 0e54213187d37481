"""What the rules of this pass share."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import wraps

from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Pass, Report, Severity, Unchecked
from specloom.model.loop_plan import LoopPlan, Rigor, Task, unclosed_fence
from specloom.rules.registry import Check, rule
from specloom.text.words import shorten

Results = Iterator[Report | Unchecked]
PlanCheck = Callable[[LoopPlan, Bundle], Iterable[Report | Unchecked]]


def plan_rule(
    name: str,
    severity: Severity,
    *,
    basis: Basis = Basis.EXACT,
    tier: Rigor = Rigor.MINIMAL,
    needs_tasks: bool = True,
    supersedes: tuple[str, ...] = (),
) -> Callable[[PlanCheck], Check]:
    """Declares a rule that runs from a tier upwards, once the plan has its tasks."""

    def declare(check: PlanCheck) -> Check:
        @wraps(check)
        def run(bundle: Bundle) -> Results:
            plan = bundle.fact(LoopPlan)
            if plan and plan.reaches(tier):
                if plan.is_draft or (needs_tasks and not plan.tasks):
                    yield Unchecked("the plan has no tasks yet")
                else:
                    yield from (_without_hidden_fixes(each, plan) for each in check(plan, bundle))

        return rule(name, Pass.PLAN, severity, basis=basis, needs=LoopPlan, supersedes=supersedes)(run)

    return declare


def _without_hidden_fixes(result: Report | Unchecked, plan: LoopPlan) -> Report | Unchecked:
    """Text that is added below a code block that is never closed would be code, and clear nothing."""
    fence = unclosed_fence(plan.outline)
    if fence is None or isinstance(result, Unchecked):
        return result
    fixes = result.fixes() if callable(result.fixes) else result.fixes
    return replace(result, fixes=[fix for fix in fixes if all(edit.span.line <= fence for edit in fix.edits)])


def not_asked(what: str) -> Unchecked:
    """For an edition that has no such convention, in a plan that does not follow it either."""
    return Unchecked(f"this edition of the format asks for no {what}")


def titled(task: Task) -> str:
    item = task.item
    return item.label if item.id == item.title or not item.title else f"{item.label} ({shorten(item.title, 50)})"


def offender(text: str) -> dict[str, str]:
    """What the drift report quotes, and what an override knows the finding by."""
    return {"subject": " ".join(text.split())}


def short_forms(path: str) -> list[str]:
    """A path and each of its tails: once it is given in full, people shorten it."""
    parts = path.split("/")
    return ["/".join(parts[start:]) for start in range(len(parts))]
