from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from specloom.model.findings import Basis, Fix, Pass, Related, Report, Severity, Subject
from specloom.model.history import StaleComment, StaleComments
from specloom.read.ids import respell
from specloom.rules.registry import rule
from specloom.text import Edit, listing, shorten


@rule("stale-comment", Pass.INCONSISTENCY, Severity.MEDIUM)
def stale_comment(comments: StaleComments) -> Iterator[Report]:
    """A comment or a test's name cites a requirement that has been deleted, retired or given another ID.

    Git tells what the ID meant when the line was written. Where other features have the same ID and the file names
    none, it is approximate: the line must have come with this feature's tasks, or have the requirement's words.

    ## Why it matters
    The code may serve nothing any more, or it sends its reader to the wrong requirement.

    ## Fix
    Cite the new ID, which `--fix` does in a comment where that is certain, or remove the code with the requirement. If
    it is to stay, choose "Mark as reviewed" or run `specloom accept`.
    """
    by_file = defaultdict(list)
    for each in comments.found:
        by_file[each.span.path].append(each)
    yield from (_report(each, by_file[each.span.path]) for each in comments.found)


def _fixes(comment: StaleComment, in_file: Sequence[StaleComment]) -> Iterator[Fix]:
    """A line that is changed counts as newly written, so all of its IDs move together."""
    on_line = [each for each in in_file if each.span.line == comment.span.line]
    if _following(comment):
        edits = [edit for each in on_line if (edit := _following(each))]
        is_safe = len(edits) == len(on_line) and all(map(_is_plainly_moved, on_line))
        alike = [each for each in in_file if is_safe and _is_plainly_moved(each)]
        if len(on_line) < len(alike) == len(in_file):
            yield Fix.of("Change to the new IDs in this file", *filter(None, map(_following, alike)), safe=True)
        yield Fix.of(f"Change to {listing(each.text for each in edits)}", *edits, safe=is_safe)


def _following(comment: StaleComment) -> Edit | None:
    written = comment.written
    new = respell(written, comment.meant.id, comment.now.id) if comment.now and comment.has_moved else written
    return Edit(comment.span, new) if new != written and (new.isidentifier() or not written.isidentifier()) else None


def _is_plainly_moved(comment: StaleComment) -> bool:
    """Something may call a test by its name."""
    is_same = comment.now is not None and comment.now.title == comment.meant.title
    return comment.has_moved and comment.is_certain and is_same and not comment.is_test


def _report(comment: StaleComment, in_file: Sequence[StaleComment]) -> Report:
    span, _, _, is_test, meant, now, holder, is_certain = comment
    cites = f'This {"test" if is_test else "comment"} cites {meant.label} ("{shorten(meant.title, 50)}")'
    moved = now if comment.has_moved else None
    fate = f"is now {moved.id}" if moved else "is retired" if now else "has been deleted"
    related = [Related(now.span, "What it meant")] if now else []
    related += [Related(holder.span, f"What {holder.id} means now")] if holder and holder is not now else []
    return Report(
        span,
        f"{cites}, which {fate}",
        f"Change it to {moved.id}" if moved else "Cite what replaces it, remove the code, or mark it as reviewed",
        partial(_fixes, comment, in_file),
        related,
        basis=Basis.EXACT if is_certain else Basis.APPROXIMATE,
        subject=Subject(meant.id),
        cause=("stale-comment", span.path, meant.id),
    )
