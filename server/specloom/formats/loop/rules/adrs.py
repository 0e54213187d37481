from collections.abc import Iterator
from functools import partial

from specloom.formats.loop.facts import Adr, LoopPlan, Part, PlanTask, Rigor
from specloom.formats.loop.rules.base import not_asked, ready, titled
from specloom.formats.loop.rules.edits import add_to_part, add_to_table, add_to_task, new_row
from specloom.matching.candidates import LEAST_LIKENESS
from specloom.matching.index import index_of
from specloom.model import Fix, Pass, Related, Report, Severity, Unchecked
from specloom.rules.nearest import one_edit_away
from specloom.rules.registry import Results, rule
from specloom.text import Edit, shorten

_NEW_TABLE = "### 1. Architecture decisions\n\n| ADR-ID | Title | Status | Origin |\n|---|---|---|---|\n"


@rule("task-without-adr", Pass.PLAN, Severity.MEDIUM, when=ready())
def task_without_adr(plan: LoopPlan) -> Results:
    """A task of a loop plan cites no ADR.

    ## Why it matters
    Nothing records the decision that the task carries out.

    ## Fix
    Write `see ADR-NNNN` in the task, or in its row's `Cited ADRs` cell.
    """
    if plan.is_free_form and not any(task.adrs for task in plan.tasks):
        yield not_asked("ADRs")
        return
    for task in plan.tasks:
        if not task.adrs:
            message = f"{titled(task)} cites no ADR"
            yield Report(task.item.span, message, "Cite the ADR that it follows", partial(_cite_fixes, plan, task))


def _cite_fixes(plan: LoopPlan, task: PlanTask) -> Iterator[Fix]:
    adrs = list(plan.adrs.values())
    closest = index_of(adr.item.text for adr in adrs).best(task.item.text, limit=3, minimum=LEAST_LIKENESS)
    # Each task must cite one, so a plan's only ADR is the one.
    for adr in adrs if len(adrs) == 1 else (adrs[match.position] for match in closest):
        title = f"Cite {adr.id}" + (f" ({shorten(adr.item.title, 40)})" if adr.item.title else "")
        yield Fix.of(title, add_to_task(plan, task, ("Cited ADRs", adr.id)))


@rule("unknown-adr", Pass.PLAN, Severity.LOW, when=ready())
def unknown_adr(plan: LoopPlan) -> Results:
    """A task of a loop plan cites an ADR that is not in the state, the decisions table or the ADR folder.

    ## Why it matters
    The number may be mistyped, or the record never written. It is a note, and never makes the verdict DRIFT.

    ## Fix
    Correct the number, or write the ADR and add it to the table.
    """
    unknown = [mention for task in plan.tasks for mention in task.adrs if mention.value not in plan.adrs]
    if unknown and not plan.state:
        yield Unchecked(plan.why_no_state)
        return
    for span, id_ in unknown:
        fixes = [Fix.of(f"Change to {near}", Edit(span, near)) for near in one_edit_away(id_, plan.adrs)[:3]]
        message = f"{id_} is not in the state, the decisions table or the ADR folder"
        yield Report(span, message, "Correct the number, or write the ADR", fixes)


@rule("unlisted-adr", Pass.PLAN, Severity.MEDIUM, when=ready(needs_tasks=False))
def unlisted_adr(plan: LoopPlan) -> Results:
    """An ADR that was created for a loop plan is missing from its Architecture decisions table.

    ## Why it matters
    Readers of the plan never learn of the decision. A `minimal` plan needs no table, so there it is only a note.

    ## Fix
    Add its row to the table.
    """
    if not plan.state:
        yield Unchecked(plan.why_no_state)
        return
    is_note = plan.rigor is Rigor.MINIMAL and not plan.adr_table
    for adr in plan.adrs.values():
        if adr.created and not adr.in_table:
            yield Report(
                plan.place(Part.ARCHITECTURE),
                f"{adr.id} was created for this plan, and is not in its Architecture decisions table",
                "A minimal plan may leave the table out" if is_note else "Add its row to the table",
                [Fix.of(f"Add {adr.id} to the table", _add_to_table(plan, adr))],
                [Related(adr.created, "Listed in adrs_created")],
                Severity.LOW if is_note else None,
                details={"advisory": True} if is_note else {},
            )


def _add_to_table(plan: LoopPlan, adr: Adr) -> Edit:
    cells = {"id": adr.id, "title": adr.item.title, "status": adr.status}
    if plan.adr_table:
        return add_to_table(plan.adr_table, cells)
    return add_to_part(plan, Part.ARCHITECTURE, _NEW_TABLE + new_row((*cells, ""), cells))
