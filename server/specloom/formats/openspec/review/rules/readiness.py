"""Whether the specs and the design are settled enough to plan from, and whether an approval still holds."""

import re
from collections.abc import Iterator

from specloom.formats.openspec.review.facts import Pipeline, PlanReview, SavedReview
from specloom.markdown import Block, Outline, strip_markup
from specloom.matching.index import containment
from specloom.model import Basis, Bundle, Fix, Item, Naming, Pass, Related, Report, Role, Severity, State, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Span, listing, paths, regex, shorten

_MARKER = regex(r"\[NEEDS CLARIFICATION\b[^\]]{0,500}\]?", re.IGNORECASE)
_WAIVER = regex(r"\bwaived\W*:\W*\w", re.IGNORECASE)
_MENTIONED = 0.6
_CHECK = regex(r"constitution", re.IGNORECASE)
_FAILED = regex(
    r"(?:[:|—–(]|\s-)[\s*`]{0,6}(?:❌|(?:FAIL(?:S|ED)?|VIOLAT(?:ED|ES|ION))\b|(?i:fail(?:s|ed)?|violated)[\s*`]*(?:[|.:—–(]|$))"
)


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
            yield Report(file.span, message, f"Review {bundle.name} again, and save the review", related=related)


def _name(principle: Item) -> str:
    return f'{principle.id} "{principle.title}"' if principle.naming is Naming.WRITTEN else f'"{principle.title}"'


def _check_section(design: Outline) -> Block | None:
    return next((each for each in design.headings if each.level > 1 and _CHECK.search(design.title(each))), None)


def _names(line: str, principle: Item) -> bool:
    """By its title, or by its number: `P2`, `Principle 2`, or a `2` that opens a row."""
    if principle.naming is Naming.WRITTEN:
        number = re.escape(principle.id.removeprefix("P"))
        pattern = rf"(?:\bP|(?i:principle) P?){number}\b|^[\s|*#-]*{number}(?: *\||[.:] )"
        # A numbered list counts its own rows, so its numbers name nothing.
        if re.search(pattern, line) and not re.match(rf"\s*{number}\. ", line):
            return True
    return containment(re.sub(r"\(.*\)", "", principle.title), line) >= _MENTIONED


@rule("unaddressed-principle", Pass.REVIEW, Severity.HIGH)
def unaddressed_principle(review: PlanReview, bundle: Bundle) -> Results:
    """The design's Constitution Check does not address a principle of the constitution.

    ## Why it matters
    Nobody has said whether the design keeps to it. It is exact where the section is missing, or goes through other
    principles and leaves this one out; a section in free prose gets a caution.

    ## Fix
    Name the principle there, by its number or title, and say how the design meets it.
    """
    document = bundle.document(Role.DESIGN)
    if review.constitution_problem:
        yield Unchecked(review.constitution_problem)
    elif review.principles and document:
        yield from _unaddressed(review.principles, document.outline)
    elif review.principles and review.pipeline is Pipeline.FULL:
        yield Unchecked(bundle.why_missing(Role.DESIGN) or "")


def _unaddressed(principles: list[Item], design: Outline) -> Iterator[Report]:
    section = _check_section(design)
    lines = design.lines[section.line + 1 : section.extent] if section else design.lines
    absent = [each for each in principles if not any(_names(line, each) for line in lines if line.strip())]
    if absent and not section:
        rows = "\n".join(f"- {strip_markup(_name(each))}: TODO" for each in absent)
        fix = Fix.of("Add a Constitution Check", design.source.append(f"## Constitution Check\n\n{rows}"))
        message = f"The design has no Constitution Check, and does not address {listing(map(_name, absent))}"
        related = [Related(each.span, "The principle") for each in absent]
        yield Report(design.source.line_span(0), message, "Add the section, with a line for each", [fix], related)
    for each in absent if section else ():
        assert section
        last = design.lines_span(section.line, section.extent).end_line
        gap = "" if design.lines[last].lstrip().startswith(("- ", "* ")) else "\n"
        fix = Fix.of("Add a line for it", design.source.insert_after(last, f"{gap}- {_name(each)}: TODO"))
        message = f"The Constitution Check does not address principle {_name(each)}"
        basis = Basis.EXACT if len(absent) < len(principles) or not any(map(str.strip, lines)) else Basis.APPROXIMATE
        advice = "Say there how the design meets it"
        yield Report(design.span(section), message, advice, [fix], [Related(each.span, "The principle")], basis=basis)


@rule("failed-principle", Pass.REVIEW, Severity.CRITICAL)
def failed_principle(review: PlanReview, bundle: Bundle) -> Iterator[Report]:
    """The design's own Constitution Check marks a principle as failed or violated.

    ## Why it matters
    The plan breaks a rule that the project has set itself.

    ## Fix
    Change the design, amend the constitution, or accept it with `specloom review --override`.
    """
    document = bundle.document(Role.DESIGN)
    if not document or not (section := _check_section(document.outline)):
        return
    for number in range(section.line + 1, section.extent):
        line = document.outline.prose[number]
        named = (each for each in review.principles if _names(line, each))
        if _FAILED.search(line) and (principle := next(named, None)):
            message = f"The design fails principle {_name(principle)}, by its own Constitution Check"
            related = [Related(principle.span, "The principle")]
            yield Report(
                document.outline.source.line_span(number), message, "Change the design to meet it", (), related
            )
