from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Family, Pass, Related, Report, Severity, Unchecked
from specloom.model.items import Kind
from specloom.rules.coverage.gaps import file_name, named
from specloom.rules.coverage.strays import states_its_scope, strays
from specloom.rules.drift.excluded_work import excluded_work
from specloom.rules.registry import rule


@rule("beyond-scope", Pass.DRIFT, Severity.CRITICAL, family=Family.NO_BASIS, basis=Basis.APPROXIMATE)
def beyond_scope(bundle: Bundle) -> Iterator[Report | Unchecked]:
    """A decision or task cites nothing, and fits nothing in the PRD's scope or, for a task, in the design.

    It applies where the PRD states its scope. Set-up, tests, documentation and polish are exempt, and so is a task
    that says `implements: scope_in`.

    ## Why it matters
    The feature grows by work that nobody agreed to.

    ## Fix
    Cite the requirement that it serves, add it to the scope, or drop it.
    """
    if bundle.conventions.design_addresses_requirements and (reason := bundle.why_missing(Role.REQUIREMENTS)):
        yield Unchecked(reason)
    elif states_its_scope(bundle) and (found := [*strays(bundle, Kind.DECISION), *strays(bundle, Kind.TASK)]):
        excluded = {each.item for each in excluded_work(bundle)}
        for item in (each for each in found if each not in excluded):
            has_design = item.kind is Kind.TASK and bundle.document(Role.DESIGN)
            yield Report(
                item.span,
                f"{named(item)} cites nothing and fits nothing in the scope of {file_name(bundle, Role.REQUIREMENTS)}"
                + (" or in the design" if has_design else ""),
                "Cite the requirement that it serves, add it to the scope, or drop it",
                related=[Related(entry.span, "The scope starts here") for entry in bundle.scope_in[:1]],
            )
