from collections.abc import Iterator
from functools import partial

from specloom.boundaries.breaches import breaches
from specloom.boundaries.facts import Architecture, CodeMap
from specloom.boundaries.recording import record_dependency
from specloom.boundaries.reporting import VIOLATION, cited, is_held, report
from specloom.model.bundle import Bundle
from specloom.model.findings import Family, Pass, Report
from specloom.rules.registry import rule


@rule("forbidden-import", Pass.ARCHITECTURE, VIOLATION, family=Family.UNALLOWED_IMPORT, when=is_held)
def forbidden_import(architecture: Architecture, code: CodeMap, bundle: Bundle) -> Iterator[Report]:
    """An import crosses a boundary that the architecture spec, or an audited feature's design, forbids.

    ## Why it matters
    The boundary exists so that one side can change, or be tested, without the other. One import ends that.

    ## Fix
    Remove the import, or pass in what is needed through an interface. If the dependency is intended, the fix records
    it in the spec as an exception.
    """
    for use, ban, source, target, exact in breaches(architecture, code):
        can_record = use.source.component and (use.target is None or use.target.names)
        headline = f"{source} must not import {target}"
        yield report(
            use.span,
            f"{headline} ({cited(ban.statement)})",
            f"Remove the import of {use.written}, or record the dependency in the spec",
            ban.statement,
            (source, target),
            exact=exact,
            headline=headline,
            fixes=partial(record_dependency, bundle, architecture, source, target, exception=True)
            if can_record
            else (),
        )
