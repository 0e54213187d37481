"""Reads the nodes and links of a Mermaid flowchart."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

_KEYWORD = re.compile(
    r"(?:flowchart|graph|style|classDef|class|linkStyle|click|direction|accTitle|accDescr)\b(?! *[-=\[])"
)
_SHAPE = r"""\[++[(/\\]?(?:"[^"]*"|[^\]])*+\]+|\(++\[?(?:"[^"]*"|[^)])*+\)+|\{++[^}]*+\}+"""
_NODE = re.compile(rf"\s*(\w(?:[\w/]|[.-](?=\w))*+) ?({_SHAPE})?(?::::[\w-]+)?\s*")
_LINK = re.compile(
    r"(?P<back><)?(?:(?:--|==|-\.)(?![-=.>]|[xo]\s)(?P<inner>[^|>]{1,80}?))?[-=.~]{2,}+(?P<head>>|[xo](?=[\s|]))?"
    r"\s*(?:\|(?P<label>[^|]*)\|)?"
)
_FORBIDDING = re.compile(r"forbid|never|\bnot\b|pro[h]?ibid|nunca|[❌✗✘🚫⛔]", re.IGNORECASE)


class Node(NamedTuple):
    label: str
    line: int
    is_store: bool = False  # Drawn as a cylinder.


class Link(NamedTuple):
    source: str
    target: str
    line: int
    forbidden: bool


@dataclass
class Flowchart:
    nodes: dict[str, Node] = field(default_factory=dict)
    groups: dict[str, list[str]] = field(default_factory=dict)  # The nodes in each subgraph.
    links: list[Link] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)


def read_flowchart(lines: Iterable[tuple[int, str]]) -> Flowchart:
    chart = Flowchart()
    open_groups: list[list[str]] = []
    for number, line in lines:
        for text in filter(None, map(str.strip, re.findall(r'(?:"[^"]*"|[^;])+', line.partition("%%")[0]))):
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
        forbidden = link["head"] == "x" or bool(_FORBIDDING.search(f"{link['inner']} {link['label']}"))
        pairs = [(source, target) for source in sources for target in targets]
        chart.links += [Link(a, b, line, forbidden) for a, b in pairs if link["head"]]
        chart.links += [Link(b, a, line, forbidden) for a, b in pairs if link["back"]]
        if not targets or not (link["head"] or link["back"] or "~" in link[0]):
            chart.unread.append(line)
        members += targets
        sources = targets
    if position < len(text):
        chart.unread.append(line)
    return members


def _read_nodes(chart: Flowchart, line: int, text: str, position: int) -> tuple[list[str], int]:
    names = []
    while node := _NODE.match(text, position):
        name, shape = node.groups()
        if shape:
            label = re.split(r"<br ?/?>|\\n| [—(-]|: ", shape.strip("[](){}/\\\"`' "))[0].strip("`* ")
            chart.nodes[name] = Node(label or name, line, shape.startswith("[("))
        chart.nodes.setdefault(name, Node(name, line))
        names.append(name)
        position = node.end()
        if not text.startswith("&", position):
            break
        position += 1
    return names, position
