"""A change's deltas against the main specs and the other open changes."""

from collections.abc import Iterator

from specloom.formats.openspec.facts import Change, Delta, Name, Operation, SpecFile
from specloom.model.findings import Fix, Pass, Related, Report, Severity, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import rule
from specloom.text.span import Edit, Span
from specloom.text.words import listing


@rule("unknown-requirement", Pass.INCONSISTENCY, Severity.HIGH, supersedes=("unmergeable-delta",))
def unknown_requirement(change: Change) -> Iterator[Report | Unchecked]:
    """A delta modifies or renames a requirement that the main spec lacks. It is LOW if another open change adds it.

    ## Why it matters
    `openspec validate` passes the change, and archiving it fails once the work is done.

    ## Fix
    Use the main spec's name, which is case-sensitive. A new requirement goes under ADDED.
    """
    for delta in change.deltas:
        for operation, name in _unknown_targets(delta):
            yield Unchecked(delta.base_problem) if delta.base_problem else _unknown(delta, operation, name)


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
    taken = _touched(delta.file)
    free = {each.name: each.span for each in delta.base.requirements if each.name not in taken}
    if not (near := nearest_name(name.name, free)):
        return Report(name.span, message, f"{otherwise}, or use the main spec's name")
    fix = Fix.of(f'Change it to "{near}"', Edit(name.span, near))
    return Report(name.span, message, fix.title, [fix], [Related(free[near], "The nearest name")])


def _introduced(file: SpecFile) -> dict[str, Span]:
    return {each.name: each.span for each in file.under(Operation.ADDED)} | dict(each.new for each in file.renames)


def _touched(file: SpecFile) -> dict[str, tuple[Operation | None, Span]]:
    renamed = {each.old.name: (Operation.RENAMED, each.old.span) for each in file.renames}
    return {**renamed, **{each.name: (each.operation, each.span) for each in reversed(file.entries())}}


@rule("overlapping-change", Pass.INCONSISTENCY, Severity.MEDIUM)
def overlapping_change(change: Change) -> Iterator[Report]:
    """Two open changes add, modify, remove or rename the same requirement.

    ## Why it matters
    Each replaces the whole requirement, so the one that is archived second undoes the first, or fails.

    ## Fix
    Archive one, then rewrite the other's delta from the new main spec.
    """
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
