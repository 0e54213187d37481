"""Reads the architecture that a document declares. It looks at no code."""

import re
from collections.abc import Iterator
from itertools import groupby

from specloom.boundaries.components import (
    PLAIN_TEXT,
    add_flowchart,
    add_table_components,
    add_tree_folders,
    add_trees,
    fence_lines,
)
from specloom.boundaries.conventions import mentions_product
from specloom.boundaries.declarations import Owners, add_declared
from specloom.boundaries.drawings import read_drawing
from specloom.boundaries.facts import CROSS, Architecture, Integration, Topic, Unverified
from specloom.boundaries.layers import Layers
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.nouns import Nouns
from specloom.boundaries.policies import Policies
from specloom.boundaries.prose import ProseReader, Setting
from specloom.boundaries.sections import Sections, Sentence, has_boundaries_table, rows
from specloom.boundaries.wording import language_named, language_of_prose
from specloom.markdown import BlockKind, Field, Outline, Row, header_fields, strip_markup
from specloom.markdown.masking import Fence
from specloom.markdown.normalise import plain
from specloom.model import Tag
from specloom.read.decisions import numbered_decisions
from specloom.text import Message, Span, regex

_FIELDS = {
    **dict.fromkeys(("name", "nome", "nombre"), "name"),
    **dict.fromkeys(("scope", "escopo", "alcance", "ambito"), "scope"),
    **dict.fromkeys(("status", "estado", "situacao"), "status"),
    **dict.fromkeys(("language", "idioma", "lingua"), "language"),
}
_VALUE = regex(r"""\w(?:[^|*`"\n]*[^|*`"'_\s])?""")  # Without a mark before it, or a remark after it.
_OBLIGES = regex(r"\b(?:must|may|cannot|should|never|deve|debe|pode|puede)\b", re.IGNORECASE)
# These parts of a decision tell of the past or of what was not chosen.
_BACKGROUND = regex(r"context|alternativ|option|status|estado|considered")
_ADAPTER = regex(r"adapt|anti.?corru|wrap|encapsul|isolat|\bsdk\b|\bclient|gateway|behind|only (?:through|via|in)")
_ARROW = regex(r"[→←↓⟶]|->|<-")
_ON_IMPORTS = regex(r"depend|import|layer", re.IGNORECASE)
_DRAWN_BAN = regex(
    rf"(?:dependencies|imports):.{{0,200}}{CROSS}|(?:cannot|must not|never) (?:import|depend)", re.IGNORECASE
)


def read_architecture(outline: Outline) -> Architecture:
    """A spec or an ordinary document. Call it through `outline.derive`, and treat the result as read-only."""
    is_ordinary = not outline.path.lower().endswith(".arch.md") and not has_boundaries_table(outline)
    return _read(outline, is_ordinary=is_ordinary, may_list=True)


def read_design(outline: Outline) -> Architecture:
    """A feature's design, whose headings and lists name what is to be built and no components."""
    return _read(outline, is_ordinary=False, may_list=False)


def _read(outline: Outline, *, is_ordinary: bool, may_list: bool) -> Architecture:
    sections = Sections(outline, is_ordinary=is_ordinary)
    title = outline.title_span()
    architecture = Architecture(outline.path, title, is_ordinary, _fields(sections), sections=sections.extents())
    table_rows = list(rows(sections))
    sentences = list(sections.sentences())
    architecture.decisions = numbered_decisions(outline)
    architecture.todos = list(_todos(outline))
    architecture.has_diagram = any(
        fence.info == "mermaid" or sections.topic(fence.line) is Topic.DIAGRAM for fence in outline.fences
    )
    architecture.integrations = list(_integrations(sections, table_rows))
    owners = add_table_components(architecture, sections, table_rows)
    if is_ordinary or (may_list and not owners):
        owners |= add_declared(architecture, sections)
    (add_tree_folders if is_ordinary else add_trees)(architecture, sections)
    fences = [fence for fence in outline.fences if _may_hold_rules(architecture, sections, fence)]
    for fence in fences:
        if fence.info.startswith("mermaid"):
            add_flowchart(architecture, sections, fence)
    reader = _reader(architecture, sections, owners)
    for fence in fences:
        if not fence.info.startswith("mermaid"):
            read_drawing(architecture, sections, reader, fence)
    _read_sentences(architecture, sections, reader, sentences)
    _read_rows(architecture, sections, reader, table_rows)
    reader.finish()
    architecture.unverified += _matrices(sections, table_rows)
    # The section on directions is where a reader looks for a rule, so its wording is the one to quote.
    architecture.prohibitions.sort(key=lambda rule: (rule.statement.topic is not Topic.DIRECTION, rule.all_internal))
    architecture.integrations = [_with_adapters(architecture, each) for each in architecture.integrations]
    stated = architecture.fields.get("language")
    prose = [sentence.statement.text for sentence in sentences] + [row.written("responsibility") for row in table_rows]
    architecture.language = (language_named(stated.value) if stated else None) or language_of_prose(prose)
    return architecture


def _reader(architecture: Architecture, sections: Sections, owners: Owners) -> ProseReader:
    spans = re.findall(r"`([^`\n]+)`", "\n".join(sections.outline.lines)) if architecture.is_ordinary else ()
    nouns = Nouns(architecture.components, spans, is_ordinary=architecture.is_ordinary)
    # A spec that gives its directions as arrows need not list its layers in their order.
    on_directions = (
        text for line, text in enumerate(sections.outline.source.lines) if sections.topic(line) is Topic.DIRECTION
    )
    has_arrows = not architecture.is_ordinary and any(_ARROW.search(text) for text in on_directions)
    policies = Policies(architecture, Layers(sections, {} if has_arrows else owners))
    if architecture.is_ordinary:
        from specloom.boundaries.loose_prose import LooseProseReader  # Its patterns take a while to compile.

        return LooseProseReader(architecture, nouns, policies, sections, owners)
    return ProseReader(architecture, nouns, policies)


def _fields(sections: Sections) -> dict[str, Field]:
    outline = sections.outline
    second = outline.headings[1].line if len(outline.headings) > 1 else len(outline.lines)
    found = header_fields(outline, lambda line: line < second or sections.topic(line) is Topic.OVERVIEW, loosely=True)
    values = [
        (_FIELDS[label], each, _VALUE.search(outline.source.slice(each.span)))
        for label, each in found.items()
        if label in _FIELDS
    ]
    return {key: each._replace(value=value[0]) for key, each, value in reversed(values) if value}


def _todos(outline: Outline) -> Iterator[Span]:
    for line, text in enumerate(outline.prose):
        if "[TODO" in text and not re.match(r"\s*[-*+] (?:\[[xX]\]|~~)", text):
            for match in re.finditer(r"\[TODO\b[^\]]*\]?", text):
                yield Span.on_line(outline.path, line, *match.span())


def _integrations(sections: Sections, table_rows: list[Row]) -> Iterator[Integration]:
    for row in table_rows:
        if sections.topic(row.block.line) is Topic.INTEGRATIONS and re.search(r"\w", row.written("dependency")):
            name = row.written("dependency").replace("**", "")
            yield Integration(name, row.text("type"), sections.line_statement(row.block.line))
    for block in sections.outline.blocks:
        if block.kind is BlockKind.ITEM and sections.topic(block.line) is Topic.INTEGRATIONS:
            name, *rest = re.split(r": | [—–-] ", sections.outline.title(block), maxsplit=1)
            yield Integration(name, "".join(rest), sections.line_statement(block.line))


def _with_adapters(architecture: Architecture, integration: Integration) -> Integration:
    components = architecture.components
    adapters = [
        name
        for name, component in components.items()
        if mentions_product(component.responsibility, integration.name)
        and _ADAPTER.search(plain(component.responsibility))
    ]
    for statement in (integration.statement, *architecture.statements):
        if mentions_product(statement.text, integration.name) and _ADAPTER.search(plain(statement.text)):
            adapters += components_mentioned(" ".join(re.findall(r"`[^`]+`", statement.text)), components)
    return integration._replace(adapters=tuple(dict.fromkeys(adapters)))


def _may_hold_rules(architecture: Architecture, sections: Sections, fence: Fence) -> bool:
    is_on_directions = sections.topic(fence.line) is Topic.DIRECTION
    if not architecture.is_ordinary:
        return is_on_directions
    # Elsewhere such a document's diagrams show calls, and under "Rules" it may show code.
    title = sections.line_statement(fence.line).section
    if is_on_directions and _ON_IMPORTS.search(title):
        return fence.info.startswith("mermaid") or fence.info in PLAIN_TEXT
    text = " ".join(text for _, text in fence_lines(sections, fence))
    return fence.info in PLAIN_TEXT and sections.is_in_force(fence.line) and bool(_DRAWN_BAN.search(text))


def _read_sentences(
    architecture: Architecture, sections: Sections, reader: ProseReader, sentences: list[Sentence]
) -> None:
    retired = [decision.extent for decision in architecture.decisions if Tag.RETIRED in decision.tags]
    proposed = {
        sentence.block.heading
        for sentence in sentences
        if sentence.label in ("status", "estado") and re.match("propos|propuest", plain(sentence.statement.text))
    }
    spent = None
    for statement, label, block in sentences:
        # After "Forbidden: a must not import b", a plain "c depends on d" in the same paragraph means what it says.
        if spent == (block, label) and statement.topic is not Topic.DECISIONS and not _OBLIGES.search(statement.text):
            label = ""
        elif _OBLIGES.search(statement.text):
            spent = block, label
        is_background = statement.topic is Topic.DECISIONS and _BACKGROUND.search(label)
        if sections.is_in_force(block.line) and not is_background and not any(map(statement.span.overlaps, retired)):
            reader.read(
                statement, Setting(block, label, sections.lead_in(block), is_tentative=block.heading in proposed)
            )


def _matrices(sections: Sections, table_rows: list[Row]) -> Iterator[Unverified]:
    """A table with the same names down and across. Which of the two imports, only its reader knows."""
    for header, body in groupby(table_rows, key=lambda row: row.block.header):
        down = {plain(strip_markup(row.block.cells[0].text)) for row in body}
        across = {plain(strip_markup(cell.text)) for cell in header.cells[1:]} if header else set()
        if header and len(down & across - {""}) > 1 and sections.is_in_force(header.line):
            yield Unverified(sections.line_statement(header.line), True, Message("a matrix is not read"))


def _read_rows(architecture: Architecture, sections: Sections, reader: ProseReader, table_rows: list[Row]) -> None:
    for row in table_rows:
        line, topic = row.block.line, sections.topic(row.block.line)
        is_anywhere = architecture.is_ordinary and sections.is_in_force(line)
        has_lists = not {"allowed", "denied"}.isdisjoint(row.cells)
        if has_lists and (topic in (Topic.DIRECTION, Topic.BOUNDARIES) or (is_anywhere and "component" in row.cells)):
            reader.read_row(sections.line_statement(line), row)
        elif is_anywhere or topic in (Topic.QUALITIES, Topic.DIRECTION, Topic.CONVENTIONS, Topic.CONSTRAINTS):
            for cell in row.block.cells:
                for statement in sections.split([(line, cell.column, cell.text)]):
                    reader.read(statement, Setting(row.block))
