from collections.abc import Iterator

from specloom.model.findings import Basis, Fix, Pass, Related, Report, Severity, Subject
from specloom.model.history import StaleComment, StaleComments
from specloom.model.items import Tag
from specloom.read.ids import respell
from specloom.rules.registry import rule
from specloom.text import Edit, shorten


@rule("stale-comment", Pass.INCONSISTENCY, Severity.MEDIUM)
def stale_comment(comments: StaleComments) -> Iterator[Report]:
    """A comment or a test's name cites a requirement that has been deleted, retired or given another ID.

    Git tells what the ID meant when the line was written. Where other features have the same ID and the file names
    none, it is approximate: the line must have come with this feature's tasks, or have the requirement's words.

    ## Why it matters
    The code may serve nothing any more, or it sends its reader to the wrong requirement.

    ## Fix
    Cite the new ID, or remove the code with the requirement. If it is to stay, choose "Mark as reviewed" or run
    `specloom accept`.
    """
    yield from map(_report, comments.found)


def _report(comment: StaleComment) -> Report:
    span, written, _, is_test, meant, now, holder, is_certain = comment
    cites = f'This {"test" if is_test else "comment"} cites {meant.label} ("{shorten(meant.title, 50)}")'
    moved = now if now and Tag.RETIRED not in now.tags else None
    fate = f"is now {moved.id}" if moved else "is retired" if now else "has been deleted"
    related = [Related(now.span, "What it meant")] if now else []
    related += [Related(holder.span, f"What {holder.id} means now")] if holder and holder is not now else []
    new = respell(written, meant.id, moved.id) if moved else written
    is_writable = new != written and (new.isidentifier() or not written.isidentifier())
    return Report(
        span,
        f"{cites}, which {fate}",
        f"Change it to {moved.id}" if moved else "Cite what replaces it, remove the code, or mark it as reviewed",
        [Fix.of(f"Change to {new}", Edit(span, new))] if is_writable else (),
        related,
        basis=Basis.EXACT if is_certain else Basis.APPROXIMATE,
        subject=Subject(meant.id),
        cause=("stale-comment", span.path, meant.id),
    )
