from collections.abc import Iterator
from functools import partial

from specloom.matching.candidates import open_requirements
from specloom.matching.wording import wording
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Family, Pass, Report, Severity, Unchecked
from specloom.model.items import Kind
from specloom.rules.coverage.gaps import closing_fixes, file_name, gaps, unavailable
from specloom.rules.coverage.unaddressed import unaddressed_reports
from specloom.rules.registry import rule


@rule("uncovered-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_TASK)
def uncovered_requirement(bundle: Bundle) -> Iterator[Report | Unchecked]:
    """No task covers a requirement.

    Where the tasks cite requirements, this is exact and only a citation counts. Elsewhere it is approximate, and
    reports a requirement that no task resembles. Retired and deferred requirements need no task.

    ## Why it matters
    Every task can be ticked while the requirement stays unbuilt.

    ## Fix
    Cite the requirement from the task that covers it, or add a task for it.
    """
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif bundle.conventions.tasks_cite_requirements:
        cited = bundle.cited_in(Role.TASKS)
        for gap in gaps(bundle, [each for each in open_requirements(bundle) if each not in cited]):
            yield Report(
                gap.item.span,
                f"No task in {file_name(bundle, Role.TASKS)} cites {gap.name}{gap.extent}",
                f"Add a task for {gap.item.label}, or cite it from the task that covers it",
                partial(closing_fixes, bundle, gap, Kind.TASK),
            )
    elif open_requirements(bundle):
        tasks = bundle.of_kind(Kind.TASK)
        if not tasks:
            yield Unchecked(f"{file_name(bundle, Role.TASKS)} has no tasks yet")
            return
        yield from unaddressed_reports(bundle, Role.TASKS, [wording(task) for task in tasks])
