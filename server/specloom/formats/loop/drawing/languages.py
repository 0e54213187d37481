"""Tells which kind a drawing is, and reads Graphviz dot and Mermaid flowcharts."""

import re
from functools import lru_cache
from itertools import pairwise

from specloom.formats.loop.drawing.graph import MAX_DRAWING_CHARACTERS, DrawingError, Graph
from specloom.formats.loop.drawing.layout import lay_out
from specloom.formats.loop.drawing.wiring import read_wiring
from specloom.markdown.flowchart import read_flowchart
from specloom.text import regex

_DOT = regex(r"^[ \t]*+(?:strict +)?(?:di)?graph\b[^\n{]{0,200}+\s{0,9}\{", re.MULTILINE)
_MERMAID = regex(r"^[ \t]*+(?:flowchart|graph)(?: +(?:T[DB]|BT|LR|RL))?[ \t]*+(?:;|$)", re.MULTILINE)
_STAGE = regex(r"\s*+(?:wave|stage|phase|batch|step|round) \d+[^:]{0,40}:([^→>]*)", re.IGNORECASE)
_MAX_DEPTH = 32
_DOT_TOKEN = regex(
    r'(?P<comment>//[^\n]*|#[^\n]*|/\*.*?(?:\*/|\Z))|(?P<name>"(?:[^"\\]|\\.)*+"|\w(?:[\w.]|-(?=\w))*+)|->|--|\S',
    re.DOTALL,
)
_DOT_DEFAULTS = ("node", "edge", "graph")


@lru_cache(maxsize=32)
def read_drawing(text: str) -> Graph:
    """Raises DrawingError, and nothing else."""
    if len(text) > MAX_DRAWING_CHARACTERS:
        raise DrawingError(f"is longer than the limit of {MAX_DRAWING_CHARACTERS:,} characters")
    if start := _DOT.search(text):
        return read_dot(text, start.end())
    if start := _MERMAID.search(text):
        return read_mermaid(text, start.end())
    lines = text.split("\n")
    stages = [_STAGE.fullmatch(line) for line in lines if line.strip(" |│↓▼v")]
    if len(stages) > 1 and all(stages):
        names: list[tuple[str, ...]] = [(stage[1],) for stage in stages if stage]
        return Graph(names, {(index, index + 1) for index in range(len(names) - 1)})
    return read_wiring(lay_out(lines))


class _Names:
    def __init__(self) -> None:
        self.graph = Graph([], set(), has_lone_nodes=True)
        self._known: dict[str, int] = {}

    def node(self, name: str) -> int:
        if name not in self._known:
            self._known[name] = len(self.graph.names)
            self.graph.names.append((_unquoted(name),))
        return self._known[name]

    def label(self, node: int, label: str) -> None:
        self.graph.names[node] = (_unquoted(label), self.graph.names[node][-1])


def _unquoted(text: str) -> str:
    return re.sub(r"\\[nlr]|<br ?/?>", " ", text.strip('"'))


def read_dot(text: str, start: int) -> Graph:
    """`start` is just past the graph's opening brace."""
    parser = _Dot(text, start)
    parser.block(0)
    return parser.names.graph


class _Dot:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.names = _Names()
        self.tokens = [token for token in _DOT_TOKEN.finditer(text, start) if not token["comment"]][::-1]

    def block(self, depth: int) -> list[int]:
        """Reads statements up to the closing brace, and returns their nodes."""
        if depth > _MAX_DEPTH:
            raise DrawingError(f"nests deeper than the limit of {_MAX_DEPTH} levels")
        inside: dict[int, None] = {}
        while not self._accept("}"):
            if self._peek() in _DOT_DEFAULTS:
                self._take()
                self._attributes()
            elif self._peek(1) == "=":
                del self.tokens[-3:]
            elif not self._accept(";") and not self._accept(","):
                inside |= dict.fromkeys(self._statement(depth))
        return list(inside)

    def _statement(self, depth: int) -> list[int]:
        chain = [self._operand(depth)]
        while self._accept("->"):
            chain.append(self._operand(depth))
        attributes = self._attributes()
        if len(chain) == 1 and "label" in attributes:
            for node in chain[0]:
                self.names.label(node, attributes["label"])
        if "invis" not in attributes.get("style", ""):  # Such an edge only steers the layout.
            for sources, sinks in pairwise(chain):
                self.names.graph.join(sources, sinks)
        return [node for nodes in chain for node in nodes]

    def _operand(self, depth: int) -> list[int]:
        if self._accept("subgraph") and self._peek() != "{":
            self._take()
        if self._accept("{"):
            return self.block(depth + 1)
        nodes = [self._node()]
        while self._accept(","):
            nodes.append(self._node())
        return nodes

    def _node(self) -> int:
        token = self._take()
        if not token["name"]:
            cause = "has an edge with no direction" if token[0] == "--" else f"is not valid dot at {token[0]}"
            raise DrawingError(cause, self.text.count("\n", 0, token.start()))
        while self._accept(":"):  # A port.
            self._take()
        return self.names.node(token[0].strip('"'))

    def _attributes(self) -> dict[str, str]:
        found = {}
        while self._accept("["):
            while not self._accept("]"):
                key = self._take()[0]
                if self._accept("="):
                    found[key] = self._take()[0]
        return found

    def _peek(self, ahead: int = 0) -> str:
        return self.tokens[-1 - ahead][0] if ahead < len(self.tokens) else ""

    def _accept(self, text: str) -> bool:
        return self._peek() == text and bool(self.tokens.pop())

    def _take(self) -> re.Match[str]:
        if not self.tokens:
            raise DrawingError("has a brace or bracket that is never closed")
        return self.tokens.pop()


def read_mermaid(text: str, start: int) -> Graph:
    """`start` is just past the line that declares the flowchart."""
    chart, names = read_flowchart(enumerate(text[start:].split("\n"), text.count("\n", 0, start))), _Names()
    for line, where in chart.unread.items():
        raise DrawingError(f"is not valid Mermaid at {where}", line)
    for name, node in chart.nodes.items():
        if name in chart.groups:
            raise DrawingError("has an arrow that joins a whole subgraph", node.line)
        names.label(names.node(name), node.text)
    for link in chart.links:
        names.graph.join([*map(names.node, link.sources)], [*map(names.node, link.targets)])
    return names.graph
