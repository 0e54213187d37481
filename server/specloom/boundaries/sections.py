"""Which section a line belongs to, and the sentences and table rows in force there."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from specloom.boundaries.facts import Statement, Topic
from specloom.markdown import Block, BlockKind, Outline, Row, Titles, strip_markup, tables_of
from specloom.markdown.normalise import plain
from specloom.text import Span, regex

# In English, Portuguese and Spanish, without accents. The first match wins.
_TITLES = Titles(
    {
        Topic.CHANGELOG: r"change ?log|histor(?:y|ico|ial)|revisions",
        Topic.QUESTIONS: r"open (?:questions|issues)|(?:questoes|perguntas|preguntas|cuestiones) (?:em )?ab",
        Topic.NON_GOALS: r"^(?:non|nao|no)[- ](?:goals|objetivos)|out of scope|fora d. escopo|alternativ|rejected",
        Topic.DECISIONS: r"decisions?\b|decis(?:ao|oes|iones)|^adr\b",
        Topic.FLOW: r"data ?flow|^flows?\b|^flu[xj]os?\b(?! de depend)",
        Topic.TRUST: r"trust|confian[cz]a",
        Topic.INTEGRATIONS: r"integra(?:tions|coes|ciones)|external (?:dep|serv|sys)|dependencias externas|third.party",
        Topic.DIRECTION: r"(?:dependency|import|layer(?:ing)?) (?:direction|rule|graph|flow|diagram|polic)|layering"
        r"|(?:allowed|forbidden|module|internal) (?:imports|dependencies)|^dependencies$|d[ea]s? (?:las )?dependencia",
        Topic.DIAGRAM: r"component diagram|diagrama de componentes",
        Topic.STRUCTURE: r"(?:component|folder|directory|project|package|code) (?:structure|layout)|estruc?tura",
        Topic.BOUNDARIES: r"boundaries|^(?:components|modules|layers|packages|componentes)$|limites|fronte[i]?ras",
        Topic.COMMUNICATION: r"comm?unica",
        Topic.ERRORS: r"error handling|de erro",
        Topic.QUALITIES: r"(?:non|nao|no).func|quality attributes|testab|^testing",
        Topic.CONVENTIONS: r"conven[tc]|naming|nomenclatura",
        Topic.GOALS: r"goals|objetivos",
        Topic.CONSTRAINTS: r"constraints|restric",
        Topic.CONTEXT: r"^context|motiva|background",
        Topic.OVERVIEW: r"overview|vis(?:ao|ion) ge|resum",
    }
)
_ORDINARY_TITLES = Titles(
    {
        # What is planned, or known to be wrong, is no rule.
        Topic.QUESTIONS: r"\b(?:future|roadmap|planned|proposed|next steps|todo|known (?:issues|violations|problems)"
        r"|tech(?:nical)? debt|to be fixed|table of contents)\b|^\W*(?:before|old|previous)\b",
        Topic.INTEGRATIONS: r"^dependencies$",
        Topic.DIRECTION: r"\b(?:rules?|invariants|polic(?:y|ies)|imports)\b"
        r"|^\W*(?:dos?|don.?ts?|do not)\W*$|\bdon.?ts\b",
    }
)
_NUMBERS = {
    "1": Topic.OVERVIEW,
    "2": Topic.CONTEXT,
    "3": Topic.GOALS,
    "4.1": Topic.DIAGRAM,
    "4.2": Topic.BOUNDARIES,
    "5": Topic.DECISIONS,
    "6": Topic.CONVENTIONS,
    "6.1": Topic.STRUCTURE,
    "6.2": Topic.DIRECTION,
    "6.3": Topic.COMMUNICATION,
    "6.4": Topic.ERRORS,
    "7": Topic.FLOW,
    "8": Topic.INTEGRATIONS,
    "9": Topic.QUALITIES,
    "10": Topic.QUESTIONS,
}
# What stands under these keeps their topic: "Decision 3: Dependency Direction" is a decision.
_ENCLOSING = (Topic.DECISIONS, Topic.FLOW, Topic.CHANGELOG, Topic.QUESTIONS, Topic.NON_GOALS)
_PAST_OR_FUTURE = (Topic.NON_GOALS, Topic.QUESTIONS, Topic.CHANGELOG)
_BACKGROUND = (Topic.CONTEXT, Topic.FLOW, Topic.DIAGRAM, Topic.OVERVIEW)
_BOLD_PATH = regex(r"\*\*([\w@-]+(?:[./][\w-]+)+/?)\*\*")
_NAMES_A_PART = regex(r"(?i)\w (?:service|module|package|crate|feature|store|app|api|page|view|engine)s?$|/")
_IS_A_RULE = regex(r"(?i)\b(?:must|may|cannot|never|only)\b.*\b(?:import|depend)|\b(?:import|depend)\w* .*\bonly\b")
_LINK = regex(r"\[([^\[\]]*)\]\([^()]*\)")
_GOAL_LISTS = (Topic.GOALS, Topic.CONSTRAINTS, Topic.NON_GOALS)
_NUMBERED = regex(r"(\d+(?:\.\d+)*)?[.)]? *(.*)")
_LABEL = regex(r"[>\s]*+(?:\*\*|__)?([^\W\d_][\w -]{0,30}?)(?:\*\*|__)?:(?:\*\*|__)?(?: +|$)")
_STRUCK = regex(r"~~.+?(?:~~|$)|\[TODO\b[^\]]*\]?|\[![A-Z]+\]")
_SENTENCE_END = regex(r"`[^`]*`|\b(?:e\.g|i\.e|etc|vs)\.|([.!?;](?:\*\*)?(?= |$))")
_COLUMNS = Titles(
    {
        "denied": r"(?:must|may|can) ?(?:not|never)|forbidden|(?:nao|no) (?:pode|puede|deve|debe)|proh?ibid",
        "allowed": r"(?:may|can) (?:only )?(?:depend|import|use)|depends on|allowed"
        r"|(?:pode|puede) (?:dep|imp)|depende de",
        "component": r"^(?:component|module?o?|layer|package|crate|workspace|pacote|paquete|camada|capa)e?s?"
        r"(?: name)?$",
        "responsibility": r"respons|purpose|role|descri|proposito|finalidade",
        "interface": r"interfa|public|exports|\bapi\b",
        "location": r"^(?:path|location|directory|folder|caminho|ruta|pasta|carpeta)",
        "dependency": r"^(?:dependenc|integra|servi[cç]|system|sistema)",
        "type": r"^(?:type|kind|tipo)",
    }
)


class Sentence(NamedTuple):
    statement: Statement
    label: str  # The plain label that governs it, such as `forbidden` or `rationale`.
    block: Block


class Sections:
    def __init__(self, outline: Outline, *, is_ordinary: bool = False) -> None:
        self.outline = outline
        self._is_ordinary = is_ordinary
        self._starts: list[tuple[int, Topic, str]] = [(-1, Topic.OTHER, "")]
        self._topics: dict[Block | None, Topic] = {None: Topic.OTHER}
        numbered = (_NUMBERED.match(outline.title(heading)) for heading in outline.headings)
        # Numbers alone mean something only in a document that is laid out like the template.
        self._trusts_numbers = {"4.2", "6.2"} <= {match[1] for match in numbered if match}
        self._introductions: dict[Block, Block | None] = {}
        introduction = None
        for block in outline.blocks:
            self._introductions[block] = introduction
            if block.parent is None and block.kind is not BlockKind.ITEM:
                introduction = block
            if block.kind is BlockKind.HEADING:
                self._topics[block] = self._heading_topic(block)
                self._starts.append((block.line, self._topics[block], outline.title(block)))
            elif block.parent is None and self._topics[block.heading] in _GOAL_LISTS:
                title = self.label(block)[0] or (outline.title(block) if outline.first_line(block)[:2] == "**" else "")
                if (topic := _TITLES.name(title)) in _GOAL_LISTS and topic:
                    self._starts.append((block.line, topic, self._starts[-1][2]))

    def _heading_topic(self, heading: Block) -> Topic:
        outer = self._topics[heading.heading]
        match = _NUMBERED.match(self.outline.title(heading))
        if outer in _ENCLOSING or match is None or (heading.level == 1 and heading is self.outline.headings[0]):
            return outer
        if self._is_ordinary and (topic := _ORDINARY_TITLES.name(match[2])):
            return topic
        if self._is_ordinary and _TITLES.name(match[2]) in _PAST_OR_FUTURE and _NAMES_A_PART.search(match[2]):
            return outer  # "History service" is no history.
        by_number = _NUMBERS.get(match[1]) if self._trusts_numbers else None
        return _TITLES.name(match[2]) or by_number or outer

    def topic(self, line: int) -> Topic:
        return self._start(line)[1]

    def is_in_force(self, line: int) -> bool:
        """An ordinary document states its rules anywhere, also in its overview."""
        return self.topic(line) not in (_PAST_OR_FUTURE if self._is_ordinary else (*_PAST_OR_FUTURE, *_BACKGROUND))

    def written(self, block: Block) -> str:
        """A block's own text on one line, with its code spans and without bold. A path in bold becomes a code span."""
        lines = [self.outline.first_line(block), *self.outline.lines[block.line + 1 : block.end]]
        text = _BOLD_PATH.sub(r"`\1`", _LINK.sub(r"\1", " ".join(lines)))
        return " ".join(text.replace("**", "").split())

    def introducer(self, block: Block) -> Block | None:
        """The paragraph or heading above a list or a table. For any other block, its heading."""
        is_listed = block.kind in (BlockKind.ITEM, BlockKind.ROW)
        before = self._introductions[block.header or block] if is_listed else None
        return before if before and not before.cells else block.heading

    def introduction(self, block: Block) -> str:
        """The words that say what a list is of."""
        above = dict.fromkeys(filter(None, (block.heading, self.introducer(block))))
        column = [f"{block.header.cells[0].text}s"] if block.header else []
        return " ".join([*map(self.outline.title, above), *column])

    def _start(self, line: int) -> tuple[int, Topic, str]:
        return self._starts[bisect_right(self._starts, line, key=lambda start: start[0]) - 1]

    def statement(self, span: Span, text: str) -> Statement:
        _, topic, title = self._start(span.line)
        return Statement(span, " ".join(text.replace("**", "").split()), title, topic)

    def line_statement(self, line: int) -> Statement:
        return self.statement(self.outline.source.line_span(line), self.outline.source.lines[line])

    def extents(self) -> dict[Topic, Span]:
        """The first section of each topic that has anything in it."""
        found: dict[Topic, Span] = {}
        ends = [*(start[0] for start in self._starts[1:]), len(self.outline.lines)]
        for (line, topic, _), end in zip(self._starts, ends, strict=True):
            span = self.outline.lines_span(line, end) if line >= 0 else None
            block = self.outline.block_at(line)
            if span and block and (span.end_line > line or (block.kind is not BlockKind.HEADING and self.value(block))):
                found.setdefault(topic, span)
        return found

    def label(self, block: Block) -> tuple[str, int]:
        """The `Label:` that opens a block, and the column after it."""
        match = _LABEL.match(self.outline.lines[block.line], block.column)
        return (plain(match[1]), match.end()) if match else ("", block.column)

    def value(self, block: Block) -> str:
        return strip_markup(self.outline.lines[block.line][self.label(block)[1] :])

    def sentences(self) -> Iterator[Sentence]:
        """Every sentence outside headings and tables, without what is struck through."""
        governing: dict[Block | None, str] = {}
        for block in self.outline.blocks:
            label = self.label(block)[0]
            if block.kind is BlockKind.HEADING:
                governing = {None: plain(self.outline.title(block))}
                if _IS_A_RULE.search(self.outline.first_line(block)):
                    yield from self._block_sentences(block, "")
            elif block.kind is not BlockKind.ROW:
                if block.kind is BlockKind.PARAGRAPH and block.parent is None:
                    # A paragraph that ends in a colon introduces the list after it.
                    title = plain(self.outline.title(block))
                    governing[None] = title if title.endswith(":") or len(title.split()) < 3 else ""
                    governing[block] = label
                else:
                    governing[block] = label or governing.get(block.parent, "")
                yield from self._block_sentences(block, governing[block])

    def lead_in(self, block: Block) -> str:
        """What introduces a list item: the item above it, a paragraph that ends in a colon, or a short heading."""
        outline = self.outline
        if block.kind is not BlockKind.ITEM:
            return ""
        before = block.parent or self._introductions.get(block)
        text = outline.first_line(before).replace("**", "") if before else ""
        is_name = before is not None and len(text.split()) == 1
        return text.rstrip(":") if text.endswith(":") or is_name else ""

    def _block_sentences(self, block: Block, label: str) -> Iterator[Sentence]:
        """A labelled line starts afresh, and so does a line of arrows, also in the middle of a paragraph."""
        pieces: list[tuple[int, int, str]] = []
        for line in range(block.line, block.end):
            text = self.outline.lines[line]
            column = block.column if line == block.line else len(text) - len(text.lstrip(" >"))
            own = _LABEL.match(text, column)
            is_label = own is not None and (line == block.line or "**" in own[0])
            if pieces and (is_label or all(re.search("→|->", each) for each in (text, pieces[-1][2]))):
                yield from (Sentence(statement, label, block) for statement in self.split(pieces))
                pieces = []
            if own and is_label:
                label = plain(own[1])
                column = own.end() if "**" in own[0] or len(label.split()) == 1 else column
            pieces.append((line, column, text[column:].rstrip()))
        yield from (Sentence(statement, label, block) for statement in self.split(pieces))

    def split(self, pieces: list[tuple[int, int, str]]) -> Iterator[Statement]:
        """The sentences in some text, given as (line, column, text) pieces."""
        text = _STRUCK.sub(lambda match: " " * len(match[0]), " ".join(piece[2] for piece in pieces))
        starts = [0]
        for piece in pieces:
            starts.append(starts[-1] + len(piece[2]) + 1)

        def position(offset: int) -> tuple[int, int]:
            index = bisect_right(starts, offset) - 1
            return pieces[index][0], pieces[index][1] + offset - starts[index]

        start = 0
        for end in [*(match.end() for match in _SENTENCE_END.finditer(text) if match[1]), len(text)]:
            sentence = text[start:end]
            if any(character.isalnum() for character in sentence):
                first, last = end - len(sentence.lstrip(" >")), start + len(sentence.rstrip())
                yield self.statement(Span(self.outline.path, *position(first), *position(last)), text[first:last])
            start = end


def has_boundaries_table(outline: Outline) -> bool:
    return any(
        {"component", "responsibility", "interface"} <= set(each.columns)
        for each in tables_of(outline, outline.blocks, _COLUMNS)
    )


def rows(sections: Sections) -> Iterator[Row]:
    """The rows that are not struck through. Where titles are in another language, the template's order holds."""
    for table in tables_of(sections.outline, sections.outline.blocks, _COLUMNS):
        topic, (first, *others) = sections.topic(table.header.line), table.columns
        if topic is Topic.BOUNDARIES and not any(table.columns) and len(others) > 1:
            table = table._replace(columns=("component", "responsibility", "interface"))
        elif (topic is Topic.BOUNDARIES and not first and "component" not in others) or (
            first == "location" and "component" not in others
        ):
            table = table._replace(columns=("component", *others))
        elif topic is Topic.INTEGRATIONS:
            others = ["" if each == "dependency" else each for each in others]
            table = table._replace(columns=("dependency", *(others if "type" in others else ["type", *others[1:]])))
        yield from (row for row in table.rows if not row.is_struck)
