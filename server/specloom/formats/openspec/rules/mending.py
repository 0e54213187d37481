"""Fixes that several rules share. One for a whole file's headings is offered only if it reads well afterwards."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from specloom.formats.openspec.facts import Delta, Metadata, Operation, Part, Requirement, SpecFile
from specloom.formats.openspec.spec_file import spec_of_source
from specloom.markdown.writing import delete_lines, insert_before
from specloom.model import Fix, Kind
from specloom.text import Edit, Span, regex

PURPOSE_STUB = "TODO: say what this capability is for."
_LISTING = "## Requirements"
_NOT_IN_FORCE = regex(r"\b(?:remov|delet|deprecat|retir|obsolete|supersed|future|defer|out.of.scope)", re.IGNORECASE)


def add_purpose(file: SpecFile) -> Edit:
    text = f"## Purpose\n\n{PURPOSE_STUB}"
    if file.title:
        return file.source.insert_after(file.title.line, "\n" + text)
    return insert_before(file.source.line_span(0), text)


def flag_fixes(metadata: Metadata, key: str) -> Iterator[Fix]:
    text, source = f"{key}: true", metadata.source
    if source is None:
        edit = Edit(Span.point(metadata.path), f"schema: {metadata.schema}\n{text}\n")
        yield Fix(f"Set {text}", (edit,), creates=(metadata.path,))
    elif not metadata.problem and not source.text.lstrip().startswith("{"):
        line = next((number for number, each in enumerate(source.lines) if each.startswith(f"{key}:")), None)
        last = max(number for number, each in enumerate(source.lines) if each.strip())
        edit = source.insert_after(last, text) if line is None else Edit(source.line_span(line), text)
        yield Fix.of(f"Set {text}", edit)


def heading_edits(file: SpecFile) -> list[Edit]:
    return [Edit(each.span, each.heading) for each in file.miswritten]


def heading_fixes(file: SpecFile) -> Iterator[Fix]:
    """Rewrites each requirement and scenario that is in bold or at the wrong level."""
    if (edits := heading_edits(file)) and _is_no_worse(file, edits):
        has_requirements = any(each.kind is Kind.REQUIREMENT for each in file.miswritten)
        title = "Make the requirements ### headings" if has_requirements else "Make the scenarios #### headings"
        yield Fix.of(title, *edits)


def main_section_fixes(file: SpecFile) -> Iterator[Fix]:
    """Brings all that is in force under one `## Requirements`."""
    title = "Put all requirements under ## Requirements"
    edits = [] if file.purpose or file.listing else [add_purpose(file)]
    if first := next((each for each in file.miswritten if each.kind is Kind.REQUIREMENT), None):
        edits += [*([] if file.listing else [insert_before(first.span, _LISTING)]), *heading_edits(file)]
    elif gathered := _gathered(file):
        edits += gathered
        title += ", and delete the REMOVED ones" if file.under(Operation.REMOVED) else ""
    else:
        return
    after = spec_of_source(file.source.edited(edits))
    is_whole = after.listed() and not after.delta_sections and len(after.listed()) == len(after.requirements)
    if is_whole and _faults(after) <= _faults(file):
        yield Fix.of(title, *edits)


def _gathered(file: SpecFile) -> list[Edit]:
    source, removed, live = file.source, file.under(Operation.REMOVED), file.in_force()
    if not live or file.renames or file.unpaired or any(map(_is_set_aside, live)):
        return []
    edits, home = [], file.listing or live[0].section
    if not file.listing:
        is_own = home and home is not file.purpose
        edits.append(Edit(home.span, _LISTING) if home and is_own else insert_before(live[0].span, _LISTING))
    staying = [each for each in live if each.section is home]
    moving = [each for each in live if each.section is not home]
    kept = {_block_text(file, each) for each in staying}  # An exact copy is only deleted.
    if blocks := [text for text in dict.fromkeys(_block_text(file, each) for each in moving) if text not in kept]:
        end = home.extent.end_line if home else staying[-1].item.extent.end_line
        edits.append(source.insert_after(end, "\n" + "\n\n".join(blocks)))
    leaving = [*moving, *removed]
    gone = {line for each in leaving for line in range(each.span.line, each.item.extent.end_line + 1)}
    sections = dict.fromkeys([*file.delta_sections, *(each.section for each in moving if each.section)])
    emptied = [each.span for each in sections if each is not home and (each.operation or _is_bare(file, each, gone))]
    return [*edits, *(delete_lines(source, span) for span in (*emptied, *(each.item.extent for each in leaving)))]


def _block_text(file: SpecFile, requirement: Requirement) -> str:
    return "\n".join(file.block(requirement))


def _is_set_aside(requirement: Requirement) -> bool:
    return bool(requirement.section and _NOT_IN_FORCE.search(requirement.section.title))


def _is_bare(file: SpecFile, section: Part, gone: set[int]) -> bool:
    lines = range(section.span.line + 1, section.extent.end_line + 1)
    return section is not file.purpose and all(line in gone or not file.source.lines[line].strip() for line in lines)


def delta_section_fixes(delta: Delta, requirements: Sequence[Requirement]) -> Iterator[Fix]:
    """Heads each run of requirements with ADDED or MODIFIED, by whether the main spec has them."""
    if any(map(_is_set_aside, requirements)):
        return
    edits, headed = [], [None, delta.file.purpose]
    for (section, exists), run in groupby(requirements, lambda each: (each.section, bool(delta.original(each.name)))):
        title = f"## {Operation.MODIFIED if exists else Operation.ADDED} Requirements"
        is_unheaded = section and section not in headed
        edits.append(Edit(section.span, title) if section and is_unheaded else insert_before(next(run).span, title))
        headed.append(section)
    if edits:
        yield Fix.of("Put the requirements under delta headings", *edits)


def as_added(file: SpecFile, requirements: Sequence[Requirement]) -> Iterator[Fix]:
    """Turns MODIFIED requirements into ADDED ones."""
    title, chosen = f"## {Operation.ADDED} Requirements", set(requirements)
    mixed = {each.section for each in file.under(Operation.MODIFIED) if each not in chosen}
    whole = dict.fromkeys(each.section for each in requirements if each.section and each.section not in mixed)
    edits = [Edit(section.span, title) for section in whole]
    moving = [each for each in requirements if each.section in mixed]
    if moving and (section := moving[0].section):
        edits.append(insert_before(section.span, "\n\n".join([title, *(_block_text(file, each) for each in moving)])))
        edits += [delete_lines(file.source, each.item.extent) for each in moving]
    yield Fix.of("Move under ADDED", *edits)


def _is_no_worse(file: SpecFile, edits: Sequence[Edit]) -> bool:
    return _faults(spec_of_source(file.source.edited(edits))) <= _faults(file)


def _faults(file: SpecFile) -> set[tuple[str, str]]:
    """What would be an error of its own, each with the name of its requirement."""
    faults, seen = set(), set()
    for each in file.in_force():
        place = each.name, each.section
        flags = {"twice": place in seen, "scenario": not each.has_scenario, "text": each.is_labelled and not each.body}
        faults |= {(each.name, fault) for fault, holds in flags.items() if holds}
        seen.add(place)
    return faults
