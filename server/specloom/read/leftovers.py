"""What a template asks of its author, and was never answered."""

import re
from typing import NamedTuple

from specloom.markdown import BlockKind, Outline, Titles, sections_of
from specloom.text import Span

_EDGE_CASES = Titles(
    {"edge": r"edge cases?|casos (?:limite|extremos|de borda)|边界情况|边缘情况|邊界|エッジケース|엣지|граничн"}
)
_FEWEST_QUESTIONS = 3
_REMNANT = re.compile(
    r"\[REMOVE IF UNUSED\]|Option [123]: (?:Single project \(DEFAULT\)|Web application \(when |Mobile \+ API \(when )"
)


class Questions(NamedTuple):
    heading: Span
    asked: tuple[Span, ...]


def bare_edge_cases(outline: Outline) -> list[Questions]:
    """The sections of edge cases in which every entry is a question, and nothing answers one."""
    found = []
    for _, section in sections_of(outline, _EDGE_CASES):
        blocks = [each for each in outline.blocks_in(section.lines.start, section.lines.stop) if not each.level]
        blocks = [each for each in blocks if outline.title(each).strip("- ")]
        are_bare = all(each.kind is BlockKind.ITEM and outline.title(each).endswith("?") for each in blocks)
        if are_bare and len(blocks) >= _FEWEST_QUESTIONS:
            found.append(Questions(section.heading, tuple(map(outline.span, blocks))))
    return found


def remnants(outline: Outline) -> list[Span]:
    """The sample layouts of Spec Kit's plan, of which an author is to keep one, without its label."""
    lines = outline.source.lines
    drawn = (n for fence in outline.fences for n in fence.body if "Option" in lines[n] or "UNUSED" in lines[n])
    spans = [Span.on_line(outline.path, n, *found.span()) for n in drawn if (found := _REMNANT.search(lines[n]))]
    # One label that is left says which option was chosen.
    return spans if len(spans) > 1 else []
