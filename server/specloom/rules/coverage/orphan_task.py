from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Family, Pass, Report, Severity, Unchecked
from specloom.model.items import Kind
from specloom.rules.coverage.gaps import named, unavailable
from specloom.rules.coverage.strays import states_its_scope, strays
from specloom.rules.drift.excluded_work import excluded_work
from specloom.rules.registry import rule


@rule("orphan-task", Pass.COVERAGE, Severity.LOW, family=Family.NO_BASIS, basis=Basis.APPROXIMATE)
def orphan_task(bundle: Bundle) -> Iterator[Report | Unchecked]:
    """A task cites nothing, and resembles nothing in the requirements or the design.

    Set-up, tests, documentation and polish are exempt. A PRD that states its scope gets `beyond-scope` in its place.

    ## Why it matters
    Either a requirement is missing, or the task is work that nobody asked for.

    ## Fix
    Cite what the task serves, write the requirement for it, or drop it.
    """
    if (unchecked := unavailable(bundle, Role.TASKS)) is not None:
        yield from unchecked
    elif not states_its_scope(bundle) and (found := list(strays(bundle, Kind.TASK))):
        excluded = {each.item for each in excluded_work(bundle)}
        for task in (each for each in found if each not in excluded):
            yield Report(
                task.span,
                f"{named(task)} cites nothing, and nothing in the spec resembles it",
                "Cite the requirement that it serves, or add that requirement",
            )
