"""Where a milestone's boxes, rows and phases disagree on what is done."""

from collections.abc import Iterator, Sequence

from specloom.formats.gsd.facts import Planning
from specloom.formats.gsd.roadmap import Roadmap
from specloom.model import Bundle, Fix, Item, Kind, Related, Severity, State
from specloom.model.progress import Mismatch, Progress, Status, Unfinished
from specloom.read.statuses import state_of
from specloom.text import Edit, Span

_BOX_MEANS = {State.DONE: (State.DONE,), State.PENDING: (State.PENDING, State.IN_PROGRESS)}


def progress_of(bundle: Bundle, planning: Planning, roadmap: Roadmap) -> Progress:
    return Progress(list(_mismatches(bundle, planning)), list(_unfinished(bundle, planning, roadmap)))


def _mismatches(bundle: Bundle, planning: Planning) -> Iterator[Mismatch]:
    for item, (row, phases) in planning.rows.items():
        if item in bundle.borrowed:  # Its box says how a closed milestone left it.
            continue
        state = state_of(row.status.value) if row.status else None
        if row.status and item.state and state not in (None, State.SKIPPED, *_BOX_MEANS[item.state]):
            is_ticked = item.state is State.DONE
            word = "Complete" if is_ticked else "Pending"
            fixes = [Fix.of(f"Change the row to {word}", Edit(row.status.span, word))]
            fixes.append(Fix.of(f"{'Untick' if is_ticked else 'Tick'} {item.id}", _box(item, bundle, not is_ticked)))
            here, there = (
                Status(row.status.span, row.status.value),
                Status(item.span, "ticked" if is_ticked else "open"),
            )
            yield Mismatch(item.id, here, there, fixes, cause=_cause(phases, is_ticked=is_ticked))


def _cause(phases: Sequence[Item], *, is_ticked: bool) -> tuple[object, ...]:
    return "status", is_ticked, *(each.span for each in phases[-1:])


def _unfinished(bundle: Bundle, planning: Planning, roadmap: Roadmap) -> Iterator[Unfinished]:
    left: dict[Item, list[Item]] = {}
    for item in (each for each in bundle.live(Kind.REQUIREMENT) if each.state is State.PENDING):
        traced = planning.rows.get(item)
        phases = [*planning.listed_in.get(item, ()), *(traced.phases if traced else ())]
        if phases and all(each.state is State.DONE for each in phases):
            left.setdefault(phases[-1], []).append(item)
    # Where no box was ever ticked, through several phases, nobody goes by them.
    is_unkept = len(left) > 1 and all(each.state is not State.DONE for each in bundle.of_kind(Kind.REQUIREMENT))
    for phase in roadmap.phases.values():
        if items := left.get(phase.item):
            edits = _completion(items, bundle, planning)
            yield Unfinished(
                phase.item.id,
                phase.tick,
                "requirement",
                [Related(each.span, each.id) for each in items],
                Severity.LOW if is_unkept else None,
                fixes=[Fix.of(f"Mark the requirements of {phase.item.id} as complete", *edits)],
                explains=[_cause([phase.item], is_ticked=False)],
            )


def _completion(items: Sequence[Item], bundle: Bundle, planning: Planning) -> Iterator[Edit]:
    """A row that another requirement shares is left alone."""
    chosen = set(items)
    shared = {each.row.status for item, each in planning.rows.items() if item not in chosen}
    statuses = {planning.rows[each].row.status for each in items if each in planning.rows} - shared
    yield from (_box(each, bundle, True) for each in items)
    for status in sorted(filter(None, statuses)):
        if state_of(status.value) in _BOX_MEANS[State.PENDING]:
            yield Edit(status.span, "Complete")


def _box(item: Item, bundle: Bundle, is_ticked: bool) -> Edit:
    outline = bundle.outline(item.span.path)
    assert outline
    line = outline.lines[item.span.line]
    start = line.index("[")
    return Edit(
        Span.on_line(outline.path, item.span.line, start + 1, line.index("]", start)), "x" if is_ticked else " "
    )
