import re
from collections.abc import Iterator
from functools import partial

from specloom.model.bundle import Bundle
from specloom.model.documents import DEFINED_IN
from specloom.model.findings import Basis, Fix, Pass, Report, Severity, Subject, Unchecked
from specloom.model.items import Citation, Form, Item, Kind, Naming, Tag
from specloom.rules.nearest import one_edit_away
from specloom.rules.registry import rule
from specloom.text import paths
from specloom.text.span import Edit
from specloom.text.words import listing

_NUMBER = re.compile(r"\d[\d.]*[A-Za-z]?$")
_NAMED_IN_ADVICE = 3
# Past this many, the cause is not a slip of the finger, and seeking near IDs for each would be slow.
_SUGGESTED = 200


@rule("unknown-reference", Pass.INCONSISTENCY, Severity.HIGH)
def unknown_reference(bundle: Bundle) -> Iterator[Report | Unchecked]:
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
                subject=Subject(_label(citation), meant),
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
