"""Whether the specs are settled enough to plan from, and whether an approval still stands."""

import re
from collections.abc import Iterator

from specloom.formats.openspec.review.facts import PlanReview, SavedReview
from specloom.model import Bundle, Pass, Related, Report, Role, Severity, State
from specloom.rules.registry import rule
from specloom.text import Span, paths, shorten

_MARKER = re.compile(r"\[NEEDS CLARIFICATION\b[^\]]{0,500}\]?", re.IGNORECASE)
_WAIVER = re.compile(r"\bwaived\W*:\W*\w", re.IGNORECASE)


@rule("too-many-clarifications", Pass.REVIEW, Severity.HIGH)
def too_many_clarifications(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """One spec file has more `[NEEDS CLARIFICATION]` markers than `clarification.max_markers_per_spec`, by default 3.

    ## Why it matters
    With that much open, the tasks rest on guesses.

    ## Fix
    Answer the questions, and remove their markers.
    """
    cap = review.switches.max_markers
    for document in (each for each in bundle.documents if each.role is Role.REQUIREMENTS):
        lines = enumerate(document.outline.prose)
        spans = [
            Span.on_line(document.path, n, *marker.span()) for n, line in lines for marker in _MARKER.finditer(line)
        ]
        if len(spans) > cap:
            name = paths.relative(document.path, bundle.path)
            message = f"{name} has {len(spans)} NEEDS CLARIFICATION markers, and may have {cap}"
            related = [Related(span, "Another marker") for span in spans if span != spans[cap]]
            yield Report(spans[cap], message, f"Answer at least {len(spans) - cap} of them", related=related)


@rule("open-checklist", Pass.REVIEW, Severity.HIGH)
def open_checklist(review: PlanReview) -> Iterator[Report]:
    """An item of `checklists/requirements.md` is neither ticked nor waived with a reason.

    ## Why it matters
    The requirements have not passed their own check, so it is too early to plan from them.

    ## Fix
    Tick it once it holds, or write `[-] waived: <reason>`.
    """
    for span, text, state in review.checklist:
        if state is State.SKIPPED and not _WAIVER.search(text):
            yield Report(span, f'The checklist item "{shorten(text)}" is waived with no reason', "Add waived: <reason>")
        elif state in (State.PENDING, State.IN_PROGRESS):
            yield Report(
                span, f'The checklist item "{shorten(text)}" is open', "Tick it, or write [-] waived: <reason>"
            )


@rule("stale-review", Pass.REVIEW, Severity.MEDIUM)
def stale_review(saved: SavedReview, bundle: Bundle) -> Iterator[Report]:
    """A saved approval cannot be read, or a file has changed since. Ticking boxes is progress, and no change.

    ## Why it matters
    The approval is for a plan that no longer exists.

    ## Fix
    Run `specloom review CHANGE --save` again.
    """
    if saved.problem:
        yield Report(
            saved.span, f"{paths.name(saved.span.path)} {saved.problem}", "Correct it, or remove it and review again"
        )
    for file in saved.files if saved.is_approved else ():
        if file.is_stale:
            message = f"The saved review is stale: {paths.relative(file.path, bundle.path)} {file.freshness}"
            related = [Related(Span.point(file.path), "The file")] if bundle.outline(file.path) else []
            yield Report(file.span, message, f"Run specloom review {bundle.name} --save", related=related)
