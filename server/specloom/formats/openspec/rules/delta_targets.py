"""A change's deltas against the main specs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from specloom.formats.openspec.facts import Change, Delta, Name, Operation, Requirement, SpecFile
from specloom.formats.openspec.rules.copies import lost_scenarios, merged_into
from specloom.formats.openspec.rules.deltas import copy_scenarios
from specloom.formats.openspec.rules.habits import adds_nothing_new, habit, unless_synced
from specloom.formats.openspec.rules.mending import as_added
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity, Stage, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import Results, rule
from specloom.text import Edit, regex

_PLAIN_TYPO = 0.85  # How alike two names are, for that alone to show that they are one.
_REMARK = regex(r"[(（\[][^()（）\[\]]*+[)）\]]$")  # As in "Login (updated)".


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
    known |= delta.awaited().keys()  # To build on another open change is no fault.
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
            advice = "Its scenarios are there already. If the change is merged, run openspec archive --skip-specs"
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
