from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Basis, Pass, Related, Report, Severity, Unchecked
from specloom.rules.drift.excluded_work import excluded_work
from specloom.rules.places import place_of
from specloom.rules.registry import rule
from specloom.text import paths
from specloom.text.words import shorten


@rule("out-of-scope", Pass.DRIFT, Severity.CRITICAL, basis=Basis.APPROXIMATE)
def out_of_scope(bundle: Bundle) -> Iterator[Report | Unchecked]:
    """A decision or task does something that the out-of-scope list rules out.

    Saying that something is not done is no drift, and neither is an option that a decision turns down.

    ## Why it matters
    Work that was ruled out on purpose comes back without anyone having decided that it should.

    ## Fix
    Drop the work, or take the entry off the list and write a requirement for it.
    """
    if Role.REQUIREMENTS in bundle.expected and (reason := bundle.why_missing(Role.REQUIREMENTS)):
        yield Unchecked(reason)
    for item, line, entry in excluded_work(bundle):
        yield Report(
            place_of(bundle, item, line, len(line) - len(line.lstrip("-*+ "))) or item.span,
            f'{item.label} seems to do what {paths.name(entry.span.path)} rules out: "{shorten(entry.text, 70)}"',
            f"Drop it from the {item.kind}, or bring it into scope",
            related=[Related(entry.span, "Ruled out here")],
        )
