"""IDs that are cited and not defined, or no longer defined."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial

from specloom.model.bundle import Bundle
from specloom.model.documents import DEFINED_IN, Role
from specloom.model.findings import Basis, Fix, Pass, Related, Report, Severity, Subject, Unchecked
from specloom.model.history import History
from specloom.model.items import Citation, Form, Item, Kind, Tag
from specloom.model.stage import Stage
from specloom.model.tracing import Doubts
from specloom.read.doubts import series_of
from specloom.rules.moved_citations import shift_fixes
from specloom.rules.registry import Results, rule
from specloom.rules.slips import MOST_SUGGESTED, Slips, gap_cause
from specloom.text import Edit, paths, regex

_NUMBER = regex(r"\d[\d.]*[A-Za-z]?$")
_WEIGHED = 3  # Of the places that cite one ID.
_KNOWS_IT_IS_GONE = regex(r"~~|\b(?:retired|withdrawn|superseded|descoped|moved to|was removed)\b|移至", re.I)


@rule("unknown-reference", Pass.INCONSISTENCY, Severity.HIGH)
def unknown_reference(bundle: Bundle) -> Results:
    """An ID is cited and not defined.

    ## Why it matters
    The citing item looks traced, while what it meant may go unbuilt. IDs in code, comments, quotes and examples are
    taken for illustrations. It is LOW where nothing rests on it: an ID from a series that the bundle does not have, a
    task that is named and not depended on, and, outside tasks and decisions, the end of a range, another feature's ID,
    a remark among the requirements and anything in a finished feature. The number of a decision record that has no file
    is an approximate hint, unless a record names it as its successor. One that only BMAD's inventory defines is MEDIUM.

    An ID gets one finding however often it is cited, and so do the IDs that carry on from it. Another ID is suggested
    only on evidence: two digits are swapped, or it is one edit away and the citing item has its words. The gap that
    such a slip leaves is part of this finding.

    ## Fix
    Change it to the ID that was meant, define it, or put the other feature's number before it, as in `spec 012 FR-008`.
    Where git shows that its item was renumbered, `--fix` follows it.
    """
    if not (dangling := [citation for citation in bundle.citations if not citation.target]):
        return
    doubts = bundle.fact(Doubts)
    doubted = {each: doubt.reason for doubt in (doubts.found if doubts else ()) for each in doubt.citations}
    slips, alike = Slips(bundle), defaultdict(list)
    for citation in dangling:
        if reason := doubted.get(citation) or (None if citation.elsewhere else bundle.why_undefined(citation.kind)):
            yield Unchecked(reason)
        elif citation.firm and citation.kind is Kind.ADR:
            yield _unknown_record(citation, bundle)
        elif citation.firm:
            alike[citation.kind, citation.id, citation.elsewhere].append(citation)
    series = {series_of(item.id) for item in bundle.items if item.key}
    kinds = {item.kind for item in bundle.items if item.key}
    for position, citations in enumerate(alike.values()):
        first = citations[0]
        is_weighed = position < MOST_SUGGESTED and not first.elsewhere
        meant = next(filter(None, map(slips.meant, citations[:_WEIGHED])), None) if is_weighed else None
        meant = bundle.meant.get(first, meant)
        is_stranger = first.kind in kinds and series_of(first.id) not in series and "-" in first.id
        is_stranger &= not meant and not first.elsewhere
        advice = "Name the feature that it is from" if is_stranger else "Define it, or correct the ID"
        cause = slips.cause(first.kind, first.id) if is_weighed and not meant else (first.id, first.elsewhere)
        gaps = _gaps_left(meant, citations, bundle) if meant else ()
        # A copy of the list has it, so its text is known, and only the original lags.
        usual = Severity.MEDIUM if any(each.restates for each in citations) else None
        for citation in citations:
            yield Report(
                citation.span,
                _undefined(citation, bundle),
                f"Change it to {meant.id}" if meant else advice,
                partial(_fixes, citations, meant, bundle),
                severity=Severity.LOW if is_stranger or _is_in_passing(citation, bundle, kinds) else usual,
                basis=Basis.APPROXIMATE if is_stranger else None,
                subject=Subject(_label(citation), meant=meant.id if meant else ""),
                cause=cause,
                explains=gaps,
                fades=True,
            )


def _unknown_record(citation: Citation, bundle: Bundle) -> Report:
    """A number may be another repository's, or of a decision that is kept outside the log. A successor's may not."""
    is_sure, log = citation.prerequisite, paths.relative(citation.elsewhere or bundle.path, bundle.root)
    return Report(
        citation.span,
        f"{citation.id} has no record in {log}",
        "Correct the number, or write the record",
        severity=Severity.MEDIUM if is_sure else Severity.LOW,
        basis=None if is_sure else Basis.APPROXIMATE,
        subject=Subject(citation.id),
        cause=None if is_sure else ("no record", log),
        lapses=not is_sure and bool(citation.elsewhere),
    )


def _is_in_passing(citation: Citation, bundle: Bundle, defined: set[Kind]) -> bool:
    """Whether nothing rests on it. Notes on a task list name numbers loosely, and other documents' IDs too."""
    if citation.kind is Kind.TASK:
        return not citation.prerequisite
    if citation.source and citation.source.kind in (Kind.TASK, Kind.DECISION):
        return False
    is_foreign = not defined & {citation.kind, Kind.GROUP if citation.kind is Kind.REQUIREMENT else None}
    home, outline = bundle.document(Role.REQUIREMENTS), bundle.outline(citation.span.path)
    row = outline.block_at(citation.span.line) if outline and bundle.conventions.tables_trace else None
    if row and row.cells and not citation.run:
        return bundle.stage is Stage.DONE
    is_remark = not citation.source and home is not None and home.path == citation.span.path
    return is_foreign or is_remark or bool(citation.run or citation.elsewhere) or bundle.stage is Stage.DONE


def _gaps_left(meant: Item, citations: list[Citation], bundle: Bundle) -> list[Hashable]:
    files = {each.span.path for each in citations}
    roles = [each.role for each in bundle.documents if each.path in files]
    is_alone = meant.parent and sum(each.parent is meant.parent for each in bundle.items) == 1
    return [gap_cause(each, role) for each in (meant, meant.parent if is_alone else None) if each for role in roles]


def _label(citation: Citation) -> str:
    return f"{citation.kind.capitalize()} {citation.id}" if citation.id[0].isdigit() else citation.id


def _undefined(citation: Citation, bundle: Bundle) -> str:
    tasks, source = bundle.document(Role.TASKS), citation.source
    # Where a task has a file of its own, the one that it needs should have one too.
    has_a_file = tasks and source and source.kind is Kind.TASK and source.span.path == citation.span.path != tasks.path
    if source and has_a_file and citation.kind is Kind.TASK and citation.prerequisite:
        return f"{source.label} depends on {_label(citation)}, which has no file"
    return f"{_label(citation)} is not defined in {_home(citation, bundle)}"


def _home(citation: Citation, bundle: Bundle) -> str:
    if citation.elsewhere:
        return paths.name(citation.elsewhere)
    document = bundle.document(DEFINED_IN[citation.kind]) if citation.kind in DEFINED_IN else None
    return document.name if document else bundle.name


def _fixes(citations: list[Citation], meant: Item | None, bundle: Bundle) -> Iterator[Fix]:
    history = bundle.fact(History) or History("")
    if shift := next(
        (each for each in history.shifts if any(move.citation is citations[0] for move in each.moves)), None
    ):
        yield from shift_fixes(bundle, shift, history) if meant else ()
    elif meant and (edits := [edit for each in citations if (edit := _correction(each, meant, bundle))]):
        yield Fix.of(f"Change to {meant.id}", *edits)
    if bundle.style and (definition := bundle.style.define(citations[0])):
        yield Fix.of(f"Define {citations[0].id} in {paths.name(definition.span.path)}", definition)


def _correction(citation: Citation, item: Item, bundle: Bundle) -> Edit | None:
    outline, number = bundle.outline(citation.span.path), _NUMBER.search(item.id)
    written = outline.source.slice(citation.span) if outline else ""
    if not number or not written or (citation.form is not Form.SHORT and " " not in written):
        return Edit(citation.span, item.id)
    unwritten = citation.id.removeprefix("Task ")[: -len(written)].rstrip("#")
    if citation.form is Form.SHORT and not item.id.startswith(unwritten):
        return None
    return Edit(citation.span, _NUMBER.sub(".".join(number[0].split(".")[-1 - written.count(".") :]), written))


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
            and citation.firm
            and Tag.RETIRED in target.tags
            and target.kind is not Kind.ADR
            and citation.form is not Form.IMPLIED
            and not _is_aware(citation, bundle)
        ):
            related = [Related(target.span, f"{target.id} is retired here")]
            message, cause = f"{target.label} is retired", ("retired", target.span[:2])
            yield Report(
                citation.span, message, "Cite what replaced it, or drop it", (), related, cause=cause, fades=True
            )


def _is_aware(citation: Citation, bundle: Bundle) -> bool:
    outline = bundle.outline(citation.span.path)
    is_retired = citation.source is not None and Tag.RETIRED in citation.source.tags
    return is_retired or bool(outline and _KNOWS_IT_IS_GONE.search(outline.prose[citation.span.line]))
