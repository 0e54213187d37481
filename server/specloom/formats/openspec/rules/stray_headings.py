"""Headings in a delta that are neither requirements nor scenarios."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from specloom.formats.openspec.facts import Change, Name, SpecFile
from specloom.formats.openspec.rules.habits import Fault, fading, habit, unless_synced
from specloom.formats.openspec.rules.mending import heading_fixes
from specloom.markdown.writing import delete_lines
from specloom.model import Bundle, Fix, Pass, Report, Severity, Stage
from specloom.rules.registry import rule
from specloom.text import Edit

_AS_HEADINGS = "Write a requirement as ### Requirement: and a scenario as #### Scenario:"
_REFUSED = "openspec archive refuses it, as the main spec would get a requirement without a scenario"


@rule("stray-heading", Pass.STRUCTURE, Severity.LOW)
def stray_heading(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A `###` heading under ADDED or MODIFIED does not start with `Requirement:`. It is MEDIUM if archiving fails.

    ## Why it matters
    It is not read as a requirement. Above the first one its text is dropped. Below one it is copied into the main
    spec, where it does count as a requirement, so OpenSpec refuses to archive it unless both have a scenario.

    ## Fix
    Add `Requirement:`, make a scenario a `####` heading, or write a note without a heading.
    """
    for file in (delta.file for delta in change.deltas):
        if not (strays := dict.fromkeys([*file.stray_headings, *file.splitting])):
            continue
        meant, splitting = {each.span.line for each in file.miswritten}, set(file.splitting)
        fixes = partial(heading_fixes, file)
        miswritten = (
            replace(_stray(each, _AS_HEADINGS, each in splitting), fixes=fixes)
            for each in strays
            if each.span.line in meant
        )
        yield from fading(habit(Fault.HEADINGS.of(file), miswritten), bundle)
        asides = [each for each in strays if each.span.line not in meant]
        refused = (_refused_aside(file, each) for each in asides if each in splitting)
        reports = habit(Fault.ASIDES.of(file), refused, "Take out each heading")
        yield from fading(unless_synced(reports, change, bundle, Severity.LOW), bundle)
        if bundle.stage is not Stage.DONE:
            harmless = (_stray(each, _AS_HEADINGS, False) for each in asides if each not in splitting)
            yield from habit(Fault.ASIDES.of(file), harmless)


def _stray(heading: Name, advice: str, stops_archive: bool) -> Report:
    report = Report(heading.span, f'The heading "{heading.name}" is not read as a requirement', advice)
    if not stops_archive:
        return report
    return replace(report, suggestion=f"{advice}. {_REFUSED}", severity=Severity.MEDIUM, details={"refused": True})


def _refused_aside(file: SpecFile, heading: Name) -> Report:
    source, line = file.source, heading.span.line
    below = (source.lines[number] for number in range(line + 1, len(source.lines)))
    following = next(filter(str.strip, below), "#")
    if following.startswith("#") or not heading.name:
        fix = Fix.of("Remove the heading", delete_lines(source, heading.span))
    else:
        fix = Fix.of("Make it bold text", Edit(source.line_span(line), f"**{heading.name.strip('*')}**"))
    return replace(_stray(heading, fix.title, True), fixes=[fix])
