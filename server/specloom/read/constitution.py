"""The principles of a project's constitution, and mentions of them."""

import re

from specloom.markdown import Outline, strip_markup
from specloom.model import Bundle, Citation, Document, Item, Kind, Naming, Project, Role
from specloom.model.documents import Constitution
from specloom.read.templates import with_template_slots
from specloom.text import Span, paths, regex

_SECTION = regex(r"principles?|princ[ií]pios|原则|原則|원칙", re.IGNORECASE)
_NUMERAL = r"[IVX]{1,6}|P?\d{1,2}|[一二三四五六七八九十]{1,3}"
_NUMBERED = regex(rf"[*_]*(?:(?:Principle|Article|原则|原則) ?)?({_NUMERAL})(?:[.:,)]| [—–-])[*_ ]*")
_MENTION = regex(rf"(?:\b(?:Principle|Article|Constitution)|原则|原則|원칙) ?§?({_NUMERAL})(?![A-Za-z0-9]|\.\d)")


def constitution_at(path: str, project: Project) -> Constitution | None:
    """Raises UnreadableError."""
    if (outline := project.outline(path)) is None:
        return None
    is_written = bool(outline.blocks) and not with_template_slots(Document(Role.SIDE, outline)).is_blank_template
    return Constitution(outline, outline.derive(_principles) if is_written else (), is_written)


def adopt(bundle: Bundle, constitution: Constitution | None, *, as_own: bool = False) -> Constitution | None:
    """Holds a bundle to a constitution. One that is no bundle itself is the bundle's own, or nothing would show it."""
    if constitution:
        home = None if as_own else paths.parent(constitution.outline.path)
        bundle.add_fact(constitution)
        if home:
            bundle.borrowed |= dict.fromkeys(constitution.principles, home)
        else:
            bundle.items += constitution.principles
        # The word is too common for a mention that does not resolve to be a fault.
        known = {item.id: item for item in constitution.principles}
        for document in (each for each in bundle.documents if known and not each.is_blank_template):
            mentions = (each for each in document.outline.scan(principle_mentions) if each[0] in known)
            bundle.citations += [
                Citation(id_, Kind.PRINCIPLE, span, known[id_], elsewhere=home) for id_, span in mentions
            ]
    return constitution


def _principles(outline: Outline) -> list[Item]:
    """The headings right under "Principles"; failing that, any numbered ones."""
    sections = [each for each in outline.headings if each.level > 1 and _SECTION.search(outline.title(each))]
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


def principle_mentions(outline: Outline, lines: range) -> list[tuple[str, Span]]:
    return [
        (match[1], Span.on_line(outline.path, number, *match.span(1)))
        for number in lines
        for match in _MENTION.finditer(outline.prose[number])
    ]
