"""Reads the nodes and links of a Mermaid flowchart."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from specloom.text import regex

_STATEMENT = regex(r'(?:"[^"]*"|[^;])+')
_COMMENT = regex(r'("[^"]*")|%%.*')
_KEYWORD = regex(r"(?:flowchart|graph|style|classDef|class|linkStyle|click|direction|accTitle|accDescr)\b(?! *[-=\[])")
_SHAPE = r"""\[++[(/\\]?(?:"[^"]*"|[^\]])*+\]+|\(++\[?(?:"[^"]*"|[^)])*+\)+|\{++(?:"[^"]*"|[^}])*+\}+"""
_NODE = regex(rf"\s*(\w(?:[\w/]|[.-](?=\w))*+) ?({_SHAPE})?(?::::[\w-]+)?\s*")
_LINK = regex(
    r"(?P<back><)?(?:(?:--|==|-\.)(?![-=.>]|[xo]\s)(?P<inner>[^|>]{1,80}?))?[-=.~]{2,}+(?P<head>>|[xo](?=[\s|]))?"
    r"\s*(?:\|(?P<label>[^|]*)\|)?"
)


class Node(NamedTuple):
    text: str  # What its shape holds, or else its name.
    line: int
    is_store: bool = False  # Drawn as a cylinder.

    @property
    def label(self) -> str:
        """The text up to the first break or remark."""
        return re.split(r"<br ?/?>|\\n| [—(-]|: ", self.text)[0].strip("`* ") or self.text


class Link(NamedTuple):
    sources: Sequence[str]
    targets: Sequence[str]
    line: int
    head: str  # `>`, `x` or `o`; empty for a plain line.
    text: str


@dataclass
class Flowchart:
    nodes: dict[str, Node] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)  # The nodes in each subgraph.
    links: list[Link] = field(default_factory=list)
    unread: dict[int, str] = field(default_factory=dict)  # By line, the text at which it stops making sense.


def read_flowchart(lines: Iterable[tuple[int, str]]) -> Flowchart:
    chart = Flowchart()
    open_groups: list[list[str]] = []
    for number, line in lines:
        for text in filter(None, map(str.strip, _STATEMENT.findall(_COMMENT.sub(r"\1", line)))):
            if text.startswith("subgraph"):
                name = _NODE.match(text, len("subgraph"))
                open_groups.append(chart.groups.setdefault(name[1] if name else text, []))
            elif text == "end":
                del open_groups[-1:]
            elif not _KEYWORD.match(text):
                members = _read_chain(chart, number, text)
                for group in open_groups:
                    group.extend(members)
    return chart


def _read_chain(chart: Flowchart, line: int, text: str) -> list[str]:
    """Reads `A & B --> C --> D`, and gives its nodes."""
    sources, position = _read_nodes(chart, line, text, 0)
    members = list(sources)
    while sources and (link := _LINK.match(text, position)):
        targets, position = _read_nodes(chart, line, text, link.end())
        label = f"{link['inner'] or ''} {link['label'] or ''}"
        if link["head"] or not (link["back"] or "~" in link[0]):  # `~~~` only steers the layout.
            chart.links.append(Link(sources, targets, line, link["head"] or "", label))
        if link["back"]:
            chart.links.append(Link(targets, sources, line, link["head"] or ">", label))
        if not targets:
            chart.unread.setdefault(line, text[position : position + 1] or link[0].strip())
        members += targets
        sources = targets
    if position < len(text):
        chart.unread.setdefault(line, text[position])
    return members


def _read_nodes(chart: Flowchart, line: int, text: str, position: int) -> tuple[list[str], int]:
    names = []
    while node := _NODE.match(text, position):
        name, shape = node.groups()
        if shape:
            chart.nodes[name] = Node(shape.strip("[](){}/\\\"`' ") or name, line, shape.startswith("[("))
        chart.nodes.setdefault(name, Node(name, line))
        names.append(name)
        position = node.end()
        if not text.startswith("&", position):
            break
        position += 1
    return names, position
