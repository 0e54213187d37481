import re
from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Related, Report, Severity
from specloom.model.items import Citation, Form, Tag
from specloom.rules.registry import rule

_KNOWS_IT_IS_GONE = re.compile(r"~~|\b(?:retired|withdrawn|superseded|descoped|moved to|was removed)\b|移至", re.I)


@rule("retired-reference", Pass.INCONSISTENCY, Severity.MEDIUM)
def retired_reference(bundle: Bundle) -> Iterator[Report]:
    """A cited ID is struck through or marked as removed where it is defined.

    ## Why it matters
    Work is planned or checked against something that the spec has given up. A line that itself speaks of the
    retirement is left alone, as is a range that merely passes over a retired ID.

    ## Fix
    Cite what replaced it, or retire the citing item too.
    """
    for citation in bundle.citations:
        target = citation.target
        if (
            target
            and Tag.RETIRED in target.tags
            and citation.form is not Form.IMPLIED
            and not _is_aware(citation, bundle)
        ):
            related = [Related(target.span, f"{target.id} is retired here")]
            yield Report(citation.span, f"{target.label} is retired", "Cite what replaced it, or drop it", (), related)


def _is_aware(citation: Citation, bundle: Bundle) -> bool:
    outline = bundle.outline(citation.span.path)
    is_retired = citation.source is not None and Tag.RETIRED in citation.source.tags
    return is_retired or bool(outline and _KNOWS_IT_IS_GONE.search(outline.prose[citation.span.line]))
