from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from specloom.markdown import Outline
from specloom.matching.candidates import is_too_large, open_requirements, unplanned
from specloom.matching.citable import plausibly_does
from specloom.matching.doing import Doers
from specloom.matching.wording import wording
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Family, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.items import Citation, Item, Kind, State, Tag
from specloom.model.tracing import LiteralTrace
from specloom.rules.gaps import (
    SPOKEN_OF,
    Gap,
    closing_fixes,
    file_name,
    gaps,
    known_share,
    named,
    newly_added,
    unavailable,
)
from specloom.rules.registry import Results, rule
from specloom.rules.slips import gap_cause
from specloom.rules.unaddressed import unaddressed_reports

_CITES_SELECTIVELY = 4  # Uncited criteria.
_MOST_ONLY_IN_A_TABLE = 0.25
# The share of a requirement's words that one task must have.
_PLAINLY_DONE = 0.4
_TOUCHED_ON = 0.5  # The same for the whole task list.


@rule("uncovered-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_requirement(bundle: Bundle) -> Results:
    """No task covers a requirement.

    Where the tasks cite requirements, this is exact. Uncited is not unbuilt, so it is only a LOW hint where the tasks
    or the design have most of the requirement's words, where it only forbids something, and for a criterion whose
    neighbours are all built or that is one of four or more. A
    bundle that says `implements:` or `covers:` demands the citation, and is held to it. So are GSD's phases and
    BMAD's epics. The criteria of a BMAD story are only ever hints.

    Where the tasks cite none, it is approximate, and reports a requirement that no task resembles. That is above LOW
    only before any work is ticked or for a new requirement, and
    when the task list has hardly a word of it.

    Retired and deferred requirements need no task. A finished feature's gaps are one LOW summary, and so are four or
    more hints on criteria. A task that is still a stub covers nothing, and the finding then stands on it.

    ## Why it matters
    Every task can be ticked while the requirement stays unbuilt.

    ## Fix
    Cite the requirement from the task that covers it, or add a task for it.
    """
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_requirements:
        found = gaps(bundle, unplanned(bundle))
        is_literal = bundle.fact(LiteralTrace) or is_too_large(bundle, Kind.TASK)
        doers = Doers(bundle, Kind.TASK) if found and not is_literal else None
        in_passing = _built_in_passing(bundle, found) if doers else ()
        yield from (_uncited(bundle, gap, doers, gap.item in in_passing) for gap in found)
        yield from _only_in_a_table(bundle)
    elif open_requirements(bundle):
        tasks = bundle.of_kind(Kind.TASK)
        if not tasks:
            yield Unchecked(f"{file_name(bundle, Role.TASKS)} has no tasks yet")
            return
        yield from unaddressed_reports(
            bundle, Role.TASKS, [wording(task) for task in tasks if Tag.STUB not in task.tags]
        )


def _uncited(bundle: Bundle, gap: Gap, doers: Doers | None, is_a_detail: bool = False) -> Report:
    noun = bundle.task_noun
    where = f" in {file_name(bundle, Role.TASKS)}" if noun == "task" else ""
    advice = (
        f"Add a task for {gap.item.label} that cites it as the other tasks do, or cite it from the task that covers it"
    )
    report = Report(
        gap.item.span,
        f"No {noun}{where} cites {gap.name}{gap.extent}",
        advice if noun == "task" else f"List it under the {noun} that delivers it, or mark it as deferred",
        partial(closing_fixes, bundle, gap, Kind.TASK),
        subject=Subject(headline=gap.item.label),
        cause=gap_cause(gap.item, Role.TASKS),
    )
    if gap.item.state is State.DONE:
        return replace(report, severity=Severity.LOW)
    # A task with the words of a prohibition may well do what it forbids.
    doer = doers.best(gap.requirements) if doers and not gap.needs_no_work else None
    if doers and doer and doer.share >= _PLAINLY_DONE:
        if not plausibly_does(doer.item, gap.requirements, bundle, doers):
            return replace(report, severity=Severity.LOW)
        return replace(
            report,
            suggestion=f"{named(doer.item)} seems to do it. Cite it there",
            fixes=partial(closing_fixes, bundle, gap, Kind.TASK, doer.item),
            related=[Related(doer.item.span, f"{doer.item.label} is here")],
            severity=Severity.LOW,
        )
    is_error = not doers or (not is_a_detail and _is_plainly_unbuilt(bundle, gap, doers))
    return report if is_error else replace(report, severity=Severity.LOW)


def _is_plainly_unbuilt(bundle: Bundle, gap: Gap, doers: Doers) -> bool:
    if gap.needs_no_work or known_share(bundle, gap, doers) >= _TOUCHED_ON:
        return False
    # Whoever follows the design builds the details that it describes.
    return gap.item.kind is Kind.GROUP or known_share(bundle, gap, doers, Role.DESIGN) < SPOKEN_OF


def _built_in_passing(bundle: Bundle, found: Sequence[Gap]) -> set[Item]:
    """The criteria whose neighbours are all built, or all of them where the tasks cite only the main ones."""
    criteria = {gap.item for gap in found if gap.item.parent and gap.item.parent.kind is Kind.GROUP}
    criteria -= newly_added(bundle)
    if len(criteria) >= _CITES_SELECTIVELY:
        return criteria
    states = defaultdict(set)
    for link in (each for each in bundle.links if each.source.kind is Kind.TASK) if criteria else ():
        states[link.target.parent].add(link.source.state)
    return {each for each in criteria if states[each.parent] == {State.DONE}}


def _only_in_a_table(bundle: Bundle) -> Iterator[Report]:
    """Where the tasks themselves carry the trace, a summary table can outlive the task that it names."""
    if not (tasks := bundle.document(Role.TASKS)):
        return
    own = (each for each in bundle.citations if not each.source and each.span.path == tasks.path)
    names = {task.item.id for task in bundle.tasks}
    rows = {each.target: each for each in own if _is_assigned(each, tasks.outline, names)}
    requirements = open_requirements(bundle) if rows else []
    loose = [each for each in requirements if not bundle.has_task(each, inferred=False)]
    if len(loose) > _MOST_ONLY_IN_A_TABLE * len(requirements):
        return
    for gap in gaps(bundle, [each for each in loose if each in rows]):
        yield replace(
            _uncited(bundle, gap, None),
            suggestion="Only a table names it. Cite it from the task that covers it",
            related=[Related(rows[gap.requirements[0]].span, "The table names it here")],
            severity=Severity.LOW,
        )


def _is_assigned(citation: Citation, outline: Outline, tasks: set[str]) -> bool:
    """Whether it stands in a row that names a task. Another row may say why it needs none."""
    row = outline.block_at(citation.span.line)
    others = (
        cell for cell in (row.cells if row else ()) if not 0 <= citation.span.column - cell.column < len(cell.text)
    )
    return any(word in tasks for cell in others for word in cell.text.replace(",", " ").split())
