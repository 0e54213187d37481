"""Kiro's graph of waves: JSON in a task list that says which tasks run together, and in what order."""

from collections.abc import Iterator
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.text import Source, Span


class Scheduled(NamedTuple):
    task: str
    span: Span
    wave: int  # Its position.


class Waves(NamedTuple):
    span: Span  # The line that opens the fence.
    entries: tuple[Scheduled, ...]


def waves_of(outline: Outline) -> Waves | None:
    """Raises UnreadableError, with the line, for a graph that is not JSON."""
    lines = outline.source.lines
    for fence in outline.fences if '"waves"' in outline.source.text else ():
        body = [lines[number] for number in fence.body]
        if fence.info in ("json", "") and any('"waves"' in line for line in body[:3]):
            # Blank lines in front keep the file's line numbers.
            source = Source(outline.path, "\n" * fence.body.start + "\n".join(body))
            return Waves(outline.source.line_span(fence.line), tuple(_entries(source)))
    return None


def _entries(source: Source) -> Iterator[Scheduled]:
    from specloom.text.json_text import JsonText

    graph = JsonText(source)
    for position, wave in enumerate(graph.elements(graph.get(graph.top, "waves"))):
        for task in graph.elements(wave if isinstance(wave.data, list) else graph.get(wave, "tasks")):
            yield Scheduled(source.text[task.start : task.end].strip('"'), graph.span(task), position)
