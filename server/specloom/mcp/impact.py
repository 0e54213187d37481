"""The `impact` tool: what a change to an item would touch, and what the changes since a revision did."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom import service
from specloom.ide.dependents import Dependent, with_dependents
from specloom.ide.in_code import places_in_code
from specloom.ide.navigation import references
from specloom.ide.relations import Relation, summary
from specloom.mcp.fence import Fence
from specloom.mcp.findings import incomplete, report
from specloom.mcp.items import look_up
from specloom.model import Analysis, Item, Kind
from specloom.model.history import ShownChanges
from specloom.reports.trace_text import change_lines, describe
from specloom.text import Span, abridged, one_line, place_label
from specloom.workspace.workspace import Workspace

_NEEDS = (Kind.REQUIREMENT, Kind.GROUP)
_UNCITED = "This bundle's tasks do not as a rule cite requirements, so a task that builds it may be missing here."


def impact_of_item(fence: Fence, written: str, target: str) -> list[str]:
    selection, mention = look_up(fence, written, target)
    workspace = selection.workspace
    reached = fence.shown(with_dependents(workspace, mention), lambda each: each.item.span.path, "item")
    start, *dependents = reached
    code = _code(workspace, reached)
    cited = references(workspace, mention, with_definition=False)
    others = [
        span for span in cited if span not in code and not any(each.item.extent.overlaps(span) for each in dependents)
    ]
    counted = summary([Relation(each.item, each.basis, each.analysis) for each in dependents])
    lines = [
        _entry(fence, start, start.item),
        f"Depends on it: {counted}" if dependents else "No item is linked to it.",
        *(
            [_UNCITED]
            if start.item.kind in _NEEDS and not start.analysis.bundle.conventions.tasks_cite_requirements
            else []
        ),
        *(f"- {_entry(fence, each, start.item)}" for each in dependents if not _is_scenario_of_another(each)),
        *_section("Files that these name:", _files(fence, reached)),
        *_section("Code that cites these:", _places(fence, code)),
        *_section("Also cited at:", _places(fence, others)),
    ]
    return [*incomplete(workspace), *map(one_line, lines)]


def impact_since(fence: Fence, ref: str, target: str) -> list[str]:
    selection = fence.select(target, ref)
    comparison = service.compared(selection, in_full=True)
    analyses = service.traced(selection.workspace, selection.locations, changes=True, partly=True)
    changes = [
        *(f"Removed: {fence.name(path)}" for path in comparison.removed),
        *(f"Moved: {fence.name(old)} to {fence.name(new)}" for new, old in comparison.renamed.items()),
        *(line for each in analyses for line in _changes(fence, each)),
    ]
    heading = f"Changed since {ref}. <- marks what depends on an item, and -> what a task serves:"
    return [
        *incomplete(selection.workspace, comparison.results),
        "What the changes broke or left out of date:",
        *report(fence, comparison.results),
        *map(one_line, [heading, *changes] if changes else [f"No item has changed since {ref}."]),
    ]


def _changes(fence: Fence, analysis: Analysis) -> Iterator[str]:
    bundle = analysis.bundle
    if not (changes := bundle.fact(ShownChanges)):
        return
    if changes.history.unavailable:
        yield f"{fence.name(bundle.path)} was not compared: {changes.history.unavailable}"
        return
    inside = set(fence.shown(bundle.items, lambda each: each.span.path, "item"))
    bundle.items = [each for each in bundle.items if each in inside]
    bundle.remove_links({link for link in bundle.links if not inside >= {link.source, link.target}})
    yield fence.name(bundle.path)
    yield from change_lines(bundle, changes.history)


def _is_scenario_of_another(each: Dependent) -> bool:
    """Those are only counted: they stand right under their requirement, and would bury the tasks."""
    return each.item.kind is Kind.SCENARIO and each.item.parent is each.through


def _entry(fence: Fence, each: Dependent, start: Item) -> str:
    above, way = each.through, ""
    if above and each.item.parent is above:
        way = f"part of {above.label}"
    elif above and above is not start and fence.shows(above.span.path):
        way = f"through {above.label}"
    remarks = ", ".join(filter(None, [way, each.basis.remark]))
    return f"{place_label(each.item.span, fence.root)}: {describe(each.item)}{f' ({remarks})' if remarks else ''}"


def _files(fence: Fence, reached: Sequence[Dependent]) -> list[str]:
    namers: dict[str, list[str]] = defaultdict(list)
    for each in reached:
        for path in (one for one in each.analysis.bundle.path_mentions if one.item is each.item):
            namers[fence.name(path.resolved) if path.resolved else f"{path.path}, not found"].append(each.item.label)
    return [f"{name} ({abridged(labels)})" for name, labels in sorted(namers.items())]


def _code(workspace: Workspace, reached: Sequence[Dependent]) -> list[Span]:
    homes = {each.analysis.location: each.analysis for each in reached}
    return [
        span
        for location, home in homes.items()
        for span in places_in_code(
            workspace, home, [each.item for each in reached if each.analysis.location == location]
        )
    ]


def _places(fence: Fence, spans: Sequence[Span]) -> list[str]:
    """A line for each file."""
    lines: dict[str, dict[int, None]] = defaultdict(dict)
    for span in sorted(fence.shown(spans, lambda each: each.path, "citation")):
        lines[span.path][span.line + 1] = None
    return [f"{fence.name(path)}:{', '.join(map(str, numbers))}" for path, numbers in lines.items()]


def _section(heading: str, entries: Sequence[str]) -> list[str]:
    return [heading, *(f"- {each}" for each in entries)] if entries else []
