"""Faults within one delta file."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from specloom.formats.openspec.facts import Change, Delta, Operation, Requirement, SpecFile, folded
from specloom.formats.openspec.rules.copies import lost_scenarios, successors
from specloom.formats.openspec.rules.habits import Fault, fading, habit, unless_synced
from specloom.formats.openspec.rules.mending import delta_section_fixes, heading_fixes
from specloom.formats.openspec.rules.requirements import repeats_in_delta, with_miswritten_scenarios
from specloom.markdown.writing import delete_lines
from specloom.model import Bundle, Fix, Item, Pass, Related, Report, Severity, Unchecked
from specloom.model.findings import Subject
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span, count, listing, regex

_NAMED_AT_MOST = 3
_OF_A_SPEC = regex(r"\b(?:SHALL|MUST)\b|^#+ (?i:scenario|requirement)", re.ASCII)


def is_invalid(delta: Delta) -> bool:
    """Whether `openspec validate` has an error for the file."""
    file = delta.file
    return (
        bool(file.unpaired or not (file.entries() or file.renames))
        or any(conflicts(file))
        or any(repeats_in_delta(file))
        or not all(each.body and each.has_scenario for each in file.under(Operation.ADDED, Operation.MODIFIED))
        or any(lost_scenarios(delta.original(each.name), each) for each in file.under(Operation.MODIFIED))
    )


@rule("empty-delta", Pass.STRUCTURE, Severity.HIGH)
def empty_delta(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A delta has no ADDED, MODIFIED, REMOVED or RENAMED section, or no entry in any.

    ## Why it matters
    Archiving the change merges nothing from this file. It is LOW in a change that was left behind, if that is finished
    or the file holds only notes.

    ## Fix
    Put each `### Requirement:` under a heading such as `## ADDED Requirements`.
    """
    yield from fading(_empty_deltas(change), bundle)


def _is_free_form(file: SpecFile) -> bool:
    """Notes, which no change of headings would make a delta."""
    return not (file.requirements or any(map(_OF_A_SPEC.search, file.source.lines)))


def _empty_deltas(change: Change) -> Iterator[Report]:
    for delta in change.deltas:
        file = delta.file
        if not file.delta_sections:
            span = file.listing.span if file.listing else file.title or file.source.line_span(0)
            message = f"The delta of {delta.capability} has no ADDED, MODIFIED, REMOVED or RENAMED section"
            ignored = [Related(each.span, f'"{each.name}" is never merged') for each in file.requirements]
            advice = "Put its requirements under ## ADDED Requirements, or another delta heading"
            fixes = partial(delta_section_fixes, delta, file.requirements)
            yield Report(span, message, advice, fixes, ignored, fades=_is_free_form(file))
        elif not (file.entries() or file.renames or file.unpaired):
            message = f"The delta of {delta.capability} has no entry under {file.delta_sections[0].title}"
            advice = "Add a ### Requirement: heading, or remove the file"
            fixes = (
                partial(delta_section_fixes, delta, file.requirements)
                if file.requirements
                else partial(heading_fixes, file)
            )
            explained = [Fault.HEADINGS.of(file), Fault.SECTIONS.of(file), Fault.ASIDES.of(file)]
            yield Report(file.delta_sections[0].span, message, advice, fixes, explains=explained)


@rule("conflicting-delta", Pass.STRUCTURE, Severity.HIGH)
def conflicting_delta(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A delta does two things to one requirement that cannot both be done.

    ## Why it matters
    The merge has no order in which, say, both modifying and removing it make sense.

    ## Fix
    Keep one operation. A requirement that is renamed and modified goes under MODIFIED by its new name.
    """
    for delta in change.deltas:
        yield from fading(habit(("conflict", delta.file.path), conflicts(delta.file), "Resolve each conflict"), bundle)


def conflicts(file: SpecFile) -> Iterator[Report]:
    seen: dict[str, Requirement] = {}
    old_names = {folded(each.old.name): each for each in file.renames}
    new_names = {each.new.name: each for each in file.renames}
    for each in file.entries():
        first, rename = seen.setdefault(each.name, each), old_names.get(folded(each.name))
        if first.operation is not each.operation:
            fix = Fix.of(f"Remove it from {each.operation}", delete_lines(file.source, each.item.extent))
            message = f'"{each.name}" is both {first.operation} and {each.operation}'
            yield Report(each.span, message, "Keep one of the two", [fix], [Related(first.span, f"{first.operation}")])
        elif each.operation is Operation.MODIFIED and rename and rename.old.name == each.name:
            fix = Fix.of(f'Change it to "{rename.new.name}"', Edit(each.span, rename.new.name))
            message = f'MODIFIED uses the old name "{each.name}", which this delta renames'
            yield Report(each.span, message, fix.title, [fix], [Related(rename.old.span, "The rename")])
        elif each.operation is Operation.REMOVED and rename:
            related = [Related(rename.old.span, "The rename")]
            yield Report(each.span, f'"{each.name}" is both RENAMED and REMOVED', "Keep one of the two", (), related)
        elif each.operation is Operation.ADDED and (taken := new_names.get(each.name)):
            message = f'"{each.name}" is ADDED, and is also the new name of "{taken.old.name}"'
            advice = "Move it under MODIFIED, or choose another name"
            yield Report(each.span, message, advice, related=[Related(taken.new.span, "The rename")])


@rule("unpaired-rename", Pass.STRUCTURE, Severity.HIGH)
def unpaired_rename(change: Change, bundle: Bundle) -> Iterator[Report]:
    """A FROM line has no TO line after it, or a TO line has no FROM line before it.

    ## Why it matters
    The rename is lost, or the wrong requirement takes the new name.

    ## Fix
    Write each rename as a FROM line followed by its TO line.
    """
    for delta in change.deltas:
        yield from fading(habit(("rename", delta.file.path), _unpaired(delta.file), "Remove the lines"), bundle)


def _unpaired(file: SpecFile) -> Iterator[Report]:
    for side, (name, span) in file.unpaired:
        other = "TO line after" if side == "FROM" else "FROM line before"
        fix = Fix.of("Remove the line", delete_lines(file.source, span))
        yield Report(span, f'{side} "{name}" has no {other} it', f"Add the {other} it", [fix])


@rule("dropped-scenario", Pass.STRUCTURE, Severity.HIGH)
def dropped_scenario(change: Change, bundle: Bundle) -> Results:
    """A MODIFIED requirement lacks a scenario that the main spec has. It is MEDIUM if each is renamed or rewritten.

    ## Why it matters
    MODIFIED replaces the whole requirement, so the scenario would be lost. OpenSpec refuses to archive that.

    ## Fix
    Copy the scenarios from the main spec, then edit them. One that is rewritten needs the same name in both.
    """
    for delta in change.deltas:
        if delta.base_problem and delta.file.under(Operation.MODIFIED):
            yield Unchecked(delta.base_problem)
        elif delta.base:
            yield from unless_synced(_dropped(delta, delta.base, bundle), change, bundle)


def _dropped(delta: Delta, base: SpecFile, bundle: Bundle) -> Iterator[Report]:
    unread = with_miswritten_scenarios(delta.file, delta.file.under(Operation.MODIFIED))
    wiped, rewritten = [], []
    for each in delta.file.under(Operation.MODIFIED):
        # Its scenarios may all be there, in a form that `requirement-without-scenario` reports.
        if (each.has_scenario or each not in unread) and (lost := lost_scenarios(delta.original(each.name), each)):
            if paired := successors(delta, each):
                rewritten.append(_rewritten(each, paired))
            else:
                fix = Fix.of("Copy from the main spec", copy_scenarios(base, lost, each))
                report = _loss(each, "drops", lost, "Copy what is missing from the main spec", fix)
                wiped.append(replace(report, explains=[] if each.scenarios else [Fault.BARE_MODIFIED.of(delta.file)]))
    cause = Fault.DROPPED.of(delta.file)
    yield from habit(cause, wiped, "Copy all from the main spec")
    yield from fading(habit(cause, rewritten, "Keep the main spec's names"), bundle)


def _rewritten(modified: Requirement, paired: dict[Item, Item]) -> Report:
    fix = Fix.of("Keep the main spec's names", *(Edit(new.span, old.id) for old, new in paired.items()))
    advice = "Archiving needs the old names: keep them, or change them in the main spec. Copy back what still holds"
    return replace(_loss(modified, "renames or rewrites", list(paired), advice, fix), severity=Severity.MEDIUM)


def _loss(modified: Requirement, verb: str, lost: list[Item], advice: str, fix: Fix) -> Report:
    names = [f'"{item.id}"' for item in lost[:_NAMED_AT_MOST]]
    names += [f"{len(lost) - len(names)} more"] if len(lost) > len(names) else []
    message = f'MODIFIED "{modified.name}" {verb} {count(len(lost), "scenario")}: {listing(names)}'
    related = [Related(item.span, f'"{item.id}" in the main spec') for item in lost]
    return Report(modified.span, message, advice, [fix], related, subject=Subject(" ".join(item.id for item in lost)))


def copy_scenarios(base: SpecFile, scenarios: list[Item], modified: Requirement) -> Edit:
    text = "".join(f"\n\n{base.source.slice(item.extent)}" for item in scenarios)
    return Edit(Span.point(modified.span.path, *modified.item.extent.end), text)
