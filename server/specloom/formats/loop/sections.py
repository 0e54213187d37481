"""Finds a plan's sections and subsections."""

from collections import defaultdict
from collections.abc import Iterator

from specloom.formats.loop.facts import Part
from specloom.markdown import Block, Outline, Section, Titles, sections_of
from specloom.text import Source

_NUMBER = r"^\W*(?:\d+[a-z]?[.)] )?"
_SECTIONS = Titles(
    {
        Part.STATEMENT: r"(?:task|bug|problem) statement",
        Part.GOAL: r"goals?\b|success criteria",
        Part.CLARIFICATIONS: r"clarifications?\b",
        Part.RESEARCH: r"research(?: findings|\s*(?:$|[(—–:-]))",
        Part.PLAN: r"(?:implementation |execution )?(?:plan|tasks|task (?:list|sequence)|steps)\s*(?:$|[(—–:-])",
        Part.ARCHITECTURE: r"architecture",
        Part.TEST_PLAN: r"test plan",
        Part.ORCHESTRATION: r"orchestration",
        Part.REPORT: r"drift[ -]check(?: report)?\s*(?:$|\()",
    },
    _NUMBER,
)
_SUBSECTIONS = Titles(
    {
        Part.CANDIDATES: r"refactoring candidates",
        Part.TEST_INVENTORY: r"test[ -]files? inventory|test inventory",
        Part.PIPELINE: r"(?:(?:pipeline|implementation|task|execution) )?dag\b|pipeline\W*$|dependency graph",
        Part.WORKTREES: r"worktree strategy|worktrees\W*$",
        Part.MISSING_TOOLING: r"missing tool",
    },
    _NUMBER,
)


def find_sections(outline: Outline) -> dict[Part, list[Section]]:
    main = {each.block: (part, each) for part, each in sections_of(outline, _SECTIONS) if each.block.level == 2}
    inner = {each.block: (part, each) for part, each in sections_of(outline, _SUBSECTIONS, labels=True)}
    found: dict[Part, list[Section]] = defaultdict(list)
    for part, section in (main | inner).values():
        found[part].append(section)
    return dict(found)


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
    found = outline.derive(find_sections)
    return sorted({line for part in parts for section in found.get(part, ()) for line in section.lines})


def blocks_of(outline: Outline, part: Part) -> Iterator[Block]:
    return (block for line in lines_of(outline, part) for block in outline.blocks_in(line, line + 1))
