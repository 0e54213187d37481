"""What only GSD's table and plans can get wrong."""

from collections import defaultdict
from collections.abc import Iterator

from specloom.formats.gsd.facts import Plan, Planning
from specloom.markdown import Field
from specloom.markdown.writing import add_row
from specloom.matching.candidates import open_requirements
from specloom.model import Bundle, Family, Fix, Item, Pass, Related, Report, Role, Severity, State, Subject
from specloom.rules.registry import rule
from specloom.rules.slips import gap_cause
from specloom.text import Edit, abridged, listing

_MOST = 0.5


@rule("traceability-mismatch", Pass.INCONSISTENCY, Severity.MEDIUM)
def traceability_mismatch(bundle: Bundle, planning: Planning) -> Iterator[Report]:
    """GSD's traceability table has no row for a current requirement, or gives another phase than the roadmap.

    ## Why it matters
    GSD goes by the table when it closes a phase and audits a milestone, and by the roadmap when it plans one.

    ## Fix
    Add or correct the row, or move the requirement in the roadmap.
    """
    current, with_rows = open_requirements(bundle), {each.key for each in planning.rows}
    for item in current if planning.rows and len(planning.rows) >= _MOST * len(current) else ():
        listed, traced = planning.listed_in.get(item, []), planning.rows.get(item)
        is_carried_over = item.state is State.DONE and not listed
        if not traced and not is_carried_over and item.key not in with_rows:
            yield Report(
                item.span,
                f"The traceability table has no row for {item.id}",
                "Add the row",
                list(_row_fixes(item, bundle, planning)),
                subject=Subject(item.id),
                cause=("no row", item.span.path) if listed else gap_cause(item, Role.TASKS),
                fades=True,
            )
        elif traced and traced.phases and listed and set(listed).isdisjoint(traced.phases):
            right = listing(each.id for each in listed)
            yield Report(
                traced.row.phase.span,
                f"The table puts {item.id} in {traced.phases[0].id}, and the roadmap in {right}",
                "Correct the one that is out of date",
                [Fix.of(f"Change to {listed[0].id}", Edit(traced.row.phase.span, listed[0].id))],
                [Related(each.span, f"{each.id} lists {item.id}") for each in listed],
                subject=Subject(item.id),
                cause=("moved", traced.phases[0].span, listed[0].span),
                fades=True,
            )


def _row_fixes(item: Item, bundle: Bundle, planning: Planning) -> Iterator[Fix]:
    outline, phases = bundle.outline(item.span.path), planning.listed_in.get(item)
    if outline and phases:
        last = max((each.row for each in planning.rows.values()), key=lambda row: row.block.line)
        texts = [(last.id, item.id), (last.phase.span, phases[0].id)]
        texts += [(last.status.span, "Complete" if item.state is State.DONE else "Pending")] if last.status else []
        cells = {last.block.cell_index(span.column): text for span, text in texts}
        yield Fix.of(f"Add a row for {item.id}", add_row(outline, last.block, cells))


@rule("wave-conflict", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.PARALLEL_WRITES)
def wave_conflict(planning: Planning) -> Iterator[Report]:
    """Two GSD plans of one phase and one wave modify the same file.

    Plans that close gaps run later and count their waves afresh, so they are left out. It is LOW once either has run.

    ## Why it matters
    The plans of a wave run side by side, and would overwrite each other's work.

    ## Fix
    Move one to a later wave, and have it depend on the other.
    """
    writers: dict[object, list[tuple[Plan, Field]]] = defaultdict(list)
    for plan in planning.plans.values():
        files = {each.value.removeprefix("./"): each for each in reversed(plan.file.files) if each.value[-1] != "/"}
        for name, file in files.items() if plan.file.wave and not plan.file.closes_gaps else ():
            writers[plan.file.key.phase_id, _wave(plan), name].append((plan, file))
    shared: dict[tuple[Item, Item], list[tuple[Field, Field]]] = defaultdict(list)
    for (first, theirs), *others in writers.values():
        for plan, own in others:
            shared[first.item, plan.item].append((own, theirs))
    for (one, other), pairs in shared.items():
        pairs.sort()
        wave = _wave(planning.plans[one])
        yield Report(
            pairs[0][0].span,
            f"{one.id} and {other.id} are both in wave {wave}, and modify {abridged(own.value for own, _ in pairs)}",
            f"Move {other.id} to a later wave, and have it depend on {one.id}",
            related=[Related(theirs.span, f"{one.id} modifies it too") for _, theirs in pairs],
            severity=Severity.LOW if State.DONE in (one.state, other.state) else None,
            subject=Subject(other.id),
            cause=("wave", one.span, other.span),
            fades=True,
        )


@rule("wave-order", Pass.INCONSISTENCY, Severity.MEDIUM, family=Family.ORDER)
def wave_order(bundle: Bundle, planning: Planning) -> Iterator[Report]:
    """A GSD plan's wave is not after that of a plan of its phase that it depends on.

    ## Why it matters
    GSD runs the waves in order, so the plan starts before what it needs is there.

    ## Fix
    Give it a later wave.
    """
    for each in bundle.citations:
        plan, needed = (planning.plans.get(end) if end else None for end in (each.source, each.target))
        if not (plan and needed and plan.file.wave and needed.file.wave) or plan is needed:
            continue
        is_comparable = plan.file.key.phase_id == needed.file.key.phase_id and not plan.file.closes_gaps
        if is_comparable and not needed.file.closes_gaps and _wave(plan) <= _wave(needed):
            later = str(_wave(needed) + 1)
            yield Report(
                plan.file.wave.span,
                f"{plan.item.id} is in wave {_wave(plan)}, and depends on {needed.item.id} of wave {_wave(needed)}",
                f"Move it to wave {later}",
                [Fix.of(f"Move to wave {later}", Edit(plan.file.wave.span, later))],
                [Related(needed.file.wave.span, f"The wave of {needed.item.id}")],
                cause=("wave-order", plan.item.span),
                explains=[("wave", needed.item.span, plan.item.span)],
                fades=True,
            )


@rule("invalid-front-matter", Pass.INPUT, Severity.LOW)
def invalid_front_matter(bundle: Bundle, planning: Planning) -> Iterator[Report]:
    """The front matter of a GSD plan is not valid YAML.

    specloom reads it line by line, so the plan is checked all the same.

    ## Why it matters
    A tool that loads it as YAML gets none of it: no wave, no dependencies and no requirements.

    ## Fix
    Correct the line. Inside double quotes a backslash starts an escape, so put a pattern in single quotes.
    """
    for item, file in planning.plans.values():
        if file.yaml_fault and (outline := bundle.outline(item.span.path)):
            line, cause = file.yaml_fault
            span = outline.source.line_span(line)
            yield Report(span, f"The front matter {cause}", "Correct the line", cause="invalid front matter")


def _wave(plan: Plan) -> int:
    return int(plan.file.wave.value) if plan.file.wave else 0
