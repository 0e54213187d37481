"""What stops `openspec archive` in a change that `openspec validate` passes."""

from collections.abc import Iterator
from dataclasses import replace

from specloom.formats.openspec.facts import Change, Delta, Name, Operation, Requirement, SpecFile, folded
from specloom.formats.openspec.rules.deltas import is_invalid
from specloom.formats.openspec.rules.habits import fading, unless_synced
from specloom.formats.openspec.rules.misreading import misreadings
from specloom.formats.openspec.rules.retiring import emptying
from specloom.model import Bundle, Fix, Pass, Related, Report, Severity, Stage, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Edit

_Names = dict[str, Requirement]


@rule("unmergeable-delta", Pass.STRUCTURE, Severity.MEDIUM)
def unmergeable_delta(change: Change, bundle: Bundle) -> Results:
    """Archiving the change today would fail: a name does not merge, or a main spec would have no requirement left.

    ## Why it matters
    `openspec validate` passes the change, so the fault shows only when the work is done. It is LOW where archiving
    another open change first would put it right, or where the change seems to be merged already.

    ## Fix
    Match the names in the main spec exactly, and move a requirement that exists already under MODIFIED. To remove a
    whole capability, set `retire_capabilities: true` in `.openspec.yaml`.
    """
    if change.is_in_archive:
        message = f"changes/archive already has a folder {bundle.name}, so this change cannot be archived"
        yield from fading([Report(change.anchor, message, "Delete this copy, or rename the change")], bundle)
    for delta in change.deltas:
        if delta.base_problem:
            yield Unchecked(delta.base_problem)
            continue
        # The main spec has its own finding, which each of its changes would only repeat.
        if _stays_invalid(delta):
            yield Unchecked(f"the main spec of {delta.capability} is malformed")
        if not (delta.base and delta.base.is_malformed) and (found := _refusals(delta, change, bundle)):
            yield from (each for each in found if isinstance(each, Unchecked))
            cause = "merge", delta.file.path
            reports = (replace(each, cause=each.cause or cause) for each in found if isinstance(each, Report))
            yield from fading(unless_synced(reports, change, bundle, Severity.LOW), bundle)


def _refusals(delta: Delta, change: Change, bundle: Bundle) -> list[Report | Unchecked]:
    if found := list(_failures(delta, change, bundle)):
        return [] if is_invalid(delta) else found
    literal = delta.literal()
    if not literal or is_invalid(delta) or is_invalid(literal) or delta.file.splitting:
        return []
    spoils_base = _stays_invalid(literal) and not _stays_invalid(delta)
    is_refused = spoils_base or literal.file.splitting or any(_failures(literal, change, bundle))
    return list(misreadings(delta, "archive")) if is_refused else []


def _stays_invalid(delta: Delta) -> bool:
    """Whether the main spec has an error in a part that the delta does not replace."""
    if (base := delta.base) is None:
        return False
    if base.is_malformed or not (base.purpose and base.purpose.text):
        return True
    if not base.requirements:
        return not delta.file.under(Operation.ADDED)
    if not base.incomplete:
        return False
    replaced = {delta.original(each.name) for each in delta.file.under(Operation.MODIFIED, Operation.REMOVED)}
    return not replaced.issuperset(base.incomplete)


def _failures(delta: Delta, change: Change, bundle: Bundle) -> Results:
    """In the order of the merge."""
    file, base = delta.file, delta.base
    names = dict(base.mergeable) if base else {}
    absent: list[Name] = []
    found = list(_rename_failures(delta, names, absent))
    for each in file.under(Operation.REMOVED):
        if not names.pop(each.name, None):
            found += _near_miss(Name(each.name, each.span), names)
    excused = {new.name for old, new in file.renames if old in absent}
    modified = (each for each in file.under(Operation.MODIFIED) if each.name not in names)
    absent += [Name(each.name, each.span) for each in modified if each.name not in excused]
    found += _addition_failures(delta, names, bundle)
    yield from found
    for name in absent:
        yield _absent(name, delta, bundle)
    if not (found or absent or names):
        yield from emptying(delta, change.metadata)


def _rename_failures(delta: Delta, names: _Names, absent: list[Name]) -> Iterator[Report]:
    for old, new in delta.file.renames:
        if old.name not in names:
            if new.name in names:  # It was applied already.
                yield from _near_miss(old, {name: each for name, each in names.items() if name != new.name})
            else:
                absent.append(old)
        elif new.name in names:
            message = f'The main spec of {delta.capability} already has a requirement "{new.name}"'
            yield Report(new.span, message, "Choose another name", related=[Related(names[new.name].span, "Here")])
        else:
            renamed = names.pop(old.name)
            yield from (replace(each, suggestion="Choose another name", fixes=()) for each in _near_miss(new, names))
            names[new.name] = renamed


def _addition_failures(delta: Delta, names: _Names, bundle: Bundle) -> Iterator[Report]:
    file, base = delta.file, delta.base
    for each in file.under(Operation.ADDED):
        if not (base and (existing := names.get(each.name))):
            yield from _near_miss(Name(each.name, each.span), names)
        elif existing.span.path == base.path and base.verbatim(existing) != file.verbatim(each):
            message = f'ADDED "{each.name}" is already in the main spec of {delta.capability}, with other text'
            advice = "Move it under MODIFIED, or choose another name"
            if base.block(existing) == file.block(each):
                advice = "Remove it here. Only spacing, or what follows the last scenario, differs"
            report = Report(each.span, message, advice, related=[Related(existing.span, "In the main spec")])
            if bundle.stage is Stage.DONE:
                advice += ". If the change was merged by hand, run openspec archive --skip-specs"
                report = replace(report, suggestion=advice, severity=Severity.LOW, cause=("by hand", bundle.path))
            elif any(each.name in _taken_away(rival.file) for rival in delta.rivals):
                report = replace(report, severity=Severity.LOW)
            yield report
        names.setdefault(each.name, each)


def _taken_away(file: SpecFile) -> set[str]:
    return {each.name for each in file.under(Operation.REMOVED)} | {each.old.name for each in file.renames}


def _absent(name: Name, delta: Delta, bundle: Bundle) -> Report | Unchecked:
    if not (rival := delta.awaited().get(name.name)):
        message = f'"{name.name}" cannot be merged, as the main spec of {delta.capability} does not have it'
        return Report(name.span, message, "Use the main spec's name, or move it under ADDED")
    # To build on another change is no fault, and the order matters only once the work is done.
    if bundle.stage is not Stage.DONE:
        return Unchecked(f"the delta of {delta.capability} builds on {rival.change}, which has to be archived first")
    message = f'"{name.name}" cannot be merged until {rival.change}, which brings it in, is archived'
    related = [Related(rival.file.brought_in[name.name], f"In {rival.change}")]
    return Report(name.span, message, f"Archive {rival.change} first", related=related, severity=Severity.LOW)


def _near_miss(name: Name, names: _Names) -> Iterator[Report]:
    wanted = folded(name.name)
    if near := next((known for known in names if folded(known) == wanted), None):
        fix = Fix.of(f'Change it to "{near}"', Edit(name.span, near))
        message = f'"{name.name}" differs from "{near}" only in case or spacing, which stops the merge'
        yield Report(name.span, message, fix.title, [fix], [Related(names[near].span, "The other name")])
