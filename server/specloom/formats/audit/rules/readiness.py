"""Whether a group can be audited at all."""

from collections.abc import Iterator

from specloom.formats.audit.facts import Action, Audit, MicroSpec, Mode, group_number
from specloom.formats.audit.rules.shared import Trace
from specloom.markdown.writing import set_value
from specloom.model import Fix, Pass, Related, Report, Severity, Unchecked
from specloom.rules.nearest import nearest_name
from specloom.rules.registry import rule
from specloom.text import Span, listing, shorten

_STATUSES = ("draft", "approved", "in-progress", "implemented")


@rule("unready-audit", Pass.AUDIT, Severity.LOW)
def unready_audit(audit: Audit) -> Iterator[Unchecked]:
    """A group of micro specs cannot be audited yet. This rule only ever lists it as not checked.

    ## Why it matters
    A group that is still being built is not at fault, but nor has it been checked. `specloom audit` refuses it, as it
    does a feature without `design.md` or `spec.md`.

    ## Fix
    Write the missing document, or build each micro spec and set its status to `implemented`.
    """
    yield from map(Unchecked, audit.missing)
    if not audit.specs:
        yield Unchecked("there is no micro spec yet")
    for number in audit.groups:
        if waiting := [spec.id for spec in audit.group(number) if not spec.is_implemented]:
            verb = "is" if len(waiting) == 1 else "are"
            yield Unchecked(f"group {number} is still being built: {listing(waiting)} {verb} not implemented")


@rule("unreadable-audit-field", Pass.AUDIT, Severity.MEDIUM)
def unreadable_audit_field(audit: Audit) -> Iterator[Report]:
    """A micro spec's ID, group, status or action, or the project's mode, cannot be used as written.

    ## Why it matters
    The audit would pass over that micro spec or that row, or run in the wrong mode, and look complete.

    ## Fix
    Give each micro spec its own ID, a whole number as its group, and one of `draft`, `approved`, `in-progress` and
    `implemented` as its status. An action is Create, Modify or Delete.
    """
    first: dict[str, MicroSpec] = {}
    for spec in sorted(audit.specs, key=lambda spec: spec.path):
        if (other := first.setdefault(spec.item.key, spec)) is not spec:
            message = f"{spec.id} is already the ID of {audit.shown(other.path)}"
            related = [Related(other.item.span, f"The first {other.id}")]
            yield _report(spec.item.span, message, "Give it an ID of its own", spec.group, related=related)
        yield from _unread_fields(spec)
    if mode := audit.unread_mode:
        fixes = [Fix.of(f"Change to {each.capitalize()}", set_value(mode, each.capitalize())) for each in Mode]
        message = f'"{shorten(mode.value)}" is not a mode, so {audit.mode} is assumed'
        yield _report(mode.span, message, f"Use {listing(Mode, 'or')}", None, fixes)


def _unread_fields(spec: MicroSpec) -> Iterator[Report]:
    group, status = spec.fields.get("group"), spec.fields.get("status")
    if group and group_number(group.value) is None:
        message = f'The group of {spec.id}, "{shorten(group.value)}", is not a whole number'
        yield _report(group.span, message, "Write the group's number", spec.group)
    elif spec.group is None:
        yield _report(spec.item.span, f"{spec.id} is in no group", "Add a field such as `group: 1`", None)
    if status and spec.item.state is None:
        near = nearest_name(status.value, _STATUSES)
        fixes = [Fix.of(f"Change to {each}", set_value(status, each)) for each in ([near] if near else _STATUSES)]
        message = f'The status of {spec.id}, "{shorten(status.value)}", is not known'
        yield _report(status.span, message, f"Use {listing(_STATUSES, 'or')}", spec.group, fixes)
    for cell, operation in {each.action_cell: each for each in spec.paths if each.action is None}.items():
        fixes = [Fix.of(f"Change to {action}", set_value(cell, action)) for action in Action]
        message = f'The action on {operation.written}, "{shorten(cell.value)}", is not known'
        yield _report(cell.span, message, f"Use {listing(Action, 'or')}", spec.group, fixes)


def _report(
    span: Span,
    message: str,
    suggestion: str,
    group: int | None,
    fixes: list[Fix] | None = None,
    related: list[Related] | None = None,
) -> Report:
    trace = Trace(
        [message],
        ["the audit could guess what was meant, but a wrong guess would hide findings"],
        "a part of the feature is not audited as its author meant",
        "document",
        suggestion,
    )
    return Report(span, message, suggestion, fixes or (), related or (), details=trace.details(message, group))
