"""What a drawing says."""

from typing import NamedTuple

MAX_DRAWING_CHARACTERS = 40_000
MAX_EDGES = 20_000


class DrawingError(Exception):
    """The message completes the sentence "The drawing ..."; the line counts from the drawing's first."""

    def __init__(self, cause: str, line: int = 0) -> None:
        super().__init__(cause)
        self.cause = cause
        self.line = line


class Graph(NamedTuple):
    names: list[tuple[str, ...]]  # For each node, its label and then any other name that it has.
    edges: set[tuple[int, int]]
    has_lone_nodes: bool = False  # Whether a node with no edge is meant to be independent, and is not just a remark.

    def join(self, sources: list[int], sinks: list[int]) -> None:
        if len(self.edges) + len(sources) * len(sinks) > MAX_EDGES:
            raise DrawingError(f"has more arrows than the limit of {MAX_EDGES:,}")
        self.edges.update((source, sink) for source in sources for sink in sinks if source != sink)
