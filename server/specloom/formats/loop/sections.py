"""Finds a plan's sections and subsections."""

import re
from collections import defaultdict
from collections.abc import Iterator

from specloom.formats.loop.facts import Part, Section
from specloom.markdown.blocks import Block, BlockKind
from specloom.markdown.outline import Outline, strip_markup
from specloom.text.source import Source

_SECTIONS = {
    Part.STATEMENT: r"(?:task|bug|problem) statement",
    Part.GOAL: r"goals?\b|success criteria",
    Part.EXPLORATION: r"exploration",
    Part.CLARIFICATIONS: r"clarifications?\b",
    Part.RESEARCH: r"research(?: findings|\s*(?:$|[(—–:-]))",
    Part.PLAN: r"(?:implementation |execution )?(?:plan|tasks|task (?:list|sequence)|steps)\s*(?:$|[(—–:-])",
    Part.ARCHITECTURE: r"architecture",
    Part.TEST_PLAN: r"test plan",
    Part.ORCHESTRATION: r"orchestration",
    Part.REPORT: r"drift[ -]check(?: report)?\s*(?:$|\()",
}
_SUBSECTIONS = {
    Part.CANDIDATES: r"refactoring candidates",
    Part.TEST_INVENTORY: r"test[ -]files? inventory|test inventory",
    Part.PIPELINE: r"(?:(?:pipeline|implementation|task|execution) )?dag\b|pipeline\W*$|dependency graph",
    Part.WORKTREES: r"worktree strategy|worktrees\W*$",
    Part.MISSING_TOOLING: r"missing tool",
}
_NUMBER = r"\W*(?:\d+[a-z]?[.)] )?"
_SECTION, _SUBSECTION = (
    re.compile(_NUMBER + "(?:" + "|".join(f"(?P<{part.name}>{words})" for part, words in table.items()) + ")", re.I)
    for table in (_SECTIONS, _SUBSECTIONS)
)
_LABEL = re.compile(r"(?:\*\*|__)[^*]{1,80}(?:\*\*|__)|[\w -]{1,40}:$")
_STUB = re.compile(r"\s*[_*]+\(?(?:filled|to be filled|written) (?:in|at|during|by)\b", re.IGNORECASE)


def is_stub(line: str) -> bool:
    return bool(_STUB.match(line))


def is_label(outline: Outline, block: Block) -> bool:
    """Whether a block opens with bold words or is a short line with a colon, which people use as headings."""
    return block.kind in (BlockKind.PARAGRAPH, BlockKind.ITEM) and bool(_LABEL.match(outline.first_line(block)))


def find_sections(outline: Outline) -> dict[Part, list[Section]]:
    found: dict[Part, list[Section]] = defaultdict(list)
    for index, block in enumerate(outline.blocks):
        is_heading = block.kind is BlockKind.HEADING
        if not is_heading and not is_label(outline, block):
            continue
        title = strip_markup(outline.first_line(block))[:200]
        match = _SUBSECTION.match(title) or (_SECTION.match(title) if block.level == 2 else None)
        if match and match.lastgroup:
            lines = range(block.line + 1, block.extent) if is_heading else _under_label(outline, index)
            found[Part[match.lastgroup]].append(Section(outline.span(block), lines, _is_written(outline, lines)))
    return dict(found)


def _under_label(outline: Outline, index: int) -> range:
    label = outline.blocks[index]
    if label.kind is BlockKind.ITEM:
        return range(label.line, label.extent)
    for block in map(outline.blocks.__getitem__, range(index + 1, len(outline.blocks))):
        is_next_label = block.kind is BlockKind.PARAGRAPH and not block.parent and is_label(outline, block)
        if block.kind is BlockKind.HEADING or is_next_label:
            return range(label.line, block.line)
    return range(label.line, len(outline.lines))


def _is_written(outline: Outline, lines: range) -> bool:
    return any((outline.lines[n].strip(" -") and not is_stub(outline.lines[n])) or outline.fence_at(n) for n in lines)


def without_report(outline: Outline) -> Outline | None:
    """The plan with its saved report blanked, as that quotes faults. None when there is nothing to blank."""
    reports = [each for each in outline.derive(find_sections).get(Part.REPORT, ()) if each.is_written]
    if not reports:
        return None
    source, lines = outline.source, list(outline.source.lines)
    for report in reports:
        for number in report.lines:
            lines[number] = " " * len(lines[number])
    return Outline(Source(source.path, source.newline.join(lines), source.encoding, source.bom))


def lines_of(outline: Outline, *parts: Part) -> list[int]:
    sections = outline.derive(find_sections)
    return sorted({line for part in parts for section in sections.get(part, ()) for line in section.lines})


def blocks_of(outline: Outline, part: Part) -> Iterator[Block]:
    return (block for line in lines_of(outline, part) for block in outline.blocks_in(line, line + 1))
