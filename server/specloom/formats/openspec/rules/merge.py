from collections.abc import Iterator

from specloom.formats.openspec.facts import Change, Delta, Name, Operation, Requirement, SpecFile, folded
from specloom.formats.openspec.rules.deltas import conflicts, lost_scenarios
from specloom.formats.openspec.rules.requirements import has_scenario, repeats_in_delta
from specloom.model.findings import Fix, Pass, Related, Report, Severity, Unchecked
from specloom.rules.registry import rule
from specloom.text.span import Edit, Span


@rule("unmergeable-delta", Pass.STRUCTURE, Severity.LOW)
def unmergeable_delta(change: Change) -> Iterator[Report | Unchecked]:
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
            yield failure


def _is_invalid(delta: Delta) -> bool:
    """Whether another rule reports an error in the file."""
    file = delta.file
    return (
        bool(file.unpaired or not (file.entries() or file.renames))
        or any(conflicts(file))
        or any(repeats_in_delta(file))
        or not all(each.body and has_scenario(each) for each in file.under(Operation.ADDED, Operation.MODIFIED))
        or any(lost_scenarios(delta, each) for each in file.under(Operation.MODIFIED))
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
