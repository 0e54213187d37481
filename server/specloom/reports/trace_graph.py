"""One bundle as requirements, decisions and tasks in columns: what the HTML page and the Mermaid diagram both draw."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from specloom.model import Analysis, Bundle, Finding, Item, Kind, LinkBasis, Tag
from specloom.model.coverage import with_tasks
from specloom.model.gaps import gap_findings, leaves_gap


class Column(IntEnum):
    REQUIREMENTS = 0
    DECISIONS = 1
    TASKS = 2


_ALWAYS_DRAWN = {
    Kind.STORY: Column.REQUIREMENTS,
    Kind.REQUIREMENT: Column.REQUIREMENTS,
    Kind.CLARIFICATION: Column.REQUIREMENTS,
    Kind.DECISION: Column.DECISIONS,
    Kind.TASK: Column.TASKS,
}
# These need no task, so they are drawn only when they have a link or a gap.
_DRAWN_IF_TRACED = {
    Kind.OUTCOME: Column.REQUIREMENTS,
    Kind.RESEARCH: Column.REQUIREMENTS,
    Kind.PRINCIPLE: Column.REQUIREMENTS,
    Kind.ADR: Column.DECISIONS,
    Kind.COMPONENT: Column.DECISIONS,
    Kind.PROPERTY: Column.DECISIONS,
}
_COLUMNS = _ALWAYS_DRAWN | _DRAWN_IF_TRACED


@dataclass(eq=False)
class Node:
    key: int
    item: Item
    findings: list[Finding] = field(default_factory=list)
    has_task: bool = False
    places_in_code: list[Item] = field(default_factory=list)

    @property
    def column(self) -> Column:
        return _COLUMNS[self.item.kind]

    @property
    def gaps(self) -> list[str]:
        """Only a finding makes a gap, so the picture follows the same conventions and suppressions as `check`."""
        return list(dict.fromkeys(str(finding.family) for finding in self.findings if self._is_gap(finding)))

    @property
    def other_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not self._is_gap(finding)]

    def _is_gap(self, finding: Finding) -> bool:
        return leaves_gap(finding, has_task=self.has_task)

    @property
    def state(self) -> str | None:
        tags = (tag.value for tag in (Tag.RETIRED, Tag.DEFERRED, Tag.DEFECT) if tag in self.item.tags)
        return next(tags, self.item.state)


class Edge(NamedTuple):
    left: Node
    right: Node
    score: float | None  # None for a cited link.
    basis: LinkBasis


@dataclass
class Graph:
    nodes: list[Node]
    edges: list[Edge]

    def columns(self) -> dict[Column, list[Node]]:
        """The columns that have something in them."""
        columns = {column: [node for node in self.nodes if node.column is column] for column in Column}
        return {column: nodes for column, nodes in columns.items() if nodes}


def trace_graph(analysis: Analysis) -> Graph:
    bundle = analysis.bundle
    items = dict.fromkeys(item for item in [*bundle.items, *bundle.borrowed] if item.kind in _COLUMNS)
    served = with_tasks(bundle.items, bundle.links)
    nodes = {item: Node(key, item, has_task=item in served) for key, item in enumerate(items)}
    _attach_findings(analysis, nodes)
    for item, node in nodes.items():
        node.places_in_code = [link.source for link in bundle.links_to(item) if link.source.kind is Kind.CODE]
    edges = _edges(bundle, nodes)
    linked = {node for edge in edges for node in (edge.left, edge.right)}
    drawn = [
        node
        for item, node in nodes.items()
        if node in linked or node.gaps or (item.kind in _ALWAYS_DRAWN and item not in bundle.borrowed)
    ]
    return Graph(drawn, edges)


def _holder(item: Item | None, nodes: dict[Item, Node]) -> Node | None:
    """An item that is not drawn, such as a scenario, is stood for by the one that it is in."""
    while item and item not in nodes:
        item = item.parent
    return nodes[item] if item else None


def _edges(bundle: Bundle, nodes: dict[Item, Node]) -> list[Edge]:
    """One edge for each pair of linked nodes in different columns. The surest link stands for them."""
    edges: dict[tuple[Node, Node], Edge] = {}
    for link in sorted(bundle.links, key=lambda link: link.basis.doubt):
        source, target = _holder(link.source, nodes), _holder(link.target, nodes)
        if source and target and source.column is not target.column:
            left, right = sorted((source, target), key=lambda node: node.column)
            score = None if link.basis is LinkBasis.CITED else round(link.score, 2)
            edges.setdefault((left, right), Edge(left, right, score, link.basis))
    return list(edges.values())


def _attach_findings(analysis: Analysis, nodes: dict[Item, Node]) -> None:
    innermost: dict[tuple[str, int], Item] = {}
    criteria = defaultdict(list)
    for item in sorted(analysis.bundle.items, key=lambda item: item.extent.line - item.extent.end_line):
        innermost.update(dict.fromkeys(_lines(item), item))
        if item in nodes and item.parent and item.parent.kind is Kind.GROUP:
            criteria[item.parent].append(nodes[item])
    for finding in dict.fromkeys([*analysis.findings, *gap_findings(analysis.findings)]):
        subject = innermost.get(finding.item_line)
        if subject and subject in criteria and finding.is_gap:
            for node in criteria[subject]:
                node.findings.append(finding)
        elif holder := _holder(subject, nodes):
            holder.findings.append(finding)


def _lines(item: Item) -> Iterator[tuple[str, int]]:
    return ((item.extent.path, line) for line in item.extent.lines)
