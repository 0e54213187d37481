"""A change's deltas against the main specs and the other open changes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from specloom.formats.openspec.facts import Change, Delta, Name, Operation, Requirement, SpecFile, folded
from specloom.formats.openspec.rules.deltas import conflicts, copy_scenarios, lost_scenarios
from specloom.formats.openspec.rules.habits import habit, is_synced, unless_synced
from specloom.formats.openspec.rules.mending import as_added
from specloom.formats.openspec.rules.requirements import repeats_in_delta
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity, Stage, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span, listing

_PLAIN_TYPO = 0.85  # How alike two names are, for that alone to show that they are one.


@rule("unknown-requirement", Pass.INCONSISTENCY, Severity.HIGH, supersedes=("unmergeable-delta",))
def unknown_requirement(change: Change, bundle: Bundle) -> Results:
    """A delta modifies or renames a requirement that the main spec lacks. It is LOW if another open change adds it.

    ## Why it matters
    `openspec validate` passes the change, and archiving it fails once the work is done.

    ## Fix
    Use the main spec's name, which is case-sensitive. A new requirement goes under ADDED.
    """
    for delta in change.deltas:
        if delta.base_problem and any(_unknown_targets(delta)):
            yield Unchecked(delta.base_problem)
        else:
            yield from unless_synced(_unknowns(delta), change, bundle)


def _unknowns(delta: Delta) -> Iterator[Report]:
    file = delta.file
    reports = [_unknown(delta, operation, name) for operation, name in _unknown_targets(delta)]
    yield from habit(("awaited", file.path), (each for each in reports if each.severity is Severity.LOW))
    yield from habit(("misnamed", file.path), (each for each in reports if each.fixes), "Use the main spec's names")
    absent = {each.span: each for each in reports if not (each.severity or each.fixes)}
    new = [each for each in file.under(Operation.MODIFIED) if each.span in absent]
    fixes = partial(as_added, file, new) if len(new) == len(absent) else ()
    yield from habit(("absent", file.path), (replace(each, fixes=fixes) for each in absent.values()))


def _unknown_targets(delta: Delta) -> Iterator[tuple[Operation, Name]]:
    known = {each.name for each in delta.base.requirements} if delta.base else set()
    for old, new in delta.file.renames:
        if old.name not in known and new.name not in known:
            yield Operation.RENAMED, old
        known |= {old.name, new.name}
    known |= {each.name for each in delta.file.under(Operation.ADDED)}  # That is a conflict, and has its own rule.
    for each in delta.file.under(Operation.MODIFIED):
        if each.name not in known:
            yield Operation.MODIFIED, Name(each.name, each.span)


def _unknown(delta: Delta, operation: Operation, name: Name) -> Report:
    subject = f'{operation} "{name.name}"'
    for rival in delta.rivals:
        if span := _introduced(rival.file).get(name.name):
            message = f"{subject} is not in the main spec of {delta.capability} until {rival.change} is archived"
            related = [Related(span, f"{rival.change} adds it")]
            return Report(name.span, message, f"Archive {rival.change} first", (), related, Severity.LOW)
    otherwise = "Move it under ADDED" if operation is Operation.MODIFIED else "Remove the rename"
    if delta.base is None:
        return Report(name.span, f"{subject} has nothing to change: {delta.capability} has no main spec", otherwise)
    message = f"{subject} is not in the main spec of {delta.capability}"
    if not (near := _meant(name.name, delta.file, delta.base)):
        return Report(name.span, message, f"{otherwise}, or use the main spec's name")
    fix = Fix.of(f'Change it to "{near.name}"', Edit(name.span, near.name))
    if (modified := delta.file.named(name.name)) and (lost := lost_scenarios(near, modified)):
        fix = Fix.of(f"{fix.title}, and copy its scenarios", *fix.edits, copy_scenarios(delta.base, lost, modified))
    return Report(name.span, message, fix.title, [fix], [Related(near.span, "The nearest name")])


def _meant(name: str, file: SpecFile, base: SpecFile) -> Requirement | None:
    """The main spec's requirement of nearly this name, or of a like name and with a scenario in common."""
    taken, written = _touched(file), file.named(name)
    free = {each.name: each for each in base.requirements if each.name not in taken}
    scenarios = {each.item.id for each in written.scenarios} if written else set()
    kin = [other for other, each in free.items() if any(one.item.id in scenarios for one in each.scenarios)]
    return free.get(nearest_name(name, free, _PLAIN_TYPO) or nearest_name(name, kin) or "")


def _introduced(file: SpecFile) -> dict[str, Span]:
    return {each.name: each.span for each in file.under(Operation.ADDED)} | dict(each.new for each in file.renames)


def _touched(file: SpecFile) -> dict[str, tuple[Operation | None, Span]]:
    renamed = {each.old.name: (Operation.RENAMED, each.old.span) for each in file.renames}
    return {**renamed, **{each.name: (each.operation, each.span) for each in reversed(file.entries())}}


@rule("overlapping-change", Pass.INCONSISTENCY, Severity.MEDIUM)
def overlapping_change(change: Change, bundle: Bundle) -> Iterator[Report]:
    """Two open changes add, modify, remove or rename the same requirement. It is LOW in a finished change.

    ## Why it matters
    Each replaces the whole requirement, so the one that is archived second undoes the first, or fails.

    ## Fix
    Archive one, then rewrite the other's delta from the new main spec.
    """
    if not is_synced(change, bundle):
        severity = Severity.LOW if bundle.stage is Stage.DONE else None  # It is the one to archive first.
        yield from habit(("overlap", bundle.path), (replace(each, severity=severity) for each in _overlaps(change)))


def _overlaps(change: Change) -> Iterator[Report]:
    for delta in change.deltas:
        rivals = [(rival, _touched(rival.file)) for rival in delta.rivals]
        for name, (operation, span) in _touched(delta.file).items():
            clashes = {
                rival.change: theirs[name]
                for rival, theirs in rivals
                if name in theirs and _collide(name, (operation, delta.file), (theirs[name][0], rival.file))
            }
            if clashes:
                message = f'"{name}" of {delta.capability} is also changed by {listing(clashes)}'
                related = [Related(there, f"{how} in {change}") for change, (how, there) in clashes.items()]
                yield Report(span, message, "Archive one, then rewrite the other from the main spec", related=related)


def _collide(name: str, ours: tuple[Operation | None, SpecFile], theirs: tuple[Operation | None, SpecFile]) -> bool:
    if ours[0] is not theirs[0]:
        return Operation.ADDED not in (ours[0], theirs[0])  # Otherwise one builds on the other.
    if ours[0] is Operation.REMOVED:
        return False
    first, second = ([file.block(each) for each in file.entries() if each.name == name] for _, file in (ours, theirs))
    return ours[0] is Operation.RENAMED or first != second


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
    if base and (fault := _structural_fault(base)):
        message = f"This delta cannot be merged while the main spec of {delta.capability} is malformed"
        yield Report(
            file.delta_sections[0].span, message, "Repair the main spec", related=[Related(fault, "The fault")]
        )
    names = {each.name: each for each in base.listed() if each.is_labelled} if base else {}
    yield from _rename_failures(delta, names)
    for each in file.under(Operation.REMOVED):
        if not names.pop(each.name, None):
            yield from _near_miss(Name(each.name, each.span), names)
    for each in file.under(Operation.MODIFIED):
        if each.name not in names:
            yield _absent(Name(each.name, each.span), delta)
    for each in file.under(Operation.ADDED):
        if not (base and (existing := names.get(each.name))):
            yield from _near_miss(Name(each.name, each.span), names)
        elif base.block(existing) != file.block(each):
            message = f'ADDED "{each.name}" is already in the main spec of {delta.capability}, with other text'
            related = [Related(existing.span, "In the main spec")]
            yield Report(each.span, message, "Move it under MODIFIED, or choose another name", related=related)
        names.setdefault(each.name, each)


def _rename_failures(delta: Delta, names: dict[str, Requirement]) -> Iterator[Report]:
    for old, new in delta.file.renames:
        if old.name not in names:
            yield from _near_miss(old, names) if new.name in names else [_absent(old, delta)]
        elif new.name in names:
            message = f'The main spec of {delta.capability} already has a requirement "{new.name}"'
            yield Report(new.span, message, "Choose another name", related=[Related(names[new.name].span, "Here")])
        else:
            renamed = names.pop(old.name)
            yield from _near_miss(new, names)
            names[new.name] = renamed


def _structural_fault(base: SpecFile) -> Span | None:
    if base.delta_sections:
        return base.delta_sections[0].span
    seen = set()
    for each in (each for each in base.requirements if each.is_labelled):
        if each.name in seen or base.listing is None or each.section is not base.listing:
            return each.span
        seen.add(each.name)
    return None


def _absent(name: Name, delta: Delta) -> Report:
    message = f'"{name.name}" cannot be merged, as the main spec of {delta.capability} does not have it'
    return Report(name.span, message, "Use the main spec's name, or move it under ADDED")


def _near_miss(name: Name, names: dict[str, Requirement]) -> Iterator[Report]:
    wanted = folded(name.name)
    if near := next((known for known in names if folded(known) == wanted), None):
        fix = Fix.of(f'Change it to "{near}"', Edit(name.span, near))
        message = f'"{name.name}" differs from "{near}" only in case or spacing, which stops the merge'
        yield Report(name.span, message, fix.title, [fix], [Related(names[near].span, "The other name")])
