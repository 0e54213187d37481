"""Mentions of Kiro's `N.M`. Tasks, sections and versions look the same, so only a label or a table column makes one."""

import re
from collections.abc import Iterator

from specloom.markdown import BlockKind, Outline
from specloom.model import Form
from specloom.read.ids import END, NUMBER, NUMBERED, START, Id, parse_number
from specloom.read.mentions import RANGE_JOINT, Mention
from specloom.read.requirements import OTHER_REQUIREMENT_WORDS, REQUIREMENT_WORD
from specloom.read.standards import has_unit, is_anothers
from specloom.text import Span, regex

EVERYTHING = Id(NUMBERED, ())
_LABEL = regex(
    rf"{START}(?:(?:{REQUIREMENT_WORD}|Validates|Valida|Criteri(?:on|a))(?P<colon>[*_]{{0,2}} ?:)?[*_]{{0,2}} *"
    r"|(?=(?-i:R)\d+\.\d))",
    re.IGNORECASE,
)
# Much cheaper than the label, and rules out most lines.
_HINT = regex(rf"[Rr]eq(?!ues)|REQ|alidates|alida\b|riteri|R\d|{OTHER_REQUIREMENT_WORDS}|Yêu Cầu")
_TERM = regex(
    rf"[*`]*(?:(?:{REQUIREMENT_WORD}) ?|R|AC (?=\d+\.))?(?P<number>{NUMBER})(?P<whole>\.[x*])?"
    rf"(?:(?P<part>(?:(?<=\.\d)|(?<=\.\d\d))[a-h])|(?P<unknown>[a-z]\.\d{{1,3}}))?{END}(?![%+])[`]*",
    re.IGNORECASE,
)
_RANGE = regex(rf" ?(?:{RANGE_JOINT}) ?")
_SEPARATOR = regex(
    r"(?: ?\([^()]{0,200}\))?\** ?(?:[,;/&・] ?(?:and )?|(?:and|und|et|dan|và|ve|и|y|e|和|与|と|および|및) ?)"
)
_ALL = regex(
    r"(?:all|alle|tod[oa]s|toutes|tutti|все|tất cả|semua|tümü|모든|모두|所有|全部|全て|すべて)"
    r"(?=\s*(?:$|[_*.,(]|requirements|of the above|需求|要求|要件"
    r"|の要件|요구|os req|los req))",
    re.I,
)
_LIST_END = regex(r"\s*(?:$|[_*)(|.:—–-])")
_COLUMN = regex(
    rf"\W*(?:\w+ )?(?:{REQUIREMENT_WORD}|Criteri(?:on|a)|Validates)(?: ?(?:IDs?|covered|#|No\.?))?\W*", re.I
)
_EXCUSES = regex(
    r"defer|postpon|out.of.scope|non-goal|exclu|skipp|waive|future|already|no task|uncovered|not (?:\w+ )?(?:covered"
    r"|implemented|planned|addressed|needed|in scope)|diferid|adiad|pospuest|fuera de|fora d|reporté"
    r"|zurückgestellt|отлож"
    r"|延期|延[后後]|暂[缓不]|暫[緩不]|排除|未覆[盖蓋]|先送り|見送|保留|対象外|除外|スコープ外|将来|未対応|対応済|보류|제외|향후",
    re.IGNORECASE,
)
_OF_TASKS = regex(r"\btasks\b|tareas|tarefas|задачи|任[务務]|タスク|작업", re.IGNORECASE)
_LONGEST_LABEL = 120


def excused_mentions(outline: Outline) -> list[Mention]:
    """The numbers that open the entries of a task list's "Deferred requirements", under a heading or a label."""
    mentions: list[Mention] = []
    in_section = in_list = False
    for block in outline.blocks:
        if block.level:
            in_section = in_list = block is not outline.headings[0] and _excuses(outline.title(block))
        elif block.kind is BlockKind.PARAGRAPH and not block.parent:
            in_list = in_section or _excuses(outline.lines[block.end - 1])
        elif in_list and not block.parent:
            mentions += number_list(outline, block.line, block.column, block.line + 1)
    return [each._replace(firm=False) for each in mentions]


def _excuses(title: str) -> bool:
    if len(title) > _LONGEST_LABEL or not _EXCUSES.search(title):
        return False
    return not _OF_TASKS.search(title) or bool(re.search(REQUIREMENT_WORD, title, re.IGNORECASE))


def number_mentions(outline: Outline, lines: range) -> list[Mention]:
    mentions: dict[Span, Mention] = {}
    for block in outline.blocks_in(lines.start, lines.stop):
        for index, cell in enumerate(block.cells if block.header else ()):
            if block.header and index in outline.derive(_requirement_columns, block.header.line):
                found = list(number_list(outline, block.line, cell.column, block.line + 1))
                mentions |= {each.span: each._replace(firm=each.firm and len(each.id.number) > 1) for each in found}
        for number in range(block.line, block.end):
            if _HINT.search(outline.prose[number]):
                for mention in _labelled(outline, number, block.end):
                    mentions.setdefault(mention.span, mention)
    return sorted(mentions.values(), key=lambda mention: mention.span)


def _requirement_columns(outline: Outline, header_line: int) -> set[int]:
    header = outline.block_at(header_line)
    return {index for index, cell in enumerate(header.cells if header else ()) if _COLUMN.fullmatch(cell.text)}


def _labelled(outline: Outline, number: int, block_end: int) -> Iterator[Mention]:
    line, position = outline.prose[number], 0
    while label := _LABEL.search(line, position):
        position = label.end() + (label.end() == label.start())
        lead = line[max(0, label.start() - 30) : label.start()]
        is_reference = bool(label["colon"]) and bool(re.search(r"(?:^\W*|[_*(]|[验検]证?証?)$", lead))
        if is_reference and (everything := _ALL.match(line, label.end())):
            yield Mention(
                EVERYTHING, everything[0], Span.on_line(outline.path, number, *everything.span()), Form.IMPLIED
            )
            continue
        found = list(number_list(outline, number, label.end(), block_end))
        if not found:
            continue
        last = found[-1].span
        if has_unit(line, found[0].span.end_column):
            continue
        if not label["colon"] and is_anothers(line, found[0].span.column, found[0].span.end_column):
            position = last.end_column if last.line == number else len(line) + 1
            continue
        is_dotted = len(found[0].id.number) > 1
        is_reference &= bool(_LIST_END.match(outline.lines[last.end_line], last.end_column)) or (
            is_dotted and lead.endswith("_")
        )
        if label["colon"] and not is_reference and not is_dotted:
            continue  # "Requirements: 2 GB of memory"
        in_prose = not label["colon"] and label[0][:1] in ("R", "V")
        for each in found:
            yield each._replace(firm=each.firm and (is_reference or (in_prose and len(each.id.number) > 1)))
        position = max(position, last.end_column) if last.line == number else len(line) + 1


def number_list(outline: Outline, number: int, position: int, block_end: int) -> Iterator[Mention]:
    """`1.1, 2.3-2.5 (in part), 4`, which may wrap onto the block's next lines."""
    while True:
        line = outline.lines[number]
        if not line[position:].strip() and number + 1 < block_end:
            number, line = number + 1, outline.lines[number + 1]
            position = len(line) - len(line.lstrip())
        if not (term := _TERM.match(line, position)):
            return
        first, position = _mention(outline, number, term), term.end()
        joint = _RANGE.match(line, position)
        closing = _TERM.match(line, joint.end()) if joint else None
        if closing and (last := _range_end(first, _mention(outline, number, closing))):
            run = first.span._replace(end_column=last.span.end_column)
            yield from (first._replace(run=run), last._replace(run=run, closes_range=True))
            position = closing.end()
        elif not term["unknown"]:  # `3a.1` is not requirement 3, but the list goes on after it.
            yield first
        if not (separator := _SEPARATOR.match(line, position)):
            return
        position = separator.end()


def _mention(outline: Outline, number: int, term: re.Match[str]) -> Mention:
    span = Span.on_line(outline.path, number, *term.span("number"))
    return Mention(Id(NUMBERED, parse_number(term["number"])), term["number"], span, firm=not term["part"])


def _range_end(first: Mention, last: Mention) -> Mention | None:
    if len(last.id.number) < len(first.id.number):  # `1.1-6`
        whole = (*first.id.number[:-1], last.id.number[-1])
        last = last._replace(id=Id(NUMBERED, whole), shown=".".join(map(str, whole)), form=Form.SHORT)
    return last if last.id.number > first.id.number else None
