"""The principles of a project's constitution, and mentions of them."""

import re
from collections.abc import Sequence

from specloom.markdown.outline import Outline, strip_markup
from specloom.model.items import Citation, Item, Kind, Naming
from specloom.text.span import Span

_PRINCIPLES = re.compile(r"principles?|princ[ií]pios|原则|原則|원칙", re.IGNORECASE)
_NUMERAL = r"[IVX]{1,6}|P?\d{1,2}|[一二三四五六七八九十]{1,3}"
_NUMBERED = re.compile(rf"[*_]*(?:(?:Principle|Article|原则|原則) ?)?({_NUMERAL})(?:[.:,)]| [—–-])[*_ ]*")
_MENTION = re.compile(rf"(?:\b(?:Principle|Article|Constitution)|原则|原則|원칙) ?§?({_NUMERAL})(?![A-Za-z0-9]|\.\d)")


def principles(outline: Outline) -> list[Item]:
    """The headings right under "Principles"; failing that, any numbered ones."""
    sections = [each for each in outline.headings if each.level > 1 and _PRINCIPLES.search(outline.title(each))]
    sections = [each for each in sections if not _NUMBERED.match(outline.first_line(each))]
    headings = [each for each in outline.headings if each.heading in sections]
    items = []
    for heading in headings or [each for each in outline.headings if _NUMBERED.match(outline.first_line(each))]:
        numeral = _NUMBERED.match(outline.lines[heading.line], heading.column)
        start = numeral.end() if numeral else heading.column
        title = strip_markup(outline.visible[heading.line][start:])
        items.append(
            Item(
                numeral[1] if numeral else title or "Principle",
                Kind.PRINCIPLE,
                Span.on_line(outline.path, heading.line, *numeral.span(1)) if numeral else outline.span(heading),
                outline.lines_span(heading.line, heading.extent),
                title,
                outline.wording(heading.line, heading.extent, start),
                Naming.WRITTEN if numeral else Naming.NONE,
            )
        )
    return items


def principle_citations(outline: Outline, known: Sequence[Item]) -> list[Citation]:
    """Mentions such as "Principle III" that resolve. The word is too common for one that does not to be a fault."""
    by_id = {item.id: item for item in known}
    mentions = outline.scan(_mentions)
    return [Citation(numeral, Kind.PRINCIPLE, span, by_id[numeral]) for numeral, span in mentions if numeral in by_id]


def _mentions(outline: Outline, lines: range) -> list[tuple[str, Span]]:
    return [
        (match[1], Span.on_line(outline.path, number, *match.span(1)))
        for number in lines
        for match in _MENTION.finditer(outline.prose[number])
    ]
