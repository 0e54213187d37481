"""At full rigor, each refactoring candidate needs a decision, and the plan must carry it out."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from specloom.formats.loop.facts import Choice, LoopPlan, PlanTask, RefactoringRow, Rigor
from specloom.formats.loop.rules.base import ready
from specloom.formats.loop.rules.edits import add_to_table
from specloom.model import Basis, Fix, Pass, Report, Severity, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import listing, paths, regex

_CHARACTERIZES = regex(r"char[- ]tests?|characteri[sz]", re.IGNORECASE)
_PREPARES = regex(r"T?-?0+[a-z]?\b", re.IGNORECASE)
_CLOSES = regex(r"refactor|review|verif|gate\b", re.IGNORECASE)
_DEBT = regex(r"tech(?:nical)?[- _]debt", re.IGNORECASE)
_OVERRIDE = regex(r"\boverr(?:id|ode)|\buser\b[^.]{0,40}\b(?:accept|approv|confirm|chose|signed)", re.IGNORECASE)
_NO_OVERRIDE = regex(r"\b(?:no|without|needs?|requires?)\b[\w ]{0,25} override", re.IGNORECASE)
_NOT_APPLICABLE = regex(r"n/?a\W*$", re.IGNORECASE)


def _rows(plan: LoopPlan, choice: Choice) -> list[RefactoringRow]:
    return [row for row in plan.refactorings if row.choice is choice]


@rule("undecided-refactoring", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.FULL, needs_tasks=False))
def undecided_refactoring(plan: LoopPlan) -> Results:
    """A refactoring candidate of a loop plan has no row in the Refactoring decision table, or its row has a gap.

    ## Why it matters
    Known trouble in the code that the plan touches is neither fixed nor put on record.

    ## Fix
    Give it a row with a Risk, a Decision and a Char-test plan. Tech debt needs an ADR-ID, and its plan may be `n/a`.
    """
    decided = {row.candidate for row in plan.refactorings}
    for candidate in plan.candidates:
        if candidate not in decided:
            cells = {
                "id": str(len(plan.refactorings) + 1),
                "candidate": candidate.location,
                "risk": candidate.risk or "TODO",
            }
            cells |= {"decision": candidate.suggestion or Choice.AFTER.value, "test_plan": candidate.scope or "TODO"}
            table = plan.refactoring_table if cells["decision"] != Choice.DEBT.value else None
            fixes = [Fix.of(f"Add a row: {cells['decision']}", add_to_table(table, cells))] if table else []
            message = f"{candidate.location} has no row in the Refactoring decision table"
            yield Report(candidate.span, message, "Decide on it under 5b. Refactoring decision", fixes)
    for row in plan.refactorings:
        if gaps := list(_gaps(row)):
            advice = f"Fill the row. The decisions are {listing(each.value for each in Choice)}"
            yield Report(row.span, f"The row of {row.location} has no {listing(gaps, 'or')}", advice)


def _gaps(row: RefactoringRow) -> Iterator[str]:
    if not row.risk or _NOT_APPLICABLE.match(row.risk):
        yield "Risk"
    if not row.choice:
        yield "known Decision" if row.decision else "Decision"
    if not row.test_plan or (
        row.choice in (Choice.PREREQUISITE, Choice.AFTER) and _NOT_APPLICABLE.match(row.test_plan)
    ):
        yield "Char-test plan"
    if row.choice is Choice.DEBT and not row.adr:
        yield "ADR-ID"


def _characterizes(task: PlanTask) -> bool:
    return bool(_CHARACTERIZES.search(f"{task.item.id} {task.item.title}"))


def _unserved(rows: Sequence[RefactoringRow], groups: Sequence[Sequence[PlanTask]]) -> list[RefactoringRow]:
    """Each group of tasks serves the rows that it names or that name it, or else one other row."""
    served = [[row for row in rows if any(_is_about(task, row) for task in group)] for group in groups]
    named = {row for each in served for row in each}
    return [row for row in rows if row not in named][served.count([]) :]


def _is_about(task: PlanTask, row: RefactoringRow) -> bool:
    number = task.item.id.partition("-")[0]
    is_named = number[:1] == "T" and len(number) > 1 and number in re.findall(r"\w+", row.test_plan)
    return is_named or paths.name(row.path) in task.item.text


@rule("missing-characterization", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.FULL))
def missing_characterization(plan: LoopPlan) -> Results:
    """A loop plan refactors something first, and has no characterization-test task at the top of its tasks.

    ## Why it matters
    Nothing pins the old behaviour down before it is restructured.

    ## Fix
    Put a task named `T0a-char-test-<name>` (then `T0b-…`) before the feature's tasks.
    """
    top = takewhile(lambda task: _PREPARES.match(task.item.id) or "refactor" in task.item.title.lower(), plan.tasks)
    tests = [[task] for task in top if _PREPARES.match(task.item.id) and _characterizes(task)]
    for row in _unserved(_rows(plan, Choice.PREREQUISITE), tests):
        message = f"{row.location} is refactored first, and no T0a-char-test task at the top of the plan covers it"
        yield Report(row.span, message, "Put a task named T0a-char-test-<name> before the others")


@rule("missing-refactoring-pair", Pass.PLAN, Severity.MEDIUM, basis=Basis.APPROXIMATE, when=ready(Rigor.FULL))
def missing_refactoring_pair(plan: LoopPlan) -> Results:
    """A loop plan refactors something afterwards, and its tasks do not end with a test and a refactoring for it.

    ## Why it matters
    The promised clean-up is never scheduled.

    ## Fix
    End the task list with a characterization-test task, and then the task that refactors.
    """
    tasks, pairs = list(plan.tasks), []
    while len(tasks) > 1:
        if _characterizes(tasks[-2]) and not _PREPARES.match(tasks[-2].item.id):
            pairs.append([tasks.pop(), tasks.pop()])
        elif _characterizes(tasks[-1]) and pairs:  # Several tests, and then their refactorings.
            pairs.append([tasks.pop()])
        elif _CLOSES.search(f"{tasks[-1].item.id} {tasks[-1].item.title}"):
            tasks.pop()
        else:
            break
    for row in _unserved(_rows(plan, Choice.AFTER), pairs):
        message = f"{row.location} is refactored afterwards, and the plan does not seem to end with the tasks for it"
        yield Report(row.span, message, "End the plan with a characterization-test task and a refactoring task")


@rule("missing-debt-adr", Pass.PLAN, Severity.MEDIUM, when=ready(Rigor.FULL, needs_tasks=False))
def missing_debt_adr(plan: LoopPlan) -> Results:
    """A loop plan defers a refactoring to an ADR that it did not create, or that is not about tech debt.

    ## Why it matters
    The debt is on no record, so nobody comes back to it.

    ## Fix
    Create an ADR titled `Tech debt: …`, and list it in the state's `adrs_created`.
    """
    for row in _rows(plan, Choice.DEBT):
        if not row.adr:
            continue
        adr, name = plan.adrs.get(row.adr.value), f"{row.adr.value}, the tech-debt ADR of {row.location},"
        if not adr or not adr.created:
            yield Report(row.adr.span, f"{name} is not in adrs_created", "Create the ADR, and list it in the state")
        elif not adr.titles:
            yield Unchecked(f"no title of {adr.id} was found")
        elif not any(map(_DEBT.search, adr.titles)):
            yield Report(row.adr.span, f"{name} does not have tech-debt in its title", 'Title it "Tech debt: …"')


@rule("deferred-high-risk", Pass.PLAN, Severity.LOW, basis=Basis.APPROXIMATE, when=ready(Rigor.FULL, needs_tasks=False))
def deferred_high_risk(plan: LoopPlan) -> Results:
    """A loop plan defers a HIGH-risk refactoring as tech debt, with no note that the user chose this.

    ## Why it matters
    Only the user may accept that risk. It is a note, and never makes the verdict DRIFT.

    ## Fix
    Write `User override: …` with the file's name, or address the candidate.
    """
    risky = [row for row in _rows(plan, Choice.DEBT) if row.risk.upper().startswith("HIGH")]
    texts = map(plan.outline.title, plan.outline.blocks) if risky else ()
    notes = [text for text in texts if _OVERRIDE.search(text) and not _NO_OVERRIDE.search(text)]
    about = [
        [row for row in risky if paths.name(row.path) in note or (row.adr and row.adr.value in note)] for note in notes
    ]
    is_general = any(
        not rows and "user" in note.lower() and "overr" in note.lower() for rows, note in zip(about, notes, strict=True)
    )
    for row in risky:
        if not is_general and not any(row in rows for rows in about):
            message = f"{row.location} is HIGH risk and deferred as tech debt, with no note of a user override"
            yield Report(row.span, message, 'Write "User override: …" if the user chose this')
