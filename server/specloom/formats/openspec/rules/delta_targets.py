"""A change's deltas against the main specs."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from specloom.formats.openspec.facts import Change, Delta, Name, Operation, Requirement, SpecFile, folded
from specloom.formats.openspec.rules.copies import lost_scenarios, merged_into
from specloom.formats.openspec.rules.deltas import conflicts, copy_scenarios
from specloom.formats.openspec.rules.habits import adds_nothing_new, habit, unless_synced
from specloom.formats.openspec.rules.mending import as_added
from specloom.formats.openspec.rules.requirements import repeats_in_delta
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity, Stage, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit

_PLAIN_TYPO = 0.85  # How alike two names are, for that alone to show that they are one.
_REMARK = re.compile(r"[(（\[][^()（）\[\]]*+[)）\]]$")  # As in "Login (updated)".


@rule("unknown-requirement", Pass.INCONSISTENCY, Severity.HIGH, supersedes=("unmergeable-delta",))
def unknown_requirement(change: Change, bundle: Bundle) -> Results:
    """A delta modifies or renames a requirement that the main spec lacks, and that no other open change adds.

    ## Why it matters
    `openspec validate` passes the change, and archiving it fails once the work is done.

    ## Fix
    Use the main spec's name, which is case-sensitive. A new requirement goes under ADDED. The finding is LOW
    where the change was merged by hand under another name: archive that with `--skip-specs`.
    """
    may_be_merged = bundle.stage is Stage.DONE or adds_nothing_new(change)
    for delta in change.deltas:
        if delta.base_problem and any(_unknown_targets(delta)):
            yield Unchecked(delta.base_problem)
        else:
            yield from unless_synced(_unknowns(delta, may_be_merged), change, bundle)


def _unknowns(delta: Delta, may_be_merged: bool) -> Iterator[Report]:
    file = delta.file
    reports = [_unknown(delta, operation, name, may_be_merged) for operation, name in _unknown_targets(delta)]
    yield from habit(("merged", file.path), (each for each in reports if each.severity is Severity.LOW))
    yield from habit(("misnamed", file.path), (each for each in reports if each.fixes), "Use the main spec's names")
    absent = {each.span: each for each in reports if not (each.severity or each.fixes)}
    new = [each for each in file.under(Operation.MODIFIED) if each.span in absent]
    fixes = partial(as_added, file, new) if len(new) == len(absent) else ()
    yield from habit(("absent", file.path), (replace(each, fixes=fixes) for each in absent.values()))


def _unknown_targets(delta: Delta) -> Iterator[tuple[Operation, Name]]:
    known = {each.name for each in delta.base.requirements} if delta.base else set()
    known |= _awaited(delta)
    for old, new in delta.file.renames:
        if old.name not in known and new.name not in known:
            yield Operation.RENAMED, old
        known |= {old.name, new.name}
    known |= {each.name for each in delta.file.under(Operation.ADDED)}  # That is a conflict, and has its own rule.
    for each in delta.file.under(Operation.MODIFIED):
        if each.name not in known:
            yield Operation.MODIFIED, Name(each.name, each.span)


def _unknown(delta: Delta, operation: Operation, name: Name, may_be_merged: bool) -> Report:
    subject = f'{operation} "{name.name}"'
    otherwise = "Move it under ADDED" if operation is Operation.MODIFIED else "Remove the rename"
    if delta.base is None:
        return Report(name.span, f"{subject} has nothing to change: {delta.capability} has no main spec", otherwise)
    message = f"{subject} is not in the main spec of {delta.capability}"
    if not (near := _meant(name.name, delta.file, delta.base)):
        written = delta.file.named(name.name) if may_be_merged else None
        if written and (holder := merged_into(delta.base, delta.file, written)):
            advice = "Its scenarios are there already. If the change is merged, archive it with --skip-specs"
            related = [Related(holder.span, "This has its scenarios")]
            return Report(name.span, message, advice, related=related, severity=Severity.LOW, fades=True)
        return Report(name.span, message, f"{otherwise}, or use the main spec's name")
    fix = Fix.of(f'Change it to "{near.name}"', Edit(name.span, near.name))
    if (modified := delta.file.named(name.name)) and (lost := lost_scenarios(near, modified)):
        fix = Fix.of(f"{fix.title}, and copy its scenarios", *fix.edits, copy_scenarios(delta.base, lost, modified))
    return Report(name.span, message, fix.title, [fix], [Related(near.span, "The nearest name")])


def _meant(name: str, file: SpecFile, base: SpecFile) -> Requirement | None:
    """The main spec's requirement of nearly this name, or of a like name and with a scenario in common."""
    taken = {each.name for each in file.entries()} | {each.old.name for each in file.renames}
    written = file.named(name)
    free = {each.name: each for each in base.requirements if each.name not in taken}
    scenarios = {each.item.id for each in written.scenarios} if written else set()
    kin = [other for other, each in free.items() if any(one.item.id in scenarios for one in each.scenarios)]
    bare = _REMARK.sub("", name).strip()
    return free.get(bare) or free.get(nearest_name(name, free, _PLAIN_TYPO) or nearest_name(name, kin) or "")


def _awaited(delta: Delta) -> set[str]:
    """The names that other open changes bring in. To build on one of those is no fault."""
    files = [rival.file for rival in delta.rivals]
    added = {each.name for file in files for each in file.under(Operation.ADDED)}
    return added | {each.new.name for file in files for each in file.renames}


@rule("unmergeable-delta", Pass.STRUCTURE, Severity.LOW)
def unmergeable_delta(change: Change, bundle: Bundle) -> Results:
    """Archiving the change today would fail on this delta.

    ## Why it matters
    The fault shows only when the work is done. It is LOW because another change may be archived first and put it right.

    ## Fix
    Match the names in the main spec exactly, and move a requirement that exists already under MODIFIED.
    """
    for delta in change.deltas:
        if delta.base_problem:
            yield Unchecked(delta.base_problem)
        elif delta.base and _is_malformed(delta.base):
            yield Unchecked(f"the main spec of {delta.capability} is malformed")
        elif not _is_invalid(delta) and (failure := next(_failures(delta), None)):
            yield from unless_synced([failure], change, bundle)


def _is_invalid(delta: Delta) -> bool:
    """Whether another rule reports an error in the file."""
    file = delta.file
    return (
        bool(file.unpaired or not (file.entries() or file.renames))
        or any(conflicts(file))
        or any(repeats_in_delta(file))
        or not all(each.body and each.has_scenario for each in file.under(Operation.ADDED, Operation.MODIFIED))
        or any(lost_scenarios(delta.original(each.name), each) for each in file.under(Operation.MODIFIED))
    )


def _failures(delta: Delta) -> Iterator[Report]:
    """In the order of the merge. Only the first is sure, as it stops there."""
    file, base = delta.file, delta.base
    awaited = _awaited(delta)
    names = {each.name: each for each in base.listed() if each.is_labelled} if base else {}
    yield from _rename_failures(delta, names, awaited)
    for each in file.under(Operation.REMOVED):
        if not names.pop(each.name, None):
            yield from _near_miss(Name(each.name, each.span), names)
    for each in file.under(Operation.MODIFIED):
        if each.name not in names and delta.former_name(each.name) not in awaited:
            yield _absent(Name(each.name, each.span), delta)
    for each in file.under(Operation.ADDED):
        if not (base and (existing := names.get(each.name))):
            yield from _near_miss(Name(each.name, each.span), names)
        elif base.block(existing) != file.block(each):
            message = f'ADDED "{each.name}" is already in the main spec of {delta.capability}, with other text'
            related = [Related(existing.span, "In the main spec")]
            yield Report(each.span, message, "Move it under MODIFIED, or choose another name", related=related)
        names.setdefault(each.name, each)


def _rename_failures(delta: Delta, names: dict[str, Requirement], awaited: set[str]) -> Iterator[Report]:
    for old, new in delta.file.renames:
        if old.name not in names:
            if delta.former_name(old.name) not in awaited:
                yield from _near_miss(old, names) if new.name in names else [_absent(old, delta)]
        elif new.name in names:
            message = f'The main spec of {delta.capability} already has a requirement "{new.name}"'
            yield Report(new.span, message, "Choose another name", related=[Related(names[new.name].span, "Here")])
        else:
            renamed = names.pop(old.name)
            yield from _near_miss(new, names)
            names[new.name] = renamed


def _is_malformed(base: SpecFile) -> bool:
    labelled = [each for each in base.requirements if each.is_labelled]
    is_misplaced = any(base.listing is None or each.section is not base.listing for each in labelled)
    return bool(base.delta_sections) or is_misplaced or len({each.name for each in labelled}) < len(labelled)


def _absent(name: Name, delta: Delta) -> Report:
    message = f'"{name.name}" cannot be merged, as the main spec of {delta.capability} does not have it'
    return Report(name.span, message, "Use the main spec's name, or move it under ADDED")


def _near_miss(name: Name, names: dict[str, Requirement]) -> Iterator[Report]:
    wanted = folded(name.name)
    if near := next((known for known in names if folded(known) == wanted), None):
        fix = Fix.of(f'Change it to "{near}"', Edit(name.span, near))
        message = f'"{name.name}" differs from "{near}" only in case or spacing, which stops the merge'
        yield Report(name.span, message, fix.title, [fix], [Related(names[near].span, "The other name")])
