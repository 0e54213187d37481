from functools import partial

from specloom.matching.candidates import open_requirements
from specloom.matching.wording import block_texts
from specloom.model.bundle import Bundle
from specloom.model.documents import Role
from specloom.model.findings import Family, Pass, Report, Severity, Subject, Unchecked
from specloom.model.items import Kind
from specloom.rules.gaps import closing_fixes, file_name, gaps, unavailable
from specloom.rules.registry import Results, rule
from specloom.rules.slips import gap_cause
from specloom.rules.unaddressed import unaddressed_reports


@rule("undesigned-requirement", Pass.COVERAGE, Severity.HIGH, family=Family.NO_DESIGN)
def undesigned_requirement(bundle: Bundle) -> Results:
    """The design says nothing of a requirement, in a bundle whose design is meant to cover them all.

    Where the design cites requirements, this is exact and only a citation counts. In a PRD bundle without IDs it is
    approximate, and reports a requirement that no passage of the design resembles.

    ## Why it matters
    How it is to be met gets decided in passing, by whoever builds it, or not at all.

    ## Fix
    Cite the requirement from the decision that covers it, or add a decision for it.
    """
    conventions = bundle.conventions
    if not (conventions.design_cites_requirements or conventions.design_addresses_requirements):
        return
    if (unchecked := unavailable(bundle, Role.DESIGN)) is not None:
        yield from unchecked
    elif conventions.design_cites_requirements:
        cited = bundle.cited_in(Role.DESIGN)
        for gap in gaps(bundle, [each for each in open_requirements(bundle) if each not in cited]):
            yield Report(
                gap.item.span,
                f"{file_name(bundle, Role.DESIGN)} never cites {gap.name}{gap.extent}",
                f"Add a decision for {gap.item.label} that cites it, or cite it from the decision that covers it",
                partial(closing_fixes, bundle, gap, Kind.DECISION),
                subject=Subject(headline=gap.item.label),
                cause=gap_cause(gap.item, Role.DESIGN),
            )
    elif open_requirements(bundle):
        designs = [each.outline for each in bundle.documents if each.role is Role.DESIGN]
        texts = [text for outline in designs for text in outline.derive(block_texts)]
        if not any(block.level == 0 for outline in designs for block in outline.blocks) and len(texts) < 2:
            yield Unchecked(f"{file_name(bundle, Role.DESIGN)} has no text yet")
            return
        yield from unaddressed_reports(bundle, Role.DESIGN, texts)
