from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom.markdown import Block, Outline
from specloom.matching.candidates import open_requirements
from specloom.model import Bundle, Citation, Fix, Item, Kind, Pass, Related, Report, Role, Severity
from specloom.rules.gaps import Gap, gaps
from specloom.rules.registry import rule
from specloom.rules.stages import is_unfinished
from specloom.text import Edit

_MOST = 2 / 3
_FEWEST_ROWS = 4
_TRACED = (Kind.REQUIREMENT, Kind.GROUP)


@rule("incomplete-trace-table", Pass.INCONSISTENCY, Severity.MEDIUM, when=is_unfinished, lapses=True)
def incomplete_trace_table(bundle: Bundle) -> Iterator[Report]:
    """A table in the design or the task list has a row for most requirements, and none for some.

    A document's tables that open their rows with a requirement count together. Each series of IDs is taken by itself,
    so a table of the FRs need not have the NFRs.

    ## Why it matters
    The table is read as proof that all is covered. What it leaves out was usually added later, and never designed.

    ## Fix
    Add the row.
    """
    for document in (each for each in bundle.documents if each.role in (Role.DESIGN, Role.TASKS)):
        outline = document.outline
        if not (rows := _rows(bundle, outline)):
            continue
        listed = {each.target for found in rows.values() for each in found}
        tables = {row.header for row in rows}
        # A remark under the table, or another cell of it, may account for one.
        near = [range(table.line, table.heading.extent if table.heading else table.end) for table in tables if table]
        listed |= {
            each.target
            for each in bundle.citations
            if each.span.path == outline.path and not each.source and any(each.span.line in lines for lines in near)
        }
        for gap in gaps(bundle, _omitted(bundle, listed)):
            before = _row_before(gap, rows)
            yield Report(
                gap.item.span,
                f"The table of requirements in {document.name} has no row for {gap.name}",
                "Add the row",
                [Fix.of(f"Add a row for {gap.item.label}", _new_rows(outline, before, gap, rows[before][0]))],
                [Related(outline.source.line_span(before.line), "It belongs after this row")],
                cause=("incomplete-trace-table", outline.path),
            )


def _rows(bundle: Bundle, outline: Outline) -> dict[Block, list[Citation]]:
    """The rows whose first cell cites requirements, of the tables that have several."""
    by_line = outline.derive(_body_rows)
    rows = defaultdict(list)
    for each in bundle.citations if by_line else ():
        row = by_line.get(each.span.line) if each.span.path == outline.path and each.kind in _TRACED else None
        if row and each.target and not each.elsewhere and each.span.column < row.cells[1].column:
            rows[row].append(each)
    return rows if len(rows) >= _FEWEST_ROWS else {}


def _body_rows(outline: Outline) -> dict[int, Block]:
    return {each.line: each for each in outline.blocks if each.header and len(each.cells) > 1}


def _omitted(bundle: Bundle, listed: set[Item | None]) -> list[Item]:
    series = defaultdict(list)
    for each in open_requirements(bundle):
        series[each.id.rstrip("0123456789.abcdef")].append(each)
    omitted: list[Item] = []
    for members in series.values():
        lacking = [each for each in members if each.key and listed.isdisjoint([each, each.parent or each])]
        omitted += lacking if len(members) - len(lacking) >= _MOST * len(members) else ()
    return omitted


def _row_before(gap: Gap, rows: dict[Block, list[Citation]]) -> Block:
    places = {row: max(each.target.span for each in found if each.target) for row, found in rows.items()}
    earlier = [row for row, place in places.items() if place < gap.item.span]
    return max(earlier, key=lambda row: (places[row], row.line)) if earlier else next(iter(rows))


def _new_rows(outline: Outline, before: Block, gap: Gap, like: Citation) -> Edit:
    items: Sequence[Item] = [gap.item] if like.kind is gap.item.kind else gap.requirements
    others = " TODO |" * (len(before.cells) - 1)
    return outline.source.insert_after(before.line, "\n".join(f"| {each.id} |{others}" for each in items))
