"""Finds decisions, by ID, by heading or in a section of their own, and how well each is argued."""

import re
from collections import Counter
from itertools import pairwise

from specloom.markdown import Block, BlockKind, Outline
from specloom.model import Item, Kind, Naming, Tag
from specloom.read import words
from specloom.read.drafts import Definitions, Draft, build, listed_draft
from specloom.read.ids import Id, Prefixes, kind_of
from specloom.read.prefixed import prefixed_drafts
from specloom.read.records.references import names_a_record
from specloom.read.repeats import settle_repeats
from specloom.text import Span, regex

_DECISION_SERIES = ("ADR", "AD", "D", "DD", "DEC")
_UNNAMED_DECISION = regex(r"[\W\d]{0,8}(?:Decision|Decisión|Decisão|决策|決定|결정)[*_]* ?[:—–-][*_ ]*", re.IGNORECASE)
_RATIONALE = regex(
    rf"\b(?:{words.RATIONALE}|{words.BECAUSE}|pros?(?=\W{{0,2}}:))\b|理由|根拠|原因|因为|이유|근거|때문"
    # The choice in bold, followed by what speaks for it.
    r"|\*\*(?:recommend\w*|decision|chosen|selected|choice)\b[^*\n]{0,9}(?:\*\*[^\n]{1,200}? [—–] "
    r"|[^*\n]{3,200}\*\*\W+)(?:\S+ ){5}",
    re.IGNORECASE,
)
_EMPTY_RATIONALE = regex(r"^[#* -]*(?:rationale|reason|why)[*: ]*\n*(?=^\*\*Alt|^#|\Z)", re.IGNORECASE | re.MULTILINE)
_OPTION = regex(r"(?:\*\*|^[#*+ -]*)(?:Option|Alternative|Opci[oó]n|Opção|方案|案) ?([A-Z0-9])\b", re.MULTILINE)
_ALTERNATIVES = regex(rf"\W*(?:\w+ )?(?:{words.ALTERNATIVES})|\W*(?:代替|备选|替代|대안)", re.IGNORECASE)
_OPTIONS_HEADER = regex(
    r"option|alternativ|approach|choice|candidate|\bpros?\b|\bcons?\b|opci|opç|方案|選択肢|대안", re.I
)
_SECTION = regex(r"(?:\d+\.? )?(?:\w+ ){0,2}decisions(?: .*)?|.{0,4}决[策定]", re.IGNORECASE)
_LABEL = regex(r"decision\b(?: *\d+)? *[:.—–-] *(?=\S)|\d+[.)] +", re.IGNORECASE)
_ID = regex(r"(?:\*\*)?((?:A?D|DD)-?\d+)\b[\s*:.—–-]*")
_NUMBERED = regex(r"[*_~`]*((?:decisi[oó]n|decis[aã]o|adr)[ -]*\d+)", re.IGNORECASE)
_WITHDRAWN = regex(
    rf"^(?:[^\w\n]|[\d_])*+(?:status|estado)[*_ ]*+(?:[:|]|$)\W*+[^\n]*?(?:{words.WITHDRAWN})",
    re.IGNORECASE | re.MULTILINE,
)


def read_design(outline: Outline, prefixes: Prefixes, upstream: frozenset[str]) -> Definitions:
    """`upstream` holds the ID families that the requirements define, which the design can only cite."""

    def classify(parsed: Id, block: Block) -> Kind | None:
        kind = kind_of(parsed, prefixes)
        if kind in (Kind.DECISION, Kind.PROPERTY):
            return kind
        if parsed.root in upstream or kind is Kind.TASK or ((kind or parsed.stem == "R") and block.cells):
            return None
        return Kind.DECISION if parsed.root in _DECISION_SERIES and block.kind is BlockKind.HEADING else Kind.NOTE

    drafts = settle_repeats(prefixed_drafts(outline, prefixes, classify), outline)
    named = {draft.block for draft in drafts}
    for heading in outline.headings:
        label = _UNNAMED_DECISION.match(outline.lines[heading.line], heading.column)
        if label and heading not in named and named.isdisjoint(heading.headings()):
            drafts.append(Draft.unnamed(Kind.DECISION, heading, outline, label.end()))
    starts = sorted(draft.span.line for draft in drafts)
    following = dict(pairwise(starts))
    for draft in drafts:
        if draft.block.kind is BlockKind.PARAGRAPH and not draft.end:
            draft.end = _end_of_passage(draft, following.get(draft.span.line, len(outline.lines)), outline)
        if draft.kind is Kind.DECISION:
            draft.tags |= _argument(draft, outline)
    return build(drafts, outline)


def listed_decisions(outline: Outline) -> list[Item]:
    """For a format whose decisions need no ID: the parts of a Decisions section, and each "Decision:" heading."""
    blocks = {
        each for each in outline.headings if _LABEL.match(title := outline.first_line(each)) and not title[0].isdigit()
    }
    for section in outline.headings:
        if section.level > 1 and section not in blocks and _SECTION.fullmatch(outline.title(section)):
            below = [block for block in outline.inside(section) if block.heading is section and not block.parent]
            bold = [
                each for each in below if each.kind is BlockKind.PARAGRAPH and _is_bold_title(outline.first_line(each))
            ]
            blocks.update([each for each in below if each.level] or bold or [each for each in below if each.marker])
    drafts = []
    for block, following in pairwise([*sorted(blocks, key=lambda block: block.line), None]):
        assert block
        drafts.append(draft := listed_draft(outline, block, Kind.DECISION, _ID, _LABEL))
        if block.kind is BlockKind.PARAGRAPH and block.heading:  # It holds all up to the next one.
            draft.end = min(block.heading.extent, following.line if following else block.heading.extent)
    return _argued(drafts, outline)


def numbered_decisions(outline: Outline) -> list[Item]:
    """Headings such as "Decision 2", for a format that cites none. A status can withdraw one."""
    drafts = []
    for heading in outline.headings:
        if numbered := _NUMBERED.match(outline.lines[heading.line], heading.column):
            span = Span.on_line(outline.path, heading.line, *numbered.span(1))
            is_retired = "~~" in outline.first_line(heading) or _WITHDRAWN.search(
                "\n".join(outline.lines[heading.end : heading.extent])
            )
            drafts.append(
                Draft(
                    None,
                    numbered[1],
                    Kind.DECISION,
                    heading,
                    span,
                    Naming.NONE,
                    tags={Tag.RETIRED} if is_retired else set(),
                )
            )
    return _argued(drafts, outline)


def _argued(drafts: list[Draft], outline: Outline) -> list[Item]:
    for draft in drafts:
        draft.tags |= _argument(draft, outline)
    return [each.item for each in build(drafts, outline).found]


def _is_bold_title(line: str) -> bool:
    return line.startswith("**") and bool(_LABEL.match(line, 2) or _ID.match(line, 2))


def _end_of_passage(draft: Draft, next_definition: int, outline: Outline) -> int:
    """A definition in a paragraph owns what follows, up to the next definition or heading."""
    later = outline.blocks_in(draft.block.end, next_definition)
    return next((block.line for block in later if block.kind is BlockKind.HEADING), next_definition)


def _argument(draft: Draft, outline: Outline) -> set[Tag]:
    end = draft.end or draft.block.extent
    text = "\n".join(outline.lines[draft.span.line : end])
    blocks = outline.blocks_in(draft.span.line + 1, end)
    rows = Counter(block.header for block in blocks if block.header)
    has_table = any(size > 1 and _OPTIONS_HEADER.search(outline.lines[header.line]) for header, size in rows.items())
    compared = has_table or len(set(_OPTION.findall(text))) > 1 or names_a_record(text) or _lists_two(blocks, outline)
    argued = _RATIONALE.search(_EMPTY_RATIONALE.sub("", text))
    if header := draft.block.header:
        cells = [
            (name.text, cell.text) for name, cell in zip(header.cells, draft.block.cells, strict=False) if cell.text
        ]
        argued = argued or next(filter(None, (_RATIONALE.search(name) for name, _ in cells)), None)
        compared = compared or any(_ALTERNATIVES.match(name) and _entries(cell) > 1 for name, cell in cells)
    return {tag for tag, holds in ((Tag.HAS_RATIONALE, argued), (Tag.HAS_ALTERNATIVES, compared)) if holds}


def _lists_two(blocks: list[Block], outline: Outline) -> bool:
    """Whether an Alternatives heading or label has two entries, on its line or below."""
    for index, label in enumerate(blocks):
        lines = [outline.first_line(label), *outline.lines[label.line + 1 : label.end]]
        if not (line := next((each for each in lines if _ALTERNATIVES.match(each)), None)):
            continue
        below = []
        for block in blocks[index + 1 :]:
            if block.line >= label.extent and (
                label.kind is not BlockKind.PARAGRAPH or not (block.marker or block.cells)
            ):
                break
            if block.level and not label.level:
                break
            below.append(block)
        entries = Counter((block.kind, block.parent) for block in below if block.header or not block.cells)
        if _entries(line.partition(":")[2]) + max(entries.values(), default=0) > 1:
            return True
    return False


def _entries(text: str) -> int:
    return sum(
        bool(re.search(r"\w", part)) for part in re.split(r";|,| or | and |<br", re.sub(r"\([^()]*\)", "", text))
    )
