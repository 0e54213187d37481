"""What holds for a requirement, in a main spec and in a delta alike."""

import re
from collections.abc import Iterable, Iterator

from specloom.formats.openspec.facts import Name, Operation, Requirement, SpecFile, SpecFiles
from specloom.markdown.writing import delete_lines, insert_before
from specloom.model import Family, Fix, Pass, Related, Report, Severity
from specloom.rules.registry import rule
from specloom.text import Edit, Span, count

_KEYWORD = re.compile(r"\b(?:SHALL|MUST)\b", re.ASCII)
_WEAK_KEYWORD = re.compile(r"\b(?:(shall|must)|should|will)\b", re.IGNORECASE)
_CJK = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_STEPS = "- **WHEN** TODO\n- **THEN** TODO"


def _stated(files: SpecFiles) -> Iterator[tuple[SpecFile, list[Requirement]]]:
    """Each file with the requirements that it has to state in full."""
    if files.main:
        yield files.main, files.main.listed()
    for delta in files.deltas:
        yield delta.file, delta.file.under(Operation.ADDED, Operation.MODIFIED)


def has_scenario(requirement: Requirement) -> bool:
    return not all(scenario.is_empty for scenario in requirement.scenarios)


@rule("empty-requirement", Pass.STRUCTURE, Severity.HIGH)
def empty_requirement(files: SpecFiles) -> Iterator[Report]:
    """A requirement has no statement between its heading and its first scenario.

    ## Why it matters
    OpenSpec reads the statement from there. SHALL or MUST in the heading does not count.

    ## Fix
    Write the statement on the line under the heading.
    """
    for file, requirements in _stated(files):
        for each in requirements:
            if not each.body and each.is_labelled:
                text = f"{each.name.rstrip('.')}." if _KEYWORD.search(each.name) else "The system SHALL TODO."
                fix = Fix.of("Add a statement", file.source.insert_after(each.span.line, text))
                advice = "Say under the heading what the system SHALL do"
                yield Report(each.span, f'"{each.name}" has no statement', advice, [fix])


@rule("missing-keyword", Pass.STRUCTURE, Severity.MEDIUM)
def missing_keyword(files: SpecFiles) -> Iterator[Report]:
    """A requirement's statement has neither SHALL nor MUST.

    ## Why it matters
    It does not read as binding, and `openspec validate --strict` fails, whatever language it is in.

    ## Fix
    Use one of the two, in capitals. A project that writes in another language can turn this rule off.
    """
    for file, requirements in _stated(files):
        lacking = [each for each in requirements if each.body and each.is_labelled and not _KEYWORD.search(each.body)]
        translated = [each for each in lacking if _CJK.search(each.body)]
        for each in lacking:
            if each not in translated:
                message = f'The statement of "{each.name}" has neither SHALL nor MUST'
                yield Report(each.span, message, "Say what the system SHALL do", list(_keyword_fixes(file, each)))
        if translated:
            first, *others = translated
            more = f" and {count(len(others), 'other')}" if others else ""
            message = f'openspec validate --strict wants the English SHALL or MUST in "{first.name}"{more}'
            related = [Related(each.span, f'Also "{each.name}"') for each in others]
            yield Report(first.span, message, "Add the keyword, or turn off missing-keyword", related=related)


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
def requirement_without_scenario(files: SpecFiles) -> Iterator[Report]:
    """A requirement has no `####` scenario with text under it.

    ## Why it matters
    Nothing shows when it is met, and OpenSpec rejects it. In a main spec every heading under Requirements counts.

    ## Fix
    Add a scenario. Move a heading that is no requirement out of the section.
    """
    for file, requirements in _stated(files):
        for each in (each for each in requirements if not has_scenario(each)):
            if each.scenarios:
                yield _empty_scenario(file, each, 0)
            elif each.is_labelled:
                edit = file.source.insert_after(each.item.extent.end_line, f"\n#### Scenario: TODO\n\n{_STEPS}")
                advice = "Add a #### Scenario: heading with WHEN and THEN steps"
                fixes = [*_heading_fixes(file, each), Fix.of("Add a scenario", edit)]
                yield Report(each.span, f'"{each.name}" has no scenario', advice, fixes)
            else:
                message = f'"{each.name}" is under Requirements, so it counts as a requirement, and has no scenario'
                yield Report(each.span, message, "Move it out of the Requirements section, or add a scenario")


def _heading_fixes(file: SpecFile, requirement: Requirement) -> Iterator[Fix]:
    """For scenarios that are written as bold text or at the wrong level."""
    edits = []
    for number in range(requirement.span.line + 1, requirement.item.extent.end_line + 1):
        line = file.source.lines[number]
        title = line.replace("*", "").lstrip("#- ")
        if line.startswith(("**", "- **", "#")) and title.startswith("Scenario"):
            edits.append(Edit(file.source.line_span(number), f"#### {title.strip()}"))
    if edits:
        yield Fix.of("Make the scenarios #### headings", *edits)


def _empty_scenario(file: SpecFile, requirement: Requirement, index: int) -> Report:
    item = requirement.scenarios[index].item
    fix = Fix.of("Add steps", file.source.insert_after(item.span.line, "\n" + _STEPS))
    return Report(item.span, f'Scenario "{item.id}" of "{requirement.name}" is empty', "Add its steps", [fix])


@rule("empty-scenario", Pass.STRUCTURE, Severity.LOW)
def empty_scenario(files: SpecFiles) -> Iterator[Report]:
    """A scenario has nothing under its heading, in a requirement that has other scenarios.

    ## Why it matters
    OpenSpec drops it without a word, so the case that it names is not specified.

    ## Fix
    Add its steps, or remove the heading.
    """
    for file, requirements in _stated(files):
        for each in requirements:
            for index, scenario in enumerate(each.scenarios):
                if scenario.is_empty and (index or has_scenario(each)):
                    yield _empty_scenario(file, each, index)


@rule("misplaced-requirement", Pass.STRUCTURE, Severity.HIGH)
def misplaced_requirement(files: SpecFiles) -> Iterator[Report]:
    """A requirement stands outside `## Requirements` (HIGH), or in a delta outside every delta section (MEDIUM).

    ## Why it matters
    OpenSpec ignores it: it is not validated, listed or merged.

    ## Fix
    Move it into the section.
    """
    if (main := files.main) and (listing := main.listing):
        for each in main.requirements:
            if each.section is not listing and not each.operation:
                fix = Fix.of("Move it there", *move_after(main, each, listing.extent.end_line))
                message = f'"{each.name}" is outside the Requirements section, so it is ignored'
                yield Report(each.span, message, "Move it under ## Requirements", [fix])
    for delta in files.deltas:
        for each in delta.file.requirements if delta.file.delta_sections else ():
            if each.is_labelled and not each.operation:
                title = f"## {Operation.MODIFIED if delta.original(each.name) else Operation.ADDED} Requirements"
                fix = Fix.of(f"Put {title} above it", insert_before(each.span, title))
                message = f'"{each.name}" is outside every delta section, so it is never merged'
                yield Report(each.span, message, f"Move it under {title}", [fix], severity=Severity.MEDIUM)


@rule("duplicate-requirement", Pass.STRUCTURE, Severity.HIGH, family=Family.DEFINED_TWICE)
def duplicate_requirement(files: SpecFiles) -> Iterator[Report]:
    """A name is used twice in a main spec, or twice for one operation in a delta.

    ## Why it matters
    Requirements are merged by name, so one of the two would be lost.

    ## Fix
    Rename one, or join them. An exact copy can be removed.
    """
    if main := files.main:
        yield from _repeated_blocks(main, [each for each in main.listed() if each.is_labelled], "defined")
    for delta in files.deltas:
        yield from repeats_in_delta(delta.file)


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


def _repeated_blocks(file: SpecFile, requirements: list[Requirement], verb: str) -> Iterator[Report]:
    by_name = {Name(each.name, each.span): each for each in requirements}
    for first, again in _repeats(by_name):
        is_copy = file.block(by_name[first]) == file.block(by_name[again])
        removal = Fix.of("Remove the copy", delete_lines(file.source, by_name[again].item.extent), safe=True)
        related = [Related(first.span, "The first")]
        advice = "Remove the copy" if is_copy else "Rename one, or join the two"
        yield Report(again.span, f'"{again.name}" is {verb} twice', advice, [removal] if is_copy else [], related)


def move_after(file: SpecFile, requirement: Requirement, line: int) -> tuple[Edit, Edit]:
    text = "\n".join(file.block(requirement))
    return delete_lines(file.source, requirement.item.extent), file.source.insert_after(line, "\n" + text)
