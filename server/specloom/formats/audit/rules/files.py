"""File Operations tables against the tree and the branch."""

from collections.abc import Iterator, Sequence
from functools import partial

from specloom.formats.audit.facts import Action, Audit, Change, MicroSpec, Mode, Operation
from specloom.formats.audit.rules.shared import Trace, row_like, without_row
from specloom.markdown.writing import set_value
from specloom.model import Basis, Bundle, Family, Fix, Pass, Related, Report, Severity, State, Unchecked
from specloom.rules.registry import Results, rule
from specloom.text import Edit, Span, listing

_PAST = {Action.CREATE: "created", Action.MODIFY: "modified", Action.DELETE: "deleted"}
_OFFERED_SPECS = 5


@rule("unmet-file-operation", Pass.AUDIT, Severity.HIGH, family=Family.MISSING_PATH, supersedes=("unbuilt-task",))
def unmet_file_operation(audit: Audit, bundle: Bundle) -> Results:
    """An implemented micro spec creates or modifies a file that is not there, or deletes one that still is.

    A later micro spec may undo an earlier one. Each file is reported once for a group. `specloom audit` also asks git
    about each file to modify. One that nothing has touched since the micro spec was added, nor on this branch, is an
    approximate finding, as the work may be older than its micro spec.

    ## Why it matters
    Either the work was not done, or the table no longer says what was.

    ## Fix
    Add or delete the file. If the table is stale, point it at the moved file, drop the row, or reopen the micro spec.
    """
    reported = set()
    for spec in (each for each in audit.specs if each.is_implemented):
        if not spec.paths:
            yield Unchecked(f"{spec.id} has no File Operations table", subject=spec.id)
        for operation in spec.paths:
            if operation.unknown:
                yield Unchecked(f"{operation.written} in {spec.id}: {operation.unknown}", subject=spec.id)
            elif (spec.group, operation.target) in reported:
                continue
            elif is_unmet(operation, spec, audit):
                reported.add((spec.group, operation.target))
                yield _unmet(operation, spec, audit, bundle)
            elif (touch := audit.touches.get(operation)) and touch.is_changed is False:
                reported.add((spec.group, operation.target))
                yield _untouched(operation, touch.evidence, spec, audit, bundle)


def is_unmet(operation: Operation, spec: MicroSpec, audit: Audit) -> bool:
    if operation.action is None or operation.unknown or operation.exists != (operation.action is Action.DELETE):
        return False
    return undone_by(operation, spec, audit) is None


def undone_by(operation: Operation, spec: MicroSpec, audit: Audit) -> MicroSpec | None:
    """The micro spec, begun or done, that later deletes what this makes or makes again what this deletes."""
    undoing = Action.CREATE if operation.action is Action.DELETE else Action.DELETE
    for later in audit.specs[audit.specs.index(spec) :]:
        rows = [each for each in later.by_action[undoing] if later is not spec or each.span > operation.span]
        for each in rows if later.item.state is not State.PENDING else ():
            remakes_a_part = undoing is Action.CREATE and operation.covers(each.target)
            if each.covers(operation.target) or remakes_a_part:
                return later
    return None


def _unmet(operation: Operation, spec: MicroSpec, audit: Audit, bundle: Bundle) -> Report:
    assert operation.action
    name, where, remains = operation.written, audit.cited(operation.span), operation.exists
    fault = "still exists" if remains else "does not exist"
    if operation.namesakes:
        moved = f"it may have moved, as there is {listing(operation.namesakes)}"
    else:
        moved = "" if remains else "it may have moved, but no file of that name exists elsewhere"
    update = f"Change {name} to {operation.namesakes[0]}" if operation.namesakes else f"Drop or correct {name}"
    trace = Trace(
        [
            f"{spec.id} is marked {spec.status}",
            f"it lists {name} under {operation.action} ({where})",
            f"that path {fault}",
        ],
        [moved, f"a later micro spec may have {'made it again' if remains else 'deleted it'}, but none says so"],
        "the micro spec and the tree disagree",
        "document" if operation.namesakes else "code",
        f"{update} in {where}",
    )
    in_code = f"Delete {name}" if remains else f"Add {name}"
    return Report(
        operation.span,
        f"{spec.id} lists {name} as {_PAST[operation.action]}, but it {fault}",
        f"{update}, or move the file" if operation.namesakes else f"{in_code}, or correct the table",
        partial(_table_fixes, operation, spec, bundle),
        [Related(Span.point(file), "It is still here") for file in operation.files[:1]],
        details=trace.details(name, spec.group, ", ".join(each.id for each in spec.claims)),
    )


def _untouched(operation: Operation, evidence: str, spec: MicroSpec, audit: Audit, bundle: Bundle) -> Report:
    name, where = operation.written, audit.cited(operation.span)
    trace = Trace(
        [f"{spec.id} is marked {spec.status}", f"it lists {name} under {operation.action} ({where})", evidence],
        ["the work may have been committed before its micro spec, so this is only a caution"],
        "the micro spec and the history disagree",
        "code",
        f"Drop or correct {name} in {where}",
    )
    return Report(
        operation.span,
        f"{spec.id} lists {name} as modified, but {evidence}",
        f"Make the change to {name}, or correct the table",
        partial(_table_fixes, operation, spec, bundle),
        basis=Basis.APPROXIMATE,
        details=trace.details(name, spec.group, ", ".join(each.id for each in spec.claims)),
    )


def _table_fixes(operation: Operation, spec: MicroSpec, bundle: Bundle) -> Iterator[Fix]:
    for path in operation.namesakes:
        yield Fix.of(f"Change to {path}", Edit(operation.span, path))
    if sum(each.span.line == operation.span.line for each in spec.paths) == 1:
        yield Fix.of(f"Remove {operation.written} from the table", without_row(operation.span, bundle))
    yield Fix.of(f"Mark {spec.id} as in-progress", set_value(spec.fields["status"], "in-progress"))


@rule("unspecified-file", Pass.AUDIT, Severity.MEDIUM)
def unspecified_file(audit: Audit, bundle: Bundle) -> Results:
    """A source file was changed on the branch and is in no File Operations table.

    Tests, vendored and generated code do not count. Outside `specloom audit` only commits count, on a branch that
    finishes a group of this feature. In brownfield mode such a file is out of scope, and only a note in the report.

    ## Why it matters
    It was built without a spec, so nobody agreed to it and no audit reads it.

    ## Fix
    List it in the micro spec that it serves, write a micro spec for it, or take the change back.
    """
    if audit.mode is Mode.BROWNFIELD:
        return
    if audit.branch.gap:
        yield Unchecked(audit.branch.gap)
    for change in audit.branch.unlisted:
        name = audit.shown(change.path)
        trace = Trace(
            [
                f"{name} was {change.verb} since the merge base {audit.branch.base[:8]}",
                "no File Operations table of this feature, or of one beside it, has it",
            ],
            ["it may be a test, vendored or generated, but neither its path nor its header says so"],
            "it was built and not specified",
            "document",
            f"Add {name} to a File Operations table",
        )
        yield Report(
            Span.point(change.path),
            f"{name} was {change.verb} on this branch, but is in no File Operations table",
            "List it in a micro spec, or take the change back",
            partial(_listing_fixes, change, audit, bundle),
            details=trace.details(name),
        )


def _listing_fixes(change: Change, audit: Audit, bundle: Bundle) -> Iterator[Fix]:
    name = audit.shown(change.path)
    latest: Sequence[MicroSpec] = [spec for spec in reversed(audit.specs) if spec.is_implemented and spec.paths]
    for spec in latest[:_OFFERED_SPECS]:
        last = spec.paths[-1]
        if edit := row_like(last.span, {last.action_cell.span: change.action, last.span: f"`{name}`"}, bundle):
            yield Fix.of(f"List {name} in {spec.id}", edit)
