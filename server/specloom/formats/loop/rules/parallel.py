"""Two agents must not write to one checkout at the same time."""

from collections.abc import Iterator
from functools import partial

from specloom.formats.loop.facts import MAIN_SESSION, Assignment, LoopPlan, PlanTask
from specloom.formats.loop.rules.base import ready
from specloom.formats.loop.rules.edits import add_to_cell, last_cell
from specloom.model import Family, Fix, Naming, Pass, Related, Report, Severity, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Edit, listing, regex

_WRITING_TOOL = regex(r"(?:Bash|Write|Edit|MultiEdit)\b|\*$|[Aa]ll\b")
_NAMED = 5


@rule(
    "parallel-writers",
    Pass.PLAN,
    Severity.HIGH,
    family=Family.PARALLEL_WRITES,
    supersedes=(Family.PARALLEL_WRITES,),
    when=ready(),
)
def parallel_writers(plan: LoopPlan) -> Results:
    """Two parallel tasks of a loop plan have agents that can write, and neither has a worktree of its own.

    ## Why it matters
    They overwrite each other's files. Tasks are parallel when neither reaches the other in the pipeline. An agent can
    write if it has `Bash`, `Write` or `Edit`, or is `main session`.

    ## Fix
    Write `isolation: worktree` in both rows, or run one task after the other.
    """
    pipeline = plan.pipeline
    if pipeline.unreadable:
        yield Unchecked(f"the pipeline drawing {pipeline.unreadable.value}")
    if plan.agents is None and any(name != MAIN_SESSION for each in plan.assignments for _, name in each.agents):
        yield Unchecked(plan.why_no_agents)
    rows = {each.task: each for each in reversed(plan.assignments) if each.task}
    earlier = 0
    for position, task in enumerate(plan.tasks):
        bit = 1 << position
        if task not in rows or rows[task].is_isolated or pipeline.isolated & bit or not _writes(plan, rows[task]):
            continue
        unordered = earlier & ~pipeline.ordered_with.get(task, 0)
        parallel = unordered & (
            (pipeline.placed if pipeline.placed & bit else 0) | pipeline.stated_parallel.get(task, 0)
        )
        if parallel:
            yield _report(plan, rows[task], [rows[each] for each in _tasks_in(plan, parallel)])
        if unordered & ~parallel and not pipeline.unreadable:
            yield Unchecked(_why_unknown(plan, unordered & ~parallel | bit))
        earlier |= bit


def _tasks_in(plan: LoopPlan, mask: int) -> Iterator[PlanTask]:
    """The first few."""
    for _ in range(_NAMED):
        if mask:
            yield plan.tasks[(mask & -mask).bit_length() - 1]
            mask &= mask - 1


def _writes(plan: LoopPlan, assignment: Assignment) -> bool:
    agents = [(plan.agents or {}).get(name) for _, name in assignment.agents]
    tools = (tool for agent in agents if agent for tool in agent.tools)
    return any(name == MAIN_SESSION for _, name in assignment.agents) or any(map(_WRITING_TOOL.match, tools))


def _why_unknown(plan: LoopPlan, tasks: int) -> str:
    if not plan.pipeline.drawings and not plan.pipeline.placed:
        return "no pipeline drawing gives the order of the tasks"
    return f"the pipeline does not say when {next(_tasks_in(plan, tasks & ~plan.pipeline.placed)).item.label} runs"


def _report(plan: LoopPlan, row: Assignment, others: list[Assignment]) -> Report:
    names = [each.task.item.label for each in (*others, row) if each.task]
    return Report(
        row.span,
        f"{names[-1]} runs in parallel with {listing(names[:-1])}, and their agents write to the same checkout",
        'Write "isolation: worktree" in their rows, or run them one after the other',
        partial(_fixes, plan, row, others),
        [Related(each.span, "Runs at the same time") for each in others],
    )


def _fixes(plan: LoopPlan, row: Assignment, others: list[Assignment]) -> Iterator[Fix]:
    def note(each: Assignment, text: str) -> Edit:
        return add_to_cell(plan, each.notes.span if each.notes else last_cell(plan, each.span.line), text)

    if not plan.agent_table or plan.agent_table.columns[-1] in ("agent", "id"):
        return
    yield Fix.of(
        "Mark the rows with isolation: worktree", *(note(each, "isolation: worktree") for each in (*others, row))
    )
    needed = [each.task.item for each in others if each.task]
    if all(item.naming is Naming.WRITTEN for item in needed):
        edit = note(row, f"depends on {', '.join(item.id for item in needed)}")
        yield Fix.of(f"Run it after {listing(item.label for item in needed)}", edit)


@rule("unreadable-pipeline", Pass.PLAN, Severity.LOW, when=ready())
def unreadable_pipeline(plan: LoopPlan) -> Results:
    """The pipeline drawing of a loop plan cannot be read.

    ## Why it matters
    Parallel tasks that write to one checkout go unnoticed. It is a note, and never makes the verdict DRIFT.

    ## Fix
    Line the drawing up, write one chain a line (`[Task 1] → [Task 2]`), or use Graphviz dot.
    """
    if unreadable := plan.pipeline.unreadable:
        advice = "Write one chain a line, as in [Task 1] → [Task 2], or use Graphviz dot"
        yield Report(unreadable.span, f"The pipeline drawing {unreadable.value}", advice)
