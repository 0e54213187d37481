import re
from collections.abc import Iterator

from specloom.model import Bundle, Citation, Kind, Pass, Related, Report, Severity, Stage, State, Subject, Tag
from specloom.model.tracing import Successors
from specloom.rules.registry import rule
from specloom.text import listing, regex

_KNOWS = regex(r"supersed|replac|deprecat|obsolete|formerly|previous|original|no longer|instead of|~~", re.I)


@rule("superseded-record", Pass.INCONSISTENCY, Severity.LOW, lapses=True)
def superseded_record(bundle: Bundle, successors: Successors) -> Iterator[Report]:
    """Unfinished work cites a decision record that has been superseded.

    A line that speaks of the replacement or names the successor is left alone, and so is one record citing another.

    ## Why it matters
    The work may rest on a decision that the project has reversed.

    ## Fix
    Read the newer record, and cite it if the work still holds.
    """
    cited = [each for each in bundle.citations if each.kind is Kind.ADR]
    with_a_live_one = {each.span[:2] for each in cited if each.target and Tag.RETIRED not in each.target.tags}
    for each in (each for each in cited if each.span[:2] not in with_a_live_one):
        target = each.target
        if target and (newer := successors.of.get(target)) and _relies(each, bundle):
            yield Report(
                each.span,
                f"{target.label} is superseded by {listing(newer)}",
                f"Check this against {listing(newer)}, and cite that",
                related=[Related(target.span, f"{target.label} is here")],
                subject=Subject(target.label),
                cause=("superseded", target.span),
            )


def _relies(citation: Citation, bundle: Bundle) -> bool:
    source, (path, line) = citation.source, citation.span[:2]
    outline = bundle.outline(path)
    is_past = bundle.stage_at(path) is Stage.DONE or bool(source and source.state is State.DONE)
    return not (is_past or (outline and _KNOWS.search(outline.lines[line])))
