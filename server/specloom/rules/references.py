"""IDs that are cited and not defined, no longer defined, or defined twice."""

import re
from collections.abc import Iterator
from functools import partial

from specloom.model.bundle import Bundle
from specloom.model.documents import DEFINED_IN
from specloom.model.findings import Basis, Family, Fix, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.items import Citation, Form, Item, Kind, Naming, Tag
from specloom.rules.nearest import one_edit_away
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Message, listing, paths

_NUMBER = re.compile(r"\d[\d.]*[A-Za-z]?$")
_NAMED_IN_ADVICE = 3
# Past this many, the cause is not a slip of the finger, and seeking near IDs for each would be slow.
_SUGGESTED = 200
_KNOWS_IT_IS_GONE = re.compile(r"~~|\b(?:retired|withdrawn|superseded|descoped|moved to|was removed)\b|移至", re.I)


@rule("unknown-reference", Pass.INCONSISTENCY, Severity.HIGH)
def unknown_reference(bundle: Bundle) -> Results:
    """An ID is cited and not defined.

    ## Why it matters
    The citing item looks traced, while what it meant may go unbuilt. IDs in code, comments, quotes and examples are
    taken for illustrations. An ID from a series that the bundle does not have may be another feature's, so it is only
    a caution.

    ## Fix
    Change it to a near ID, define it, or put the other feature's number before it, as in `spec 012 FR-008`.
    """
    if not (dangling := [citation for citation in bundle.citations if not citation.target]):
        return
    series = {_series(item.id) for item in bundle.items if item.key}
    kinds = {item.kind for item in bundle.items if item.key}
    for position, citation in enumerate(dangling):
        if reason := None if citation.elsewhere else bundle.why_undefined(citation.kind):
            yield Unchecked(reason)
        elif citation.firm:
            near = _near(citation, bundle) if position < _SUGGESTED else []
            meant = listing([item.id for item in near[:_NAMED_IN_ADVICE]], "or")
            is_stranger = citation.kind in kinds and _series(citation.id) not in series and "-" in citation.id
            is_stranger &= not near and not citation.elsewhere
            yield Report(
                citation.span,
                f"{_label(citation)} is not defined in {_home(citation, bundle)}",
                f"Change it to {meant}"
                if near
                else "Name the feature that it is from"
                if is_stranger
                else "Define it, or correct the ID",
                partial(_fixes, citation, near, bundle),
                severity=Severity.MEDIUM if is_stranger else None,
                basis=Basis.APPROXIMATE if is_stranger else None,
                subject=Subject(_label(citation), meant=meant),
            )


def _series(written: str) -> str:
    return re.sub(r"[\W_]", "", _NUMBER.sub("", written)).upper()


def _label(citation: Citation) -> str:
    return f"{citation.kind.capitalize()} {citation.id}" if citation.id[0].isdigit() else citation.id


def _home(citation: Citation, bundle: Bundle) -> str:
    if citation.elsewhere:
        return paths.name(citation.elsewhere)
    document = bundle.document(DEFINED_IN[citation.kind]) if citation.kind in DEFINED_IN else None
    return document.name if document else bundle.name


def _near(citation: Citation, bundle: Bundle) -> list[Item]:
    """One edit away, with swapped digits first and then those that nothing cites."""
    kinds = (Kind.REQUIREMENT, Kind.GROUP) if citation.kind is Kind.REQUIREMENT else (citation.kind,)
    usable = [item for item in bundle.of_kind(*kinds) if Tag.RETIRED not in item.tags and item is not citation.source]
    known = {item.id: item for item in usable if item.naming is not Naming.NONE and not citation.elsewhere}
    written = citation.id.removeprefix("Task ") if any(name[0].isdigit() for name in known) else citation.id
    near = [known[name] for name in one_edit_away(written, known) if name.count(".") == written.count(".")]
    return sorted(near, key=lambda item: (sorted(item.id) != sorted(written), len(bundle.links_to(item))))


def _fixes(citation: Citation, near: list[Item], bundle: Bundle) -> Iterator[Fix]:
    outline = bundle.outline(citation.span.path)
    for item in near:
        text, number = item.id, _NUMBER.search(item.id)
        if outline and number and (citation.form is Form.SHORT or " " in outline.source.slice(citation.span)):
            written = outline.source.slice(citation.span)
            if citation.form is Form.SHORT and not item.id.startswith(
                citation.id.removeprefix("Task ")[: -len(written)].rstrip("#")
            ):
                continue
            text = _NUMBER.sub(".".join(number[0].split(".")[-1 - written.count(".") :]), written)
        yield Fix.of(f"Change to {item.id}", Edit(citation.span, text))
    if bundle.style and (definition := bundle.style.define(citation)):
        yield Fix.of(f"Define {citation.id} in {paths.name(definition.span.path)}", definition)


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
