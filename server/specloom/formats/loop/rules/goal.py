from specloom.formats.loop.facts import LoopPlan, Part, Rigor
from specloom.formats.loop.rules.base import Mentions, offender, ready
from specloom.model import Basis, Family, Pass, Related, Report, Severity, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import listing, paths, shorten

# A paraphrase shares few words, so only a must-have that shares almost none is reported.
_ADDRESSED = 0.3


@rule("missing-goal", Pass.PLAN, Severity.MEDIUM, when=ready(needs_tasks=False))
def missing_goal(plan: LoopPlan) -> Results:
    """A loop plan's state has no `goal`, or no `must_haves`.

    ## Why it matters
    Nothing says what the finished work must do, so neither the tasks nor the result can be held to it.

    ## Fix
    Set `goal` to one sentence, and list what must be true at the end in `must_haves.truths`.
    """
    if not plan.state:
        yield Unchecked(plan.why_no_state)
        return
    for key, is_set in (("goal", bool(plan.state.goal)), ("must_haves", plan.state.truths is not None)):
        if not is_set:
            advice = "Say in one sentence what done looks like" if key == "goal" else "List the truths that must hold"
            message = f"{key} is not set in {paths.name(plan.state_path)}"
            yield Report(plan.place(Part.GOAL), message, advice)


@rule("uncovered-must-have", Pass.PLAN, Severity.MEDIUM, family=Family.NO_TASK, basis=Basis.APPROXIMATE, when=ready())
def uncovered_must_have(plan: LoopPlan) -> Results:
    """No task of a loop plan speaks of one of its `must_haves.truths`.

    ## Why it matters
    Every task can be done and the goal still missed.

    ## Fix
    Add a task for it, or name it in the task that delivers it: in its own words, or as `must-have 2`.
    """
    if not plan.state:
        yield Unchecked(plan.why_no_state)
        return
    truths = plan.state.truths or ()
    in_tasks = Mentions([truth.value for truth in truths], [task.item.text for task in plan.tasks])
    for number, (span, text) in enumerate(truths, 1):
        if number not in plan.cited_truths and in_tasks.best(text) < _ADDRESSED:
            yield Report(
                plan.place(Part.GOAL, Part.PLAN),
                f'No task seems to address the must-have "{shorten(text, 100)}"',
                f'Add a task for it, or write "must-have {number}" in the one that delivers it',
                related=[Related(span, "The must-have")],
                details=offender(text),
            )


@rule("unknown-rigor", Pass.PLAN, Severity.MEDIUM, when=ready(needs_tasks=False))
def unknown_rigor(plan: LoopPlan) -> Results:
    """A loop plan's state names a rigor tier that does not exist.

    ## Why it matters
    The plan is checked as `tdd-only`, which may leave out rules that were meant to run.

    ## Fix
    Write `minimal`, `tdd-only` or `full`.
    """
    if plan.state and (rigor := plan.state.unknown_rigor):
        message = f"The rigor {shorten(rigor.value)} is unknown, so the plan is checked as {plan.rigor}"
        yield Report(rigor.span, message, f"Write {listing(Rigor, 'or')}")
