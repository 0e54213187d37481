"""What holds for a requirement, in a main spec and in a delta alike."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from specloom.formats.openspec.facts import Delta, Name, Operation, Requirement, SpecFile, SpecFiles
from specloom.formats.openspec.rules.habits import Fault, fading, habit
from specloom.formats.openspec.rules.mending import delta_section_fixes, heading_fixes, main_section_fixes
from specloom.markdown.writing import delete_lines
from specloom.model import Bundle, Family, Fix, Kind, Pass, Related, Report, Severity, Stage
from specloom.rules.registry import rule
from specloom.text import Edit, Span, count, regex

_KEYWORD = regex(r"\b(?:SHALL|MUST)\b", re.ASCII)
_WEAK_KEYWORD = regex(r"\b(?:(shall|must)|should|will)\b", re.IGNORECASE)
_CJK = regex("[\u3040-\u9fff\uac00-\ud7af]")
_STEPS = "- **WHEN** TODO\n- **THEN** TODO"


def _stated(files: SpecFiles) -> Iterator[tuple[SpecFile, list[Requirement]]]:
    """Each file with the requirements that it has to state in full."""
    if files.main:
        yield files.main, files.main.in_force()
    for delta in files.deltas:
        yield delta.file, delta.file.under(Operation.ADDED, Operation.MODIFIED)


@rule("empty-requirement", Pass.STRUCTURE, Severity.HIGH)
def empty_requirement(files: SpecFiles, bundle: Bundle) -> Iterator[Report]:
    """A requirement has no statement between its heading and its first scenario.

    ## Why it matters
    OpenSpec reads the statement from there. SHALL or MUST in the heading does not count.

    ## Fix
    Write the statement on the line under the heading.
    """
    for file, requirements in _stated(files):
        empty = (_no_statement(file, each) for each in requirements if not each.body and each.is_labelled)
        yield from fading(habit(("statement", file.path), empty, "Add a statement to each"), bundle)


def _no_statement(file: SpecFile, requirement: Requirement) -> Report:
    name = requirement.name
    text = f"{name.rstrip('.')}." if _KEYWORD.search(name) else "The system SHALL TODO."
    fix = Fix.of("Add a statement", file.source.insert_after(requirement.span.line, text))
    return Report(
        requirement.span, f'"{name}" has no statement', "Say under the heading what the system SHALL do", [fix]
    )


@rule("missing-keyword", Pass.STRUCTURE, Severity.MEDIUM)
def missing_keyword(files: SpecFiles, bundle: Bundle) -> Iterator[Report]:
    """A requirement's statement has neither SHALL nor MUST.

    ## Why it matters
    It does not read as binding, and `openspec validate --strict` fails, whatever language it is in.

    ## Fix
    Use one of the two, in capitals. A project that writes in another language can turn this rule off.
    """
    for file, requirements in _stated(files):
        lacking = [each for each in requirements if each.body and each.is_labelled and not _KEYWORD.search(each.body)]
        foreign = [each for each in lacking if _CJK.search(each.body)]
        reports = (_no_keyword(file, each) for each in lacking if not _CJK.search(each.body))
        cause = ("keyword", file.path)
        yield from fading(habit(cause, reports, "Write SHALL or MUST in each"), bundle)
        yield from [replace(_no_english_keyword(*foreign), cause=cause, fades=not files.main)] if foreign else []


def _no_english_keyword(first: Requirement, *others: Requirement) -> Report:
    """One fault, as the file's language is one choice. Saved baselines hold one entry for it too."""
    more = f" and {count(len(others), 'other')}" if others else ""
    message = f'openspec validate --strict wants the English SHALL or MUST in "{first.name}"{more}'
    related = [Related(each.span, f'Also "{each.name}"') for each in others]
    return Report(first.span, message, "Add the keyword, or turn off missing-keyword", related=related)


def _no_keyword(file: SpecFile, requirement: Requirement) -> Report:
    message = f'The statement of "{requirement.name}" has neither SHALL nor MUST'
    return Report(requirement.span, message, "Say what the system SHALL do", list(_keyword_fixes(file, requirement)))


def _keyword_fixes(file: SpecFile, requirement: Requirement) -> Iterator[Fix]:
    body = requirement.body.split("\n")
    end = requirement.scenarios[0].item.span.line if requirement.scenarios else requirement.item.extent.end_line + 1
    for number in range(requirement.span.line + 1, end):
        line = file.source.lines[number]
        if line.strip() in body and (word := _WEAK_KEYWORD.search(line)):
            keyword = (word[1] or "shall").upper()
            yield Fix.of(f"Change {word[0]} to {keyword}", Edit(Span.on_line(file.path, number, *word.span()), keyword))
            return


@rule("requirement-without-scenario", Pass.STRUCTURE, Severity.HIGH, family=Family.NO_SCENARIO)
def requirement_without_scenario(files: SpecFiles, bundle: Bundle) -> Iterator[Report]:
    """A requirement has no `####` scenario with text under it.

    ## Why it matters
    Nothing shows when it is met, and OpenSpec rejects it. In a main spec every heading under Requirements counts.

    ## Fix
    Add a scenario. Move a heading that is no requirement out of the section.
    """
    restated = {
        each for delta in files.deltas for each in delta.file.under(Operation.MODIFIED) if delta.original(each.name)
    }
    for file, requirements in _stated(files):
        lacking = [each for each in requirements if not each.has_scenario]
        misread = with_miswritten_scenarios(file, lacking)
        advice, fixes = (
            "Write each as ### Requirement: and each scenario as #### Scenario:",
            partial(heading_fixes, file),
        )
        reports = (
            replace(_no_scenario(file, each), suggestion=advice, fixes=fixes) for each in lacking if each in misread
        )
        yield from fading(habit(Fault.HEADINGS.of(file), reports), bundle)
        causes = defaultdict(list)
        for each in (each for each in lacking if each not in misread):
            is_copyable = not each.scenarios and each in restated
            cause = Fault.BARE_MODIFIED.of(file) if is_copyable else ("scenario", file.path, each.is_labelled)
            causes[cause].append(_no_scenario(file, each))
        for cause, alike in causes.items():
            yield from fading(habit(cause, alike, "Add a scenario to each"), bundle)


def with_miswritten_scenarios(file: SpecFile, requirements: list[Requirement]) -> set[Requirement]:
    """Those that hold a scenario in the wrong form, are followed by one, or are one themselves."""
    lines = [each.span.line for each in file.miswritten if each.kind is Kind.SCENARIO]
    starts = [*(each.span.line for each in file.requirements if each.is_labelled), len(file.source.lines)]

    def has_one(line: int) -> bool:
        end = starts[bisect_left(starts, line + 1)]
        return bisect_left(lines, line) < bisect_left(lines, end)

    # Under requirements in bold, OpenSpec takes each scenario's heading for a requirement.
    is_bold = any(each.kind is Kind.REQUIREMENT for each in file.miswritten)
    return {each for each in requirements if has_one(each.span.line) or (is_bold and not each.is_labelled)}


def _no_scenario(file: SpecFile, requirement: Requirement) -> Report:
    name, span = requirement.name, requirement.span
    if requirement.scenarios:
        return _empty_scenario(file, requirement, 0)
    if not requirement.is_labelled:
        message = f'"{name}" is under Requirements, so it counts as a requirement, and has no scenario'
        return Report(span, message, "Move it out of the Requirements section, or add a scenario")
    edit = file.source.insert_after(requirement.item.extent.end_line, f"\n#### Scenario: TODO\n\n{_STEPS}")
    advice = "Add a #### Scenario: heading with WHEN and THEN steps"
    return Report(span, f'"{name}" has no scenario', advice, [Fix.of("Add a scenario", edit)])


def _empty_scenario(file: SpecFile, requirement: Requirement, index: int) -> Report:
    item = requirement.scenarios[index].item
    fix = Fix.of("Add steps", file.source.insert_after(item.span.line, "\n" + _STEPS))
    return Report(item.span, f'Scenario "{item.id}" of "{requirement.name}" is empty', "Add its steps", [fix])


@rule("empty-scenario", Pass.STRUCTURE, Severity.LOW)
def empty_scenario(files: SpecFiles, bundle: Bundle) -> Iterator[Report]:
    """A scenario has nothing under its heading, in a requirement that has other scenarios.

    ## Why it matters
    OpenSpec drops it without a word, so the case that it names is not specified.

    ## Fix
    Add its steps, or remove the heading.
    """
    for file, requirements in _stated(files) if files.main or bundle.stage is not Stage.DONE else ():
        reports = (
            _empty_scenario(file, each, index)
            for each in requirements
            for index, scenario in enumerate(each.scenarios)
            if scenario.is_empty and each.has_scenario
        )
        yield from habit(("steps", file.path), reports, "Add steps to each")


@rule("misplaced-requirement", Pass.STRUCTURE, Severity.HIGH)
def misplaced_requirement(files: SpecFiles, bundle: Bundle) -> Iterator[Report]:
    """A requirement stands outside `## Requirements` (HIGH), or in a delta outside every delta section (MEDIUM).

    ## Why it matters
    OpenSpec ignores it: it is not validated, listed or merged.

    ## Fix
    Move it into the section, or remove the heading that cuts it off.
    """
    if files.main:
        yield from _outside_the_listing(files.main)
    for delta in files.deltas:
        yield from fading(habit(Fault.SECTIONS.of(delta.file), _outside_the_delta(delta)), bundle)


def _outside_the_listing(file: SpecFile) -> Iterator[Report]:
    if not (listing := file.listing):
        return
    outside = [each for each in file.requirements if each.section is not listing and not each.operation]
    fixes, cause, emptiness = (
        partial(main_section_fixes, file),
        Fault.SECTIONS.of(file),
        [Fault.NOTHING_LISTED.of(file)],
    )
    for section, run in groupby(outside, lambda each: each.section):
        places = [(each.span, f'"{each.name}" is outside the Requirements section, so it is ignored') for each in run]
        advice = "Move it under ## Requirements"
        is_first_fault = places[0][0] == outside[0].span and not file.delta_sections
        if is_first_fault and section and section.span > listing.span and len(places) > 1:
            message = f'"{section.title}" cuts off {len(places)} requirements, so they are ignored'
            places.insert(0, (section.span, message))
            advice = "Remove the heading, or move the requirements above it"
        yield from (Report(*place, advice, fixes, cause=cause, explains=emptiness) for place in places)


def _outside_the_delta(delta: Delta) -> Iterator[Report]:
    outside = [each for each in delta.file.requirements if each.is_labelled and not each.operation]
    fixes = partial(delta_section_fixes, delta, outside)
    for each in outside if delta.file.delta_sections else ():
        title = f"## {Operation.MODIFIED if delta.original(each.name) else Operation.ADDED} Requirements"
        message = f'"{each.name}" is outside every delta section, so it is never merged'
        yield Report(each.span, message, f"Move it under {title}", fixes, severity=Severity.MEDIUM)


@rule("duplicate-requirement", Pass.STRUCTURE, Severity.HIGH, family=Family.DEFINED_TWICE)
def duplicate_requirement(files: SpecFiles, bundle: Bundle) -> Iterator[Report]:
    """A name is used twice in a main spec, or twice for one operation in a delta.

    ## Why it matters
    Requirements are merged by name, so one of the two would be lost.

    ## Fix
    Rename one, or join them. An exact copy can be removed.
    """
    if main := files.main:
        repeats = _repeated_blocks(main, [each for each in main.listed() if each.is_labelled], "defined")
        yield from _by_kind_of_repeat(main, list(repeats))
    for delta in files.deltas:
        yield from fading(_by_kind_of_repeat(delta.file, list(repeats_in_delta(delta.file))), bundle)


def _by_kind_of_repeat(file: SpecFile, repeats: list[Report]) -> Iterator[Report]:
    yield from habit(("copy", file.path), (each for each in repeats if each.fixes), "Remove the copies")
    yield from habit(("namesake", file.path), (each for each in repeats if not each.fixes))


def repeats_in_delta(file: SpecFile) -> Iterator[Report]:
    for operation in (Operation.ADDED, Operation.MODIFIED, Operation.REMOVED):
        yield from _repeated_blocks(file, file.under(operation), operation)
    for side, names in (("FROM", [each.old for each in file.renames]), ("TO", [each.new for each in file.renames])):
        for first, again in _repeats(names):
            message = f'"{again.name}" is the {side} of two renames'
            yield Report(again.span, message, "Keep one of the renames", related=[Related(first.span, "The first")])


def _repeats(names: Iterable[Name]) -> Iterator[tuple[Name, Name]]:
    seen: dict[str, Name] = {}
    for each in names:
        if (first := seen.setdefault(each.name, each)) is not each:
            yield first, each


def _is_only_a_heading(file: SpecFile, requirement: Requirement) -> bool:
    """Of one that needs more. Under REMOVED a heading is enough."""
    return requirement.operation is not Operation.REMOVED and not any(file.block(requirement)[1:])


def _repeated_blocks(file: SpecFile, requirements: list[Requirement], verb: str) -> Iterator[Report]:
    by_name = {Name(each.name, each.span): each for each in requirements}
    for first, again in _repeats(by_name):
        if bare := next((each for each in (by_name[first], by_name[again]) if _is_only_a_heading(file, each)), None):
            fix = Fix.of("Remove the empty one", delete_lines(file.source, bare.item.extent))
            message, related = f'"{again.name}" is {verb} twice', [Related(first.span, "The first")]
            yield Report(again.span, message, fix.title, [fix], related, explains=[bare.span])
            continue
        is_copy = file.block(by_name[first]) == file.block(by_name[again])
        removal = Fix.of("Remove the copy", delete_lines(file.source, by_name[again].item.extent), safe=True)
        related = [Related(first.span, "The first")]
        advice = "Remove the copy" if is_copy else "Rename one, or join the two"
        yield Report(again.span, f'"{again.name}" is {verb} twice', advice, [removal] if is_copy else [], related)
