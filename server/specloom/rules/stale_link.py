from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Fix, Pass, Related, Report, Severity, Unchecked
from specloom.model.history import History, Shift
from specloom.model.items import Citation, Item, Link, LinkBasis, State
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span, listing, shorten


@rule("stale-link", Pass.INCONSISTENCY, Severity.LOW)
def stale_link(history: History, bundle: Bundle) -> Results:
    """A requirement or decision has changed since git HEAD, or `--since REF`, and an item linked to it has not.

    It is MEDIUM for a finished task, and approximate where the link is inferred. Reflowing, renumbering and ticking a
    box are not changes. A citation that now means another item, because its list has shifted, is reported too.

    ## Why it matters
    The item was written, and perhaps built, for wording that no longer stands.

    ## Fix
    Hover over the item to see the change, and bring the item up to date. If it still holds, the finding goes with the
    next commit. A shifted citation has a fix that follows the item to its new ID.
    """
    if history.unavailable:
        yield Unchecked(history.unavailable)
    by_source = defaultdict(list)
    for link in history.stale:
        by_source[link.source].append(link)
    for source, links in by_source.items():
        yield _stale(bundle, source, links, history.since)
    for shift in history.shifts:
        yield _shifted(bundle, shift, history.since)


def _stale(bundle: Bundle, source: Item, links: list[Link], since: str) -> Report:
    cited = [link.target for link in links if link.basis is LinkBasis.CITED]
    targets = cited or [link.target for link in links]
    named = (each for each in bundle.citations if each.source is source and each.target)
    span = next((each.span for each in named if each.target in (targets[0], targets[0].parent)), source.span)
    is_done = source.state is State.DONE
    return Report(
        span,
        f"{listing(each.label for each in targets)} {'has' if len(targets) == 1 else 'have'} changed since {since}, "
        f"and {source.label}{', which is done,' if is_done else ''} has not",
        "Check the finished work against the new wording" if is_done else "Bring it in line with the new wording",
        related=[Related(each.span, f"{each.label} as it reads now") for each in targets],
        severity=Severity.MEDIUM if is_done else Severity.LOW,
        basis=Basis.EXACT if cited else Basis.APPROXIMATE,
    )


def _shifted(bundle: Bundle, shift: Shift, since: str) -> Report:
    citation, now = shift.citation, shift.now
    assert citation.target
    fate = f"which is now {now.id}" if now else "which has been removed"
    related = [Related(citation.target.span, f"What {citation.id} means now")]
    return Report(
        citation.span,
        f'{citation.id} now means another item: in {since} it was "{shorten(shift.meant.title, 50)}", {fate}',
        f"Change it to {now.id}" if now else "Cite what replaces it, or remove the citation",
        partial(_repair, bundle, shift) if now else (),
        [*related, *([Related(now.span, "What it meant")] if now else [])],
        Severity.MEDIUM,
    )


def _repair(bundle: Bundle, shift: Shift) -> Iterator[Fix]:
    moves = dict(shift.moves)
    places = dict.fromkeys(each.run or each.span for each in moves)
    edits = [_rewritten(bundle, place, moves) for place in places]
    changes = listing(dict.fromkeys(f"{each.id} to {item.id}" for each, item in moves.items()))
    yield Fix.of(f"Change {shorten(changes, 80)}", *edits)


def _rewritten(bundle: Bundle, place: Span, moves: dict[Citation, Item]) -> Edit:
    """A range becomes a list, as its members may no longer be neighbours."""
    members = [each for each in bundle.citations if (each.run or each.span) == place]
    outline = bundle.outline(place.path)
    written = outline.source.slice(place) if outline else ""
    prefix = written.partition(members[0].id)[0] if members[0].id in written else ""
    return Edit(place, prefix + ", ".join(moves[each].id if each in moves else each.id for each in members))
