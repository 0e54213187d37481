"""Tells which kind a drawing is."""

import re
from functools import lru_cache

from specloom.formats.loop.drawing.graph import MAX_DRAWING_CHARACTERS, DrawingError, Graph
from specloom.formats.loop.drawing.languages import read_dot, read_mermaid
from specloom.formats.loop.drawing.layout import lay_out
from specloom.formats.loop.drawing.wiring import read_wiring

_DOT = re.compile(r"^[ \t]*+(?:strict +)?(?:di)?graph\b[^\n{]{0,200}+\s{0,9}\{", re.MULTILINE)
_MERMAID = re.compile(r"^[ \t]*+(?:flowchart|graph)(?: +(?:T[DB]|BT|LR|RL))?[ \t]*+(?:;|$)", re.MULTILINE)
_STAGE = re.compile(r"\s*+(?:wave|stage|phase|batch|step|round) \d+[^:]{0,40}:([^→>]*)", re.IGNORECASE)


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
