"""Every task needs one agent that exists and suits it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from specloom.formats.loop.facts import MAIN_SESSION, Agent, Assignment, LoopPlan, Part, PlanTask
from specloom.formats.loop.rules.base import not_asked, ready, titled
from specloom.formats.loop.rules.edits import add_to_part, add_to_table, add_under, new_row
from specloom.markdown import Field
from specloom.markdown.writing import remove_row
from specloom.model import Basis, Fix, Naming, Pass, Related, Report, Severity, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit, listing, regex, shorten

_COLUMNS = ("id", "title", "agent", "model", "background", "stack", "notes")
_NEW_TABLE = "### Task → agent table\n\n| # | Task | Agent | Model | Background | Stack | Notes |\n" + "|---" * 7 + "|"
_STACKS = {
    "iOS": (r"ios|swift(?:ui)?|macos|kmp|multiplatform|react.native|flutter", (".swift",)),
    "Android": (r"android|kotlin|jetpack|kmp|multiplatform|react.native|flutter", (".kt", ".kts")),
    "TypeScript": (r"typescript|ts|react|next\.?js|vue|nuxt|node\.?js", (".ts", ".tsx")),
    "Python": (r"python|django|fastapi", ()),
}
_SPECIALIST = regex(r"\b(?:only|specialist|expert|engineer|developer|implement\w*|writes|builds)\b", re.I)
_GENERALIST = regex(r"\b(?:any|all|every|general\w*|universal|e\.g|such as|including)\b", re.IGNORECASE)


@rule("unassigned-task", Pass.PLAN, Severity.MEDIUM, when=ready(needs_tasks=False))
def unassigned_task(plan: LoopPlan) -> Results:
    """A task of a loop plan does not have exactly one row in the Task → agent table.

    ## Why it matters
    Nobody runs the task, or two agents do. A plan with no such table, or no tasks, gets one finding.

    ## Fix
    Add the row or the table, or remove the extra row.
    """
    if not plan.tasks:
        advice = 'Write each task as a heading such as "### Task 1 — Title" under "## Plan"'
        yield Report(plan.place(Part.PLAN), "The plan has no tasks to assign", advice)
    elif plan.agent_table:
        yield from _row_faults(plan)
    elif plan.is_free_form:
        yield not_asked("Task → agent table")
    else:
        rows = "\n".join([_NEW_TABLE, *(new_row(_COLUMNS, _cells(task)) for task in plan.tasks)])
        fix = Fix.of("Add a Task → agent table", add_to_part(plan, Part.ORCHESTRATION, rows))
        has_section = plan.written(Part.ORCHESTRATION)
        message = "Orchestration design " + ("has no Task → agent table" if has_section else "is missing")
        yield Report(plan.place(Part.ORCHESTRATION), message, "Add a table with a row for each task", [fix])


def _cells(task: PlanTask) -> dict[str, str]:
    id_ = "" if task.item.naming is Naming.NONE else task.item.id
    return {"id": id_, "title": task.item.title, "agent": MAIN_SESSION}


def _row_faults(plan: LoopPlan) -> Iterator[Report]:
    assert plan.agent_table
    rows: dict[PlanTask | None, list[Assignment]] = defaultdict(list)
    for assignment in plan.assignments:
        rows[assignment.task].append(assignment)
    for task in plan.tasks:
        if not rows[task]:
            fix = Fix.of(f"Assign {task.item.label} to {MAIN_SESSION}", add_to_table(plan.agent_table, _cells(task)))
            yield Report(task.item.span, f"{titled(task)} has no row in the Task → agent table", "Add its row", [fix])
        elif len(rows[task]) > 1:
            first, *extra = rows[task]
            removals = [remove_row(plan.outline.source, each.span.line) for each in extra]
            message = f"{titled(task)} has {len(rows[task])} rows in the Task → agent table"
            related = [Related(first.span, "Its first row")]
            yield Report(extra[0].span, message, "Keep one", [Fix.of("Keep only the first row", *removals)], related)


def _row_name(assignment: Assignment) -> str:
    return assignment.task.item.label if assignment.task else f'the row "{shorten(assignment.title, 40)}"'


def _absent_agents(plan: LoopPlan) -> Iterator[tuple[Assignment, Field, bool]]:
    """Each with whether Missing tooling lists it."""
    lines = (plan.outline.lines[n] for each in plan.sections.get(Part.MISSING_TOOLING, ()) for n in each.lines)
    wanted = {word.rstrip(".:") for line in lines for word in re.findall(r"[\w.:-]+", line)}
    for assignment in plan.assignments:
        for agent in assignment.agents:
            if agent.value != MAIN_SESSION and agent.value not in (plan.agents or {}):
                yield assignment, agent, agent.value in wanted


@rule("unknown-agent", Pass.PLAN, Severity.HIGH, when=ready(needs_tasks=False))
def unknown_agent(plan: LoopPlan) -> Results:
    """A loop plan gives a task to an agent that is neither in the inventory nor `main session`.

    ## Why it matters
    The task cannot be dispatched, so the run stops there.

    ## Fix
    Pick an agent that exists, or list the wanted one under Missing tooling.
    """
    for assignment in plan.assignments:
        if not assignment.agents:
            yield Report(assignment.span, f"No agent is named for {_row_name(assignment)}", f"Write {MAIN_SESSION}")
    for assignment, agent, is_listed in _absent_agents(plan):
        if plan.agents is None:
            yield Unchecked(plan.why_no_agents)
        elif not is_listed:
            message = f"{agent.value}, the agent of {_row_name(assignment)}, is not in the inventory"
            advice = "Pick an agent that exists, or list this one under Missing tooling"
            yield Report(agent.span, message, advice, partial(_agent_fixes, plan, assignment, agent))


def _agent_fixes(plan: LoopPlan, assignment: Assignment, agent: Field) -> Iterator[Fix]:
    for name in filter(None, (nearest_name(agent.value, plan.agents or ()), MAIN_SESSION)):
        yield Fix.of(f"Change to {name}", Edit(agent.span, name))
    if " " not in agent.value:
        entry = f"- {agent.value} — needed by {_row_name(assignment)}"
        edit = add_under(plan, Part.MISSING_TOOLING, Part.ORCHESTRATION, entry)
        yield Fix.of(f"List {agent.value} under Missing tooling", edit)


@rule("awaited-agent", Pass.PLAN, Severity.LOW, when=ready(needs_tasks=False))
def awaited_agent(plan: LoopPlan) -> Results:
    """A loop plan gives a task to an agent that it lists under Missing tooling.

    ## Why it matters
    The agent must exist before the task runs. It is a note, and never makes the verdict DRIFT.

    ## Fix
    Create the agent and refresh the inventory.
    """
    for assignment, agent, is_listed in _absent_agents(plan) if plan.agents is not None else ():
        if is_listed:
            message = (
                f"{agent.value} is listed under Missing tooling, and must exist before {_row_name(assignment)} runs"
            )
            yield Report(agent.span, message, "Create the agent, and refresh the inventory")


@rule("stack-mismatch", Pass.PLAN, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=ready())
def stack_mismatch(plan: LoopPlan) -> Results:
    """A loop plan gives a task to an agent that is made for another stack.

    ## Why it matters
    The agent will apply the wrong platform's rules. The task's stack is its Stack cell or, lacking one, its file types.

    ## Fix
    Pick another agent, or correct the Stack cell.
    """
    for assignment in plan.assignments:
        files = [use.path for use in assignment.task.paths] if assignment.task else []
        by_file = [stack for stack, (_, endings) in _STACKS.items() if any(path.endswith(endings) for path in files)]
        needed = _stacks(assignment.stack) if assignment.stack else by_file
        for span, name in assignment.agents:
            known = _specialities(agent) if (agent := (plan.agents or {}).get(name)) else []
            if needed and known and set(known).isdisjoint(needed):
                message = f"{name} is for {listing(known)}, and {_row_name(assignment)} is {listing(needed)} work"
                fix = Fix.of(f"Change to {MAIN_SESSION}", Edit(span, MAIN_SESSION))
                yield Report(span, message, "Pick another agent, or correct the Stack cell", [fix])


def _stacks(text: str) -> list[str]:
    return [stack for stack, (words, _) in _STACKS.items() if re.search(rf"\b(?:{words})\b", text, re.IGNORECASE)]


def _specialities(agent: Agent) -> list[str]:
    about = agent.description
    is_specialist = _stacks(agent.name) or (_SPECIALIST.search(about) and not _GENERALIST.search(about))
    return _stacks(f"{agent.name} {about}") if is_specialist else []
