"""The sections of a main spec."""

from collections.abc import Iterator
from functools import partial

from specloom.formats.openspec.facts import MainSpec, Operation, Part, SpecFile
from specloom.formats.openspec.rules.habits import Fault
from specloom.formats.openspec.rules.mending import PURPOSE_STUB, add_purpose, main_section_fixes
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity
from specloom.rules.registry import rule
from specloom.text import Edit, Span, regex

_MIN_PURPOSE = 50
_MAX_BODY = 500
_STUB_OPENING = regex(r"(?:TBD|TODO)(?!\w)|(?i:tbd|todo)(?= *(?:$|\n|[^\w\s]))")
_STUB_START, _STUB_END = "TBD - created by archiving change ", ". Update Purpose after archive."
_MARKER = regex(r"(?i:tbd|todo)[\s:：.,–—-]*+")


def _top(file: SpecFile) -> Span:
    return file.title or file.source.line_span(0)


def _is_stub(purpose: Part) -> bool:
    return bool(_STUB_OPENING.match(purpose.text)) or _STUB_END in purpose.text.partition(_STUB_START)[2]


def _text_span(file: SpecFile, section: Part) -> Span:
    lines = range(section.span.line + 1, section.extent.end_line + 1)
    first = next((line for line in lines if file.source.lines[line].strip()), section.span.line)
    return section.extent._replace(line=first, column=file.source.line_span(first).column)


@rule("missing-purpose", Pass.STRUCTURE, Severity.HIGH)
def missing_purpose(main: MainSpec, bundle: Bundle) -> Iterator[Report]:
    """A main spec has no `## Purpose`, or an empty one.

    ## Why it matters
    OpenSpec refuses to read the spec, and none of its requirements is listed or validated.

    ## Fix
    Add the section, with a sentence or two on what the capability is for.
    """
    file, advice = main.file, "Say under ## Purpose what the capability is for"
    if file.purpose is None:
        message, fix = f"The spec of {bundle.name} has no Purpose section", Fix.of("Add it", add_purpose(file))
        yield Report(_top(file), message, advice, [fix], cause=Fault.NO_PURPOSE.of(file))
    elif not file.purpose.text:
        fix = Fix.of("Add a line to fill in", file.source.insert_after(file.purpose.span.line, "\n" + PURPOSE_STUB))
        yield Report(file.purpose.span, f"The Purpose of {bundle.name} is empty", advice, [fix])


@rule("missing-requirements", Pass.STRUCTURE, Severity.HIGH)
def missing_requirements(main: MainSpec, bundle: Bundle) -> Iterator[Report]:
    """A main spec has no `## Requirements`, or nothing under it.

    ## Why it matters
    OpenSpec sees no requirement in the spec, so no change can modify one.

    ## Fix
    Put the requirements under `## Requirements`. A delta that was copied in needs its heading changed.
    """
    file, fixes = main.file, partial(main_section_fixes, main.file)
    if not file.listing:
        section = file.requirements[0].section if file.requirements else None
        span = section.span if section and section is not file.purpose else _top(file)
        message = f"The spec of {bundle.name} has no Requirements section"
        advice = "Put its requirements under ## Requirements" + ("" if file.purpose else ", after a ## Purpose")
        yield Report(span, message, advice, fixes, explains=[Fault.NO_PURPOSE.of(file)])
    elif not file.listed():
        message = f"The Requirements section of {bundle.name} has no requirement"
        advice = "Add a ### Requirement: heading under it"
        yield Report(file.listing.span, message, advice, fixes, cause=Fault.NOTHING_LISTED.of(file))


@rule("delta-in-main-spec", Pass.STRUCTURE, Severity.HIGH)
def delta_in_main_spec(main: MainSpec, bundle: Bundle) -> Iterator[Report]:
    """A main spec has a heading such as `## ADDED Requirements`, which belongs in a change.

    ## Why it matters
    The heading ends the Requirements section. OpenSpec ignores all that follows, and archives no change to this spec.

    ## Fix
    Remove the heading, so that what is under it joins the other requirements. Delete what stands under REMOVED.
    """
    file = main.file
    for section in file.delta_sections if file.listing else ():
        hidden = [
            Related(each.span, f'"{each.name}" is cut off') for each in file.requirements if each.section is section
        ]
        message = f'"{section.title}" is a delta heading, and cuts off the main spec of {bundle.name}'
        advice = "Remove the heading" + (" and what is under it" if section.operation is Operation.REMOVED else "")
        fixes, emptiness = partial(main_section_fixes, file), [Fault.NOTHING_LISTED.of(file)]
        yield Report(section.span, message, advice, fixes, hidden, cause=Fault.SECTIONS.of(file), explains=emptiness)


@rule("placeholder-purpose", Pass.STRUCTURE, Severity.MEDIUM, supersedes=("placeholder",))
def placeholder_purpose(main: MainSpec, bundle: Bundle) -> Iterator[Report]:
    """A main spec's Purpose starts with `TBD` or `TODO`, or holds the stub that archiving wrote.

    ## Why it matters
    A reader cannot tell what belongs in this capability, and `openspec validate --strict` fails.

    ## Fix
    Write the Purpose in the main spec. One in a delta is used only when the capability is new.
    """
    file = main.file
    if not (file.purpose and _is_stub(file.purpose)):
        return
    span = _text_span(file, file.purpose)
    text = file.source.slice(span)
    marker = _leftover(text)
    if marker and len(rest := text.replace(marker, "", 1).strip()) >= _MIN_PURPOSE:
        message = f"The Purpose of {bundle.name} still has a placeholder's marker beside its text"
        fix = Fix.of("Remove the marker", Edit(span, rest))
        yield Report(span, message, "Remove the marker, on which openspec validate --strict fails", [fix], fades=True)
    else:
        message = f"The Purpose of {bundle.name} is still a placeholder"
        yield Report(span, message, "Say what the capability is for", fades=True)


def _leftover(text: str) -> str:
    """The stub that archiving wrote, or else the opening TBD or TODO."""
    _, start, after = text.partition(_STUB_START)
    change, end, _ = after.partition(_STUB_END)
    if start:
        return start + change + end
    return marker[0] if (marker := _MARKER.match(text)) else ""


@rule("short-purpose", Pass.STRUCTURE, Severity.LOW)
def short_purpose(main: MainSpec, bundle: Bundle) -> Iterator[Report]:
    """A main spec's Purpose is under 50 characters.

    ## Why it matters
    It says little more than the capability's name, and `openspec validate --strict` fails.

    ## Fix
    Say who the capability serves and what it does for them.
    """
    file = main.file
    if file.purpose and 0 < len(file.purpose.text) < _MIN_PURPOSE and not _is_stub(file.purpose):
        message = f"The Purpose of {bundle.name} has {len(file.purpose.text)} characters, and needs {_MIN_PURPOSE}"
        yield Report(_text_span(file, file.purpose), message, "Say who the capability serves and what it does")


@rule("long-requirement", Pass.STRUCTURE, Severity.LOW, default=False)
def long_requirement(main: MainSpec) -> Iterator[Report]:
    """The statement of a main spec's requirement is over 500 characters.

    ## Why it matters
    It probably holds several requirements, and a change to one has to restate them all.

    ## Fix
    Split it, or move the details into scenarios.
    """
    for each in main.file.listed():
        if len(each.body) > _MAX_BODY:
            message = f'The statement of "{each.name}" has {len(each.body)} characters, more than {_MAX_BODY}'
            yield Report(each.span, message, "Split it, or move the details into scenarios")
