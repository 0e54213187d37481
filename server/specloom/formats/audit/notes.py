"""What a hover adds about a micro spec, a requirement and a decision."""

from collections.abc import Iterator

from specloom.formats.audit.facts import Audit, MicroSpec, Operation
from specloom.model import Bundle, Note
from specloom.text import Span, count, listing


def add_notes(bundle: Bundle, audit: Audit) -> None:
    states = {number: _group_state(number, audit) for number in audit.groups}
    for spec in audit.specs:
        bundle.notes[spec.item] = list(_spec_notes(spec, states))
    for row in audit.plan or ():
        for item in dict.fromkeys(each.target for each in row.citations if each.target):
            place = (f"{row.name.value}, group {row.group}" if row.group is not None else row.name.value, row.name.span)
            bundle.notes.setdefault(item, []).append(Note("Planned for", places=(place,)))
    for decision in audit.decisions:
        if places := tuple((name.written, Span.point(name.found)) for name in decision.names if name.found):
            bundle.notes[decision.item] = [Note("In the code", places=places)]


def _group_state(number: int, audit: Audit) -> str:
    if waiting := [spec.id for spec in audit.group(number) if not spec.is_implemented]:
        return f"still being built; the audit waits for {listing(waiting)}"
    report = audit.reports.get(f"group-{number}")
    return f"its saved audit has {count(len(report.open), 'open finding')}" if report else "ready to audit"


def _spec_notes(spec: MicroSpec, states: dict[int, str]) -> Iterator[Note]:
    yield Note("Status", spec.status)
    if spec.group is not None:
        yield Note(f"Group {spec.group}", states[spec.group])
    if spec.paths:
        yield Note("Files", places=tuple(map(_place, spec.paths)))


def _place(operation: Operation) -> tuple[str, Span]:
    label = f"{operation.action_cell.value} {operation.written}"
    return (label, Span.point(operation.files[0])) if operation.files else (f"{label} (absent)", operation.span)
