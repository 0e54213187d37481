"""Sorts the characters of text art into nodes and wires, on a grid."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple
from unicodedata import east_asian_width

from specloom.formats.loop.drawing.graph import DrawingError
from specloom.text import regex

Position = tuple[int, int]  # Row and column.


class Wire(NamedTuple):
    arms: str  # The sides that it leaves by: some of N, S, W and E.
    head: str = ""  # The side that its arrow points to.
    slant: int = 0  # The columns that it moves for each row down.


_SHAPES = {
    "-─━═=—–╌┄": Wire("WE"),
    "|│┃║╎┆": Wire("NS"),
    "┌┏╔╭": Wire("SE"),
    "┐┓╗╮": Wire("SW"),
    "└┗╚╰`": Wire("NE"),
    "┘┛╝╯": Wire("NW"),
    "├┣╠": Wire("NSE"),
    "┤┫╣": Wire("NSW"),
    "┬┳╦": Wire("SWE"),
    "┴┻╩": Wire("NWE"),
    "┼╋╬": Wire("NSWE"),
    "+": Wire(""),  # It joins whatever leads to it.
    ">→⟶⇒⟹➜➔➡▶►▸▷⇢": Wire("WE", "E"),
    "<←⟵⇐◀◄◁": Wire("WE", "W"),
    "vV↓⇓⬇▼▽▾": Wire("NS", "S"),
    "^↑⇑⬆▲△": Wire("NS", "N"),
    "↳⤷": Wire("NE", "E"),
    "\\╲": Wire("NS", slant=1),
    "/╱": Wire("NS", slant=-1),
    "↘": Wire("NS", "S", 1),
    "↙": Wire("NS", "S", -1),
    "↗": Wire("NS", "N", -1),
}
_WIRES = {character: wire for characters, wire in _SHAPES.items() for character in characters}
_LETTER = "[^\\s" + re.escape("".join(_WIRES).replace("vV", "")) + "]"
_ENCLOSED = r"\[(?:[^\[\]]|\[[^\[\]]{0,99}+\]){0,300}+\]|\((?:[^()→>]|\([^()→>]{0,99}+\)){0,300}+\)|\{[^{}→>]{0,300}+\}"
_TOKEN = regex(rf"{_ENCLOSED}|(?![vV](?!\w))(?:{_LETTER}|(?<=\w)[-–/=](?=\w))++")
_BARRIER = regex(r" *+([-─━═=]{3,}+ *+\[?([^-─━═=\[\]→>|│+]++)\]? *+[-─━═=]{3,}+) *")
_BOX_TOP = regex(r"[┌┏╔╭+][-─━═=┴╧╨▼v]++(?:\+[-]++)?[┐┓╗╮+]")
_BOX_BOTTOM = regex(r"[└┗╚╰+][-─━═=┬╤╥+]+[┘┛╝╯+]")
_BOX_SIDES = frozenset("|│┃║├┤╟╢+")
_BOX_HEIGHT = 12
_NAMES_A_TASK = regex(r"\W*+(?:tasks? |t-?)?\d|\W*+t-", re.IGNORECASE)
_IN_A_LINE = regex(r"[-─](?:[-─]{2}|  )[-─>→]")
_SEPARATORS = "‖∥,&"
_MAX_CELLS = 50_000
_MAX_WIRES = 5_000


@dataclass(eq=False)
class Node:
    index: int
    label: str
    row: int
    start: int
    end: int


@dataclass
class Layout:
    lines: list[int]  # The line that each row comes from. Blank lines make no row.
    nodes: list[Node] = field(default_factory=list)
    covered: dict[Position, Node] = field(default_factory=dict)
    wires: dict[Position, Wire] = field(default_factory=dict)

    def add(self, label: str, row: int, start: int, end: int, height: int = 1) -> None:
        self.nodes.append(Node(len(self.nodes), " ".join(label.replace("\0", "").split()), row, start, end))
        self.cover(self.nodes[-1], range(row, row + height), start, end)

    def cover(self, node: Node, rows: range, start: int, end: int) -> None:
        self.covered.update({(row, column): node for row in rows for column in range(start, end)})


def lay_out(lines: list[str]) -> Layout:
    layout = Layout([number for number, line in enumerate(lines) if line.strip()])
    rows = [_as_shown(lines[number]) for number in layout.lines]
    if sum(map(len, rows)) > _MAX_CELLS:
        raise DrawingError(f"covers more cells than the limit of {_MAX_CELLS:,}")
    for row in range(len(rows)):
        _take_boxes(rows, row, layout)
        _take_row(rows[row], row, layout)
    if len(layout.wires) > _MAX_WIRES:
        raise DrawingError(f"has more line characters than the limit of {_MAX_WIRES:,}")
    return layout


def _as_shown(line: str) -> str:
    """One character for each column on a screen."""
    line = line.replace("\ufe0f", "").rstrip()
    if not line.isascii():
        line = "".join(each + "\0" if east_asian_width(each) in "WF" else each for each in line)
    return line.expandtabs(4)


def _take_boxes(rows: list[str], row: int, layout: Layout) -> None:
    """Makes a node of each box whose top is in this row, and wipes it from the rows."""
    for top in _BOX_TOP.finditer(rows[row]):
        start, end = top.span()
        inside: list[str] = []
        for below in range(row + 1, min(row + _BOX_HEIGHT, len(rows))):
            text = rows[below][start:end]
            if len(text) == end - start and _BOX_BOTTOM.fullmatch(text) and any(map(str.isalnum, "".join(inside))):
                if re.search(r"→|->|[┌╭↓▼]", " ".join(inside)):
                    raise DrawingError("has a drawing inside a box", layout.lines[row])
                layout.add(" ".join(inside), row, start, end, below - row + 1)
                rows[row : below + 1] = [
                    each[:start] + " " * (end - start) + each[end:] for each in rows[row : below + 1]
                ]
                break
            if len(text) < end - start or text[0] not in _BOX_SIDES or text[-1] not in _BOX_SIDES:
                break
            inside.append(text[1:-1])


def _take_row(text: str, row: int, layout: Layout) -> None:
    if barrier := _BARRIER.fullmatch(text):
        layout.add(barrier[2], row, *barrier.span(1))
        return
    for start, end in _labels(text):
        above = layout.covered.get((row - 1, (start + end) // 2))
        beside = text[max(0, start - 2) : start] + text[end : end + 2]
        is_remark = text[start] != "[" and not _NAMES_A_TASK.match(text, start, end) and not beside.strip()
        if text[start] != "[" and _IN_A_LINE.fullmatch(beside) and not _NAMES_A_TASK.match(text, start, end):
            layout.wires.update({(row, column): Wire("WE") for column in range(start, end)})  # An arrow's label.
        elif above and is_remark:  # A second line of the label.
            layout.cover(above, range(row, row + 1), start, end)
        else:
            layout.add(text[start:end], row, start, end)
    for column, character in enumerate(text):
        if character in _WIRES and (row, column) not in layout.covered:
            layout.wires.setdefault((row, column), _WIRES[character])


def _labels(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for token in _TOKEN.finditer(text):
        if spans and _continues(text[spans[-1][1] - 1], text[spans[-1][1] : token.start()], token[0]):
            spans[-1] = spans[-1][0], token.end()
        else:
            spans.append(token.span())
    return spans


def _continues(last: str, gap: str, token: str) -> bool:
    if gap.strip():
        return gap.strip() == "||" or gap in (" + ", " / ") or (gap in (" - ", " — ", " – ") and token[0] != "[")
    is_remark = token[0] == "(" and last != ")" and not _NAMES_A_TASK.match(token)
    if last in _SEPARATORS or token[0] in _SEPARATORS or is_remark:
        return True
    return len(gap) < 2 and (last, token[0]) != ("]", "[")
