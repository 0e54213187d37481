"""IDs that are defined twice, and the ways to part them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from specloom.model import Bundle, Family, Fix, Form, Item, Naming, Pass, Related, Report, Severity, Tag
from specloom.read.ids import Spelling, respell, with_last_number
from specloom.rules.doubted import doubt_cause
from specloom.rules.registry import rule
from specloom.rules.slips import MOST_SUGGESTED, Slips
from specloom.text import Edit, Message, paths

_MOST_SLIPS = 5  # More repeats in one file have one cause.


@rule("duplicate-id", Pass.INCONSISTENCY, Severity.HIGH, family=Family.DEFINED_TWICE)
def duplicate_id(bundle: Bundle) -> Iterator[Report]:
    """An ID is defined twice.

    ## Why it matters
    A citation of it could mean either, so one of the two can look covered when it is not. Summaries and traceability
    tables that repeat IDs are not definitions.

    ## Fix
    Give the later one the number that its place calls for, or else the next free one. Citations of that number, which
    dangle until then, are part of this finding. The others keep pointing at the first. If the first is the one that was
    inserted, give that a free number instead: the editor looks at earlier versions, and offers the right fix first.
    Of two decision records with one number, rename one: its file and the links to it follow. More than five repeats
    in one file are one finding.
    """
    yield from _files_that_share_a_number(bundle)
    found = defaultdict(list)
    for item, report in _repeated_ids(bundle):
        found[item.span.path, item.kind].append(report)
    for (path, kind), reports in found.items():
        if len(reports) <= _MOST_SLIPS:
            yield from reports
            continue
        advice = f"Number them afresh: {len(reports)} IDs are repeats, so the numbering as a whole is broken"
        for each in reports:
            explained = [*each.explains, doubt_cause(kind)]
            yield replace(each, suggestion=advice, cause=("numbering", path, kind), explains=explained)


def _repeated_ids(bundle: Bundle) -> Iterator[tuple[Item, Report]]:
    first: dict[tuple[str, str], Item] = {}
    first_so_spelt: dict[tuple[str, str, str], Item] = {}
    repeats: set[Item | None] = set()
    slips = Slips(bundle)
    for item in bundle.items:
        if not item.key or item.naming is Naming.FILE or Tag.RETIRED in item.tags:
            continue
        twin = first_so_spelt.setdefault((item.span.path, item.key, item.id), item)
        if (original := first.setdefault((item.span.path, item.key), item)) is item:
            continue
        repeats.add(item)
        if item.parent not in repeats:  # The parts of a repeated item repeat for the same cause.
            original = original if twin is item else twin
            meant = slips.next_after(item) if len(repeats) <= MOST_SUGGESTED else None
            report = Report(
                item.span,
                Message("{name} is already defined on line {line}", name=item.label, line=original.span.line + 1),
                f"Change it to {meant}" if meant else "Give it a free number",
                partial(_renumbering_fixes, item, original, meant, bundle),
                [Related(original.span, f"The first {original.label}")],
                explains=[slips.cause(item.kind, meant), (meant, None)] if meant else (),
                fades=True,
            )
            yield item, report


def _files_that_share_a_number(bundle: Bundle) -> Iterator[Report]:
    first: dict[str, Item] = {}
    for item in (each for each in bundle.items if each.naming is Naming.FILE and each not in bundle.borrowed):
        if (original := first.setdefault(item.key, item)) is not item:
            yield Report(
                item.span,
                f"{item.label} is also the number of {paths.name(original.span.path)}",
                "Rename one of the two to a free number",
                related=[Related(original.span, f"The other {item.label}")],
            )


def _renumbering_fixes(repeat: Item, first: Item, meant: str | None, bundle: Bundle) -> Iterator[Fix]:
    """The later one gives the number up, or the first does. `meant` is the ID that the repeat's place calls for."""
    outline = bundle.outline(repeat.span.path)
    if not bundle.style or not outline:
        return
    for item, spelling in ((repeat, Spelling.of(meant or "")), (first, None)):
        if item.naming in (Naming.WRITTEN, Naming.POSITION):
            old = outline.source.slice(item.span)
            new = with_last_number(old, spelling.number[-1]) if spelling else bundle.style.free_id(item)
            title = f"Renumber to {new}" if item is repeat else f"Renumber the first {item.label} to {new}"
            if new != old:
                yield Fix.of(title, *dict.fromkeys([Edit(item.span, new), *_following(item, old, new, bundle)]))


def _following(item: Item, old: str, new: str, bundle: Bundle) -> Iterator[Edit]:
    """Its own lines, such as "Decision-2 covers", its numbered parts, and what cites a part that it alone has."""
    before, after = Spelling.of(item.id), Spelling.of(new)
    number = ".".join(before.parts) if before else old
    renumbered = item.id.removesuffix(number) + ".".join(after.parts) if after else new
    parts = [each for each in bundle.items if each.id.startswith(item.id + ".") and item.extent.overlaps(each.span)]
    new_ids = {each: renumbered + each.id[len(item.id) :] for each in parts}
    yield from (Edit(each.span, new_ids[each]) for each in parts if each.naming is Naming.WRITTEN)
    uses = Counter(each.key for each in bundle.items)
    for each in bundle.citations:
        written = outline.source.slice(each.span) if (outline := bundle.outline(each.span.path)) else ""
        if each.source is item and written == old and each.kind is item.kind and item.naming is Naming.WRITTEN:
            yield Edit(each.span, new)
        elif each.target and each.target in new_ids and uses[each.target.key] == 1 and each.form is not Form.IMPLIED:
            yield Edit(each.span, respell(written, each.target.id, new_ids[each.target]))
