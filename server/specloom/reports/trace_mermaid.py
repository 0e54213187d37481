"""The trace as a Mermaid flowchart, small enough for a pull request to draw."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from specloom.model import Analysis, LinkBasis, State
from specloom.reports import summary
from specloom.reports.trace_graph import Column, Edge, Graph, Node, trace_graph
from specloom.text import count, one_line, paths, regex, shorten

# Mermaid 11's default limits, beyond which it draws an error in place of the diagram.
MOST_EDGES = 500
MOST_CHARACTERS = 50_000

_ARROWS = {LinkBasis.CITED: "-->", LinkBasis.MODEL: "-. model .->", LinkBasis.INFERRED: "-.->"}
_SHAPES = {Column.REQUIREMENTS: '["{}"]', Column.DECISIONS: '{{{{"{}"}}}}', Column.TASKS: '(["{}"])'}
# Only outlines are coloured, so that both of Mermaid's themes stay readable.
_CLASSES = ["  classDef gap stroke:#d1242f,stroke-width:3px", "  classDef done stroke:#2da44e,stroke-width:2px"]
_NOT_PLAIN = regex(r"[^\w ,./()'-]|_")

Drawing = Callable[[Graph, str], Iterator[str]]


def trace_mermaid(analyses: Sequence[Analysis], base: str) -> str:
    """The whole trace; or, if Mermaid would refuse that, only the gaps; or only each bundle's counts."""
    graphs = [
        (f"{paths.relative(result.path, base)} {summary.describe(result)}", trace_graph(each))
        for each in analyses
        if (result := each.result(with_symbols=False)).is_listed
    ]
    if sum(len(_drawn_edges(graph)) for _, graph in graphs) <= MOST_EDGES:
        whole = _diagram(graphs, _everything)
        if len(whole) <= MOST_CHARACTERS:
            return whole
    gaps = _diagram(graphs, _gaps_only)
    return gaps if len(gaps) <= MOST_CHARACTERS else _diagram(graphs, _counts_only)


def _diagram(graphs: Sequence[tuple[str, Graph]], draw: Drawing) -> str:
    lines = ["flowchart LR"]
    for number, (title, graph) in enumerate(graphs):
        body = [f"    {line}" for line in draw(graph, f"b{number}_")]
        lines += [f'  subgraph b{number}["{_text(title)}"]', "    direction LR", *body, "  end"] if body else []
    return "\n".join([*lines, *_CLASSES])


def _everything(graph: Graph, prefix: str) -> Iterator[str]:
    yield from (_node(node, prefix) for node in graph.nodes)
    for left, right, _, basis in _drawn_edges(graph):
        yield f"{prefix}{left.key} {_ARROWS[basis]} {prefix}{right.key}"


def _gaps_only(graph: Graph, prefix: str) -> Iterator[str]:
    yield from (_node(node, prefix) for node in graph.nodes if node.gaps)
    if others := sum(not node.gaps for node in graph.nodes):
        yield f'{prefix}rest["{count(others, "item")} with no gap, left out for size"]'


def _counts_only(graph: Graph, prefix: str) -> Iterator[str]:
    gaps = sum(bool(node.gaps) for node in graph.nodes)
    yield f'{prefix}all["{count(len(graph.nodes), "item")}, {gaps} with a gap"]{":::gap" if gaps else ""}'


def _drawn_edges(graph: Graph) -> list[Edge]:
    """Without those that only repeat a cited path through a decision."""
    cited = defaultdict(set)
    for edge in graph.edges:
        if edge.score is None:
            cited[edge.left].add(edge.right)
    return [edge for edge in graph.edges if not any(edge.right in cited.get(via, ()) for via in cited[edge.left])]


def _node(node: Node, prefix: str) -> str:
    item = node.item
    title = "" if item.title == item.id else shorten(item.title, 50)
    notes = node.gaps or ([node.state] if node.state and node.state != State.PENDING else [])
    heading = shorten(item.id, 50) + (f" ({', '.join(notes)})" if notes else "")
    label = "<br>".join(_text(line) for line in (heading, title) if line)
    style = ":::gap" if node.gaps else ":::done" if item.state is State.DONE else ""
    return f"{prefix}{node.key}{_SHAPES[node.column].format(label)}{style}"


def _text(text: str) -> str:
    """Every character that could be Mermaid, Markdown or HTML becomes an entity."""
    # Even as entities, two dollar signs open a formula, so a zero-width space parts them.
    parted = re.sub(r"\$(?=\$)", "$\u200b", one_line(text))
    return _NOT_PLAIN.sub(lambda match: f"#{ord(match[0])};", parted)
