"""Follows the wires of text art from node to node.

Wires that touch form a net, and each node that feeds a net comes before each node that the net feeds. Text flows right
and down unless an arrow says otherwise. People and models misalign columns, so a loose end looks a little to each side.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from specloom.formats.loop.drawing.graph import MAX_EDGES, DrawingError, Graph
from specloom.formats.loop.drawing.layout import Layout, Node, Position, Wire

_OPPOSITE = {"N": "S", "S": "N", "W": "E", "E": "W"}
_STEP = {"N": -1, "S": 1, "W": -1, "E": 1}
_RAGGED = 40
_SLACK = (0, -1, 1, -2, 2, -3, 3)


class _End(NamedTuple):
    node: Node
    side: str  # Of the wire, where the node is.
    wire: Wire


@dataclass
class _Net:
    cells: list[Position] = field(default_factory=list)
    sources: list[_End] = field(default_factory=list)
    sinks: list[_End] = field(default_factory=list)


def read_wiring(layout: Layout) -> Graph:
    graph = Graph([(node.label,) for node in layout.nodes], set())
    for net in _Wiring(layout).nets():
        if net.sources and net.sinks:
            _add_edges(net, graph, layout)
        elif (net.sources or net.sinks) and _must_lead_somewhere(net, layout):
            raise DrawingError("has a line that leads nowhere", layout.lines[net.cells[0][0]])
    if not graph.edges and len(layout.nodes) > 1:
        raise DrawingError("has no arrows that join its steps")
    _join_repeats(graph)
    return graph


def _must_lead_somewhere(net: _Net, layout: Layout) -> bool:
    """A dash is punctuation, and a drawing may open and close with an arrow."""
    if all(layout.wires[cell] in (Wire("WE"), Wire("")) for cell in net.cells):
        return False
    rows = [row for row, _ in net.cells]
    if len(net.sources) + len(net.sinks) > 1 and net.sources:
        return any(end.side != "W" for end in net.sources)
    return max(rows) < len(layout.lines) - 1 if net.sources else min(rows) > 0


def _add_edges(net: _Net, graph: Graph, layout: Layout) -> None:
    for node, _, _ in net.sources + net.sinks:
        if any(node.label.count(left) != node.label.count(right) for left, right in ("[]", "()", "{}")):
            raise DrawingError("has brackets that group arrows, or are never closed", layout.lines[node.row])
    if len(net.sources) == 1 or len(net.sinks) == 1 or len(net.sources) * len(net.sinks) > MAX_EDGES:
        graph.join([end.node.index for end in net.sources], [end.node.index for end in net.sinks])
        return
    # A bypass joins a fork and a merge into one net, which does not run backwards.
    for source, _, _ in net.sources:
        ahead = [end.node for end in net.sinks if _is_ahead(end, source)]
        graph.join([source.index], [node.index for node in ahead or [end.node for end in net.sinks]])


def _is_ahead(sink: _End, source: Node) -> bool:
    return sink.node.start >= source.end if sink.side == "E" else sink.side != "S" or sink.node.row > source.row


def _join_repeats(graph: Graph) -> None:
    """A label that ends one line and starts another is one step. One that recurs inside lines is several."""
    fed, feeding = {sink for _, sink in graph.edges}, {source for source, _ in graph.edges}
    repeats: dict[str, list[int]] = defaultdict(list)
    for index in sorted(fed | feeding):
        repeats[graph.names[index][0].strip("[]").lower()].append(index)
    for nodes in repeats.values():
        if len(nodes) > 1:
            graph.join([node for node in nodes if node not in feeding], [node for node in nodes if node in feeding])
            graph.join([node for node in nodes if node in fed], [node for node in nodes if node not in fed])


class _Wiring:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.wires = dict(layout.wires)
        self.parents = {cell: cell for cell in self.wires}
        self.ends: list[tuple[Position, _End]] = []
        self.taken: set[tuple[Position, str]] = set()  # The arms that lead to something.
        self.sides: dict[Node, set[str]] = defaultdict(set)  # Where each node has a wire.
        self.beside: dict[tuple[Position, str], Position] = {}  # The next cell in use in a row, across blanks.
        cells = sorted([*self.wires, *layout.covered])
        for left, right in pairwise(cells):
            if left[0] == right[0]:
                self.beside[left, "E"], self.beside[right, "W"] = right, left
        self.last = {cell[0]: cell for cell in cells}
        self.first = {cell[0]: cell for cell in reversed(cells)}

    def nets(self) -> list[_Net]:
        for step in (self._bend, self._link_across, self._link_down, self._snap, self._touch, self._brush, self._wrap):
            for cell in self.wires:
                step(cell)
        nets: dict[Position, _Net] = defaultdict(_Net)
        for cell in self.wires:
            nets[self._net(cell)].cells.append(cell)
        backward = {self._net(cell) for cell, wire in self.wires.items() if wire.head in ("N", "W")}
        for cell, end in self.ends:
            is_sink = end.side == end.wire.head or (self._net(cell) not in backward and end.side in "SE")
            (nets[self._net(cell)].sinks if is_sink else nets[self._net(cell)].sources).append(end)
        return list(nets.values())

    def _bend(self, cell: Position) -> None:
        """A slanted line with something right beside it is a corner."""
        wire = self.wires[cell]
        for side in "EW" if wire.slant else "":
            other = self.beside.get((cell, side))
            if other and abs(other[1] - cell[1]) <= 2 and (other not in self.wires or "E" in self.wires[other].arms):
                vertical = "N" if (side == "E") == (wire.slant > 0) else "S"
                head = "E" if wire.head and side == "E" else wire.head
                self.wires[cell] = Wire(vertical + side, head, wire.slant)
                return

    def _link_across(self, cell: Position) -> None:
        wire = self.wires[cell]
        for side in "WE":
            other = self.beside.get((cell, side))
            if other in self.layout.covered and (side in wire.arms):
                self._attach(cell, side, self.layout.covered[other])
            elif other in self.wires and side == "E":
                facing = ("E" in wire.arms) + ("W" in self.wires[other].arms)
                gap = other[1] - cell[1] - 1
                if (facing and gap == 0) or (gap == 1 and facing and (facing == 2 or wire.head != "W")):
                    self._link(cell, side, other)

    def _link_down(self, cell: Position) -> None:
        wire = self.wires[cell]
        for side in "NS":
            step = _STEP[side]
            for other in ((cell[0] + step, cell[1] + step * wire.slant), (cell[0] + step, cell[1])):
                if other in self.wires and (side in wire.arms or not (wire.arms or self.wires[other].arms)):
                    # A corner that meets a plain line may yet find its partner a column away.
                    if self.wires[other].arms != "WE" or not self._open_arm_near(cell, side):
                        self._link(cell, side, other)
                    break

    def _snap(self, cell: Position) -> None:
        """Joins a loose end with no node before it to a loose end nearby."""
        for side in self._loose(cell):
            has_node = (cell[0] + _STEP[side], cell[1]) in self.layout.covered
            if not has_node and (other := self._open_arm_near(cell, side) or self._ragged_partner(cell, side)):
                self._link(cell, side, other)

    def _ragged_partner(self, cell: Position, side: str) -> Position | None:
        """Branches of unequal length end in corners that are far apart. Only a single candidate will do."""
        row = cell[0] + _STEP[side]
        if "W" not in self.wires[cell].arms or any((row, cell[1] + shift) in self.layout.covered for shift in _SLACK):
            return None
        near = [(row, column) for column in range(cell[1] - _RAGGED, cell[1] + _RAGGED)]
        corners = [each for each in near if each in self.wires and "W" in self.wires[each].arms]
        partners = [each for each in corners if _OPPOSITE[side] in self._loose(each)]
        return partners[0] if len(partners) == 1 else None

    def _touch(self, cell: Position) -> None:
        for side in self._loose(cell):
            row = cell[0] + _STEP[side]
            near = [(row, cell[1] + _STEP[side] * self.wires[cell].slant + shift) for shift in _SLACK]
            if node := next((self.layout.covered[each] for each in near if each in self.layout.covered), None):
                self._attach(cell, side, node)
            elif other := next((each for each in near if each in self.wires), None):
                self._link(cell, side, other)
            elif 0 <= row < len(self.layout.lines) and self._is_part_of_a_line(cell):
                raise DrawingError("has a line that leads nowhere", self.layout.lines[cell[0]])

    def _brush(self, cell: Position) -> None:
        """A node that no line leaves joins one that passes it, and a `+` joins a node that lacks a line."""
        left = self.layout.covered.get(self.beside.get((cell, "W"), (-1, -1)))
        if left and not self.sides[left] & {"E", "S", "N"}:
            self._attach(cell, "W", left)
        if self.wires[cell].arms:
            return
        if (right := self.layout.covered.get(self.beside.get((cell, "E"), (-1, -1)))) and not self.sides[right]:
            self._attach(cell, "E", right)
        for side, busy in (("N", {"E", "S"}), ("S", {"W", "N"})):
            node = self.layout.covered.get((cell[0] + _STEP[side], cell[1]))
            if node and not self.sides[node] & busy:
                self._attach(cell, side, node)

    def _wrap(self, cell: Position) -> None:
        """An arrow that ends or opens a row continues the line, unless it stands under another arrow."""
        row, wire = cell[0], self.wires[cell]
        if wire.head == "E" and cell == self.last[row] and (below := self.first.get(row + 1)):
            self._continue(cell, "E", below)
        if (
            wire.arms == "WE"
            and cell == self.first[row]
            and (cell, "E") in self.taken
            and (above := self.last.get(row - 1))
        ):
            aligned = (row - 1, cell[1])
            if self.wires.get(aligned) == wire and aligned != self.first[row - 1]:
                self._link(cell, "N", aligned)
            elif not {(cell, "N"), (cell, "S"), (cell, "W")} & self.taken:
                self._continue(cell, "W", above)

    def _continue(self, cell: Position, side: str, other: Position) -> None:
        if other in self.wires:
            self._link(cell, side, other)
        else:
            self._attach(cell, side, self.layout.covered[other])

    def _loose(self, cell: Position) -> Iterator[str]:
        return (side for side in "NS" if side in self.wires[cell].arms and (cell, side) not in self.taken)

    def _open_arm_near(self, cell: Position, side: str) -> Position | None:
        near = [(cell[0] + _STEP[side], cell[1] + shift) for shift in _SLACK]
        wires = [each for each in near if each in self.wires and _OPPOSITE[side] in self._loose(each)]
        return next((each for each in wires if not self._faces_its_partner(each, _OPPOSITE[side])), None)

    def _faces_its_partner(self, cell: Position, side: str) -> bool:
        other = self.wires.get((cell[0] + _STEP[side], cell[1]))
        return other is not None and _OPPOSITE[side] in other.arms

    def _is_part_of_a_line(self, cell: Position) -> bool:
        return len(self.wires[cell].arms) > 2 or any((cell, side) in self.taken for side in _OPPOSITE)

    def _attach(self, cell: Position, side: str, node: Node) -> None:
        self.ends.append((cell, _End(node, side, self.wires[cell])))
        self.taken.add((cell, side))
        self.sides[node].add(_OPPOSITE[side])

    def _link(self, cell: Position, side: str, other: Position) -> None:
        self.parents[self._net(other)] = self._net(cell)
        self.taken |= {(cell, side), (other, _OPPOSITE[side])}

    def _net(self, cell: Position) -> Position:
        while self.parents[cell] != cell:
            self.parents[cell] = cell = self.parents[self.parents[cell]]
        return cell
