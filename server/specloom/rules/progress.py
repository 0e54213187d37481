"""Statuses that disagree."""

from collections.abc import Iterator

from specloom.model import Pass, Related, Report, Severity, Subject
from specloom.model.progress import Progress
from specloom.rules.registry import rule
from specloom.text import abridged, count, paths


@rule("status-mismatch", Pass.INCONSISTENCY, Severity.MEDIUM)
def status_mismatch(progress: Progress) -> Iterator[Report]:
    """Two places give one thing different statuses.

    They are a BMAD story and the tracker, a GSD requirement's box and its row, or a decision record and the index.
    Words that mean the same, such as "Done" and "Complete", agree, and a word that is not known is not compared.

    ## Why it matters
    People and agents choose the next piece of work from one of them, and so redo or skip something.

    ## Fix
    Change the one that is out of date.
    """
    for name, here, there, fixes, cause, fades in progress.mismatches:
        is_near = there.span.path == here.span.path
        where = f"on line {there.span.line + 1}" if is_near else f"in {paths.name(there.span.path)}"
        yield Report(
            here.span,
            f"{name} is {here.words} here, and {there.words} {where}",
            "Change the one that is out of date",
            fixes,
            [Related(there.span, f"{name} is {there.words}")],
            subject=Subject(name),
            cause=cause,
            fades=fades,
        )


@rule("finished-too-early", Pass.INCONSISTENCY, Severity.MEDIUM)
def finished_too_early(progress: Progress) -> Iterator[Report]:
    """A phase, an epic or a story is marked as done, and some of its parts are open.

    Those are a GSD phase's requirements, a BMAD epic's stories, or, as a LOW hint, a story's tasks. A requirement that
    a later, open phase also has does not count. It is LOW too where several phases are done and no box was ever ticked.

    ## Why it matters
    Either work was dropped without a word, or the list that says what is left cannot be trusted.

    ## Fix
    Tick the parts that are done. Move the others, or open the whole again.
    """
    for each in progress.unfinished:
        names = abridged(part.message for part in each.parts)
        yield Report(
            each.span,
            f"{each.name} is done, and has {count(len(each.parts), f'open {each.noun}')}: {names}",
            f"Tick what is done. Move the rest, or open {each.name} again",
            each.fixes,
            [Related(span, f"{name} is open") for span, name in each.parts],
            each.severity,
            subject=Subject(each.name),
            explains=each.explains,
            fades=True,
        )
