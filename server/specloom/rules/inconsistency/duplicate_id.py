from collections.abc import Iterator
from functools import partial

from specloom.model.bundle import Bundle
from specloom.model.findings import Family, Fix, Pass, Related, Report, Severity
from specloom.model.items import Item, Naming, Tag
from specloom.rules.registry import rule
from specloom.text.span import Edit
from specloom.text.words import Message


@rule("duplicate-id", Pass.INCONSISTENCY, Severity.HIGH, family=Family.DEFINED_TWICE)
def duplicate_id(bundle: Bundle) -> Iterator[Report]:
    """An ID is defined twice.

    ## Why it matters
    A citation of it could mean either, so one of the two can look covered when it is not. Summaries and traceability
    tables that repeat IDs are not definitions.

    ## Fix
    Give the later one the next free number. Citations keep pointing at the first.
    """
    first: dict[tuple[str, str], Item] = {}
    repeats: set[Item | None] = set()
    for item in bundle.items:
        if (
            item.key
            and Tag.RETIRED not in item.tags
            and (original := first.setdefault((item.span.path, item.key), item)) is not item
        ):
            repeats.add(item)
            if item.parent not in repeats:  # The parts of a repeated item repeat for the same cause.
                message = Message(
                    "{name} is already defined on line {line}", name=item.label, line=original.span.line + 1
                )
                related = [Related(original.span, f"The first {item.label}")]
                yield Report(item.span, message, "Give it a free number", partial(_renumber, item, bundle), related)


def _renumber(item: Item, bundle: Bundle) -> Iterator[Fix]:
    outline = bundle.outline(item.span.path)
    if not bundle.style or not outline or item.naming not in (Naming.WRITTEN, Naming.POSITION):
        return
    old, new = outline.source.slice(item.span), bundle.style.free_id(item)
    if new != old:
        # Its own lines, such as "Decision-2 covers", and its numbered parts follow it.
        edits = [
            Edit(each.span, new)
            for each in bundle.citations
            if each.source is item and outline.source.slice(each.span) == old and each.kind is item.kind
        ]
        parts = [
            each
            for each in bundle.items
            if each.parent is item and each.naming is Naming.WRITTEN and each.id.startswith(old + ".")
        ]
        edits += [Edit(part.span, new + part.id[len(old) :]) for part in parts]
        yield Fix.of(f"Renumber to {new}", Edit(item.span, new), *edits)
