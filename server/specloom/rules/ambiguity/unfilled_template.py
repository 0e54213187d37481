from collections.abc import Iterator

from specloom.model.bundle import Bundle
from specloom.model.findings import Pass, Related, Report, Severity
from specloom.rules.ambiguity.markers import clarification_markers
from specloom.rules.registry import rule
from specloom.text.words import count, shorten

_SLOTS_LISTED = 10


@rule("unfilled-template", Pass.AMBIGUITY, Severity.HIGH)
def unfilled_template(bundle: Bundle) -> Iterator[Report]:
    """A document still has its template's slots, such as `[FEATURE NAME]`.

    ## Why it matters
    Its sample text is not the spec. A blank template gets this one finding and counts as not written; a document with
    only a few slots left gets it as MEDIUM.

    ## Fix
    Fill it in, or delete it.
    """
    for document in (each for each in bundle.documents if each.slots):
        first, *others = document.slots
        slot = shorten(document.outline.source.slice(first), 40)
        left = f"{slot} and {count(len(others), 'other slot')}" if others else slot
        related = [Related(span, "Not filled in") for span in others[:_SLOTS_LISTED]]
        if document.is_blank_template:
            markers = [Related(span, "An open marker") for span, _ in document.outline.derive(clarification_markers)]
            message = f"{document.name} is an unfilled template: it still has {left}"
            yield Report(first, message, "Fill it in, or delete it", (), [*markers, *related])
        else:
            message = f"{document.name} still has {left} from its template"
            yield Report(first, message, "Fill in or remove what is left", (), related, Severity.MEDIUM)
