"""Tells a marker that an author left for later from text that only looks like one."""

import re
from collections.abc import Iterable, Iterator

from specloom.markdown import BOX, Outline, box
from specloom.read import words
from specloom.text import Span, regex

_REACH = 200  # Characters on each side of a marker that may explain it.
_NONE_BEFORE = regex(
    r"(?:\b(?:no|zero|0|all|any|without|resolved?|remaining|sin|sem|nenhum)|无|没有|所有|全部|不含|모든)[\s*_]*$", re.I
)
_NONE_AFTER = regex(
    r"[\s*_]*(?:markers?|tags?|tokens?|items?|remain|(?:are|were|have been) resolved|标记|项|均?已|残留"
    r"|マーカー|마커|항목|없)",
    re.I,
)
_ANSWER_AFTER = regex(r"[\s*_|:(—–-]{0,8}(?:(?:→|->|=>) ?\S|✅|(?:resolved|answered)\b|已解决|解決済)", re.I)
_SETTLED = regex(
    r"(?<!be )(?<!not )(?<!yet )(?<!until )(?<!once )"
    r"\b(?:resolve[sd]|settled|answered|clarified|chose|decided|previously|formerly|originally|was marked"
    r"|resuelt[oa]s?|resolvid[oa]s?)\b|已解决|已确[认定]|解決済|決定済|해결됨",
    re.I,
)
_SPEAKS_OF_MARKERS = regex(
    r"\b(?:remov|replac|resolv|delet|mark|flag|grep|search|scan|left|leav|fill|clean|address)\w{0,4} "
    r"(?:(?:an?|the|all|any|each|as|for|in|up|with|old|remaining|leftover) ){0,3}$",
    re.I,
)
_QUOTATION = regex(r'"[^"]{0,200}"|“[^“”]{0,200}”|「[^「」]{0,200}」|~~[^~]{1,600}~~|(?<!\w)\'[^\']{0,80}\'(?!\w)')
# The word as a noun, or as one value among others: "a TODO list", "TODO, DOING, DONE".
_NOUN_AFTER = regex(
    r" ?(?:comments?|markers?|items?|lists?|apps?|application|notes?|placeholders?|stubs?|tokens?|status|state"
    r"|column|entr(?:y|ies)|tasks?|api|management|manager)(?![a-z])|[\u3040-\u9fff\uac00-\ud7af]"
    r"| (?:[をがはのにと]|注释|列表|应用|管理|コメント|リスト|アプリ|주석|목록)"
    r"| ?(?:[,/|→]|->|or|and) ?(?:FIXME|HACK|DOING|DONE|IN.PROGRESS|WIP|TBD)",
    re.I,
)
_NAMED_AS_ONE = regex(r" (?:placeholder|marker|stub)s?\b")
_DENIED = regex(r"(?:\b(?:no|any|zero|remaining|without)|无|没有|(?:FIXME|TODO)(?:,| or| and)) ?$", re.I)
_NOUN_BEFORE = regex(
    r"(?:\b(?:an?|the|all|each|new|as|to|in|from|with|of|status|state|still|remains?|marked|un|uma?|el)"
    r"|//|\S #|/\*|[\u3040-\u9fff]) ?$",
    re.I,
)
_NOTE_AFTER = regex(r"[*_]{0,2}[:：]|\([\w -]{1,40}\)")
_WORD = regex(r"[\u3040-\u9fff\uac00-\ud7af]{2}|[^\W\d_]{2,}")
_FEWEST_WORDS = 3
_OPENS_NOTE = regex(r"[^\W\d] ?[(（]$")
_OPEN_BRACKET = regex(r"[(（][^()（）]*$")
_CLOSES_SENTENCE = regex(r"[^()（）]*[)）][*_ ]*(?:[.。|]|$)")
_VALUE_START = regex(r"(?:^|[\d:：|\[\]()>*+.—–-]) *$")
_MASK_BEFORE = regex(r"[$€£¥₩+\d\u3040-\u9fff\uac00-\ud7af]$|X[ ),:]{1,2}$|\d[ ,:]$")
_MASK_AFTER = regex(r"[%\u3040-\u9fff\uac00-\ud7af]| [\u3040-\u9fff]|[ ),:]{1,2}X")
_FORMAT = regex(rf"\b(?:format\w*|pattern|mask\w*|like)\b|格式|形式|형식|{words.EXAMPLE}", re.I)
# Who, when and how it went: a project's books, which are filled in as the work goes and specify nothing.
_BOOKKEEPING = regex(
    r"\b(?:owners?|assign\w+|authors?|review\w*|approv\w+|sign\w*|lead|team|who|responsible|contact|stakeholders?"
    r"|dates?|due|eta|deadline|timeline|sprint|milestone|ratified|updated|complet(?:ed?|ion)|estimat\w+|effort|points|complexity"
    r"|status|progress|results?|actual|measured|current|baseline|before|after|evidence|pr|issue|ticket|commit|branch"
    r"|links?|responsável|responsable|fecha|estado)\b"
    r"(?! (?:format|code|rule|polic|limit|size|range|field|page|method|flow|strateg))"
    r"|负责|担当|日期|日付|期限|状态|状態|ステータス|结果|結果|实际|実績|工数|进度|進捗|담당|일정|상태|결과",
    re.I,
)
_LEDGER = regex(
    r"traceab|complexity|progress|tracking|sign-?off|approval|timeline|history|change ?log|追溯|进度|進捗", re.I
)
_LABEL = regex(r"(?:^|[|,;])[\s>*_+-]*([^:：|*,;]{1,30})[*_]*[:：][\s*_\[@]*$")
_OPENS_BOX = regex(rf"[\s*+-]*{BOX}(?:[\W\d_]|[A-Z]{{1,4}}-?\d|P\])*")
_LONGEST_LABEL = 3  # Words.
_TODO_AS_A_NAME = regex(r"(?<![A-Za-z])(?:[Tt]o-?dos?|TODOs)(?![a-z])|TODO")
_FEWEST_OF_A_PRODUCT = 5
# A note ends its line or clause, has a colon, or goes on in lower case, as in "TODO describe the task".
_QUALIFIES_A_WORD = regex(r"[*_]* ?[^\W\d_a-z]")


def is_open_question(match: re.Match[str], question: str) -> bool:
    """Of a `NEEDS CLARIFICATION`. A line that says none remain has none."""
    before, after = _around(match)
    is_named = _NONE_BEFORE.search(before[-20:]) or _NONE_AFTER.match(after) or _is_mentioned(before, after)
    is_open = (question.strip(".…") or not is_named) and not _ANSWER_AFTER.match(after)
    # "specific question" is the instruction that Spec Kit's template leaves in every spec.
    return bool(is_open) and question != "specific question" and not _is_quoted(match)


def is_slot(match: re.Match[str]) -> bool:
    """Of a word such as `TBD`, by its line alone."""
    return not (_is_quoted(match) or _is_look_alike(match[0], *_around(match)))


def is_excused_by_its_place(outline: Outline, span: Span) -> bool:
    return _is_bookkeeping(outline, span) or _is_remark_on_done_work(outline, span)


def is_the_products_word(outline: Outline, span: Span, documents: Iterable[Outline]) -> bool:
    """Whether it is "TODO" before another noun, in a feature that is about to-dos."""
    is_attribute = _QUALIFIES_A_WORD.match(outline.prose[span.line], span.end_column)
    if not is_attribute or outline.source.slice(span) != "TODO":
        return False
    return sum(len(each.scan(_todos_as_nouns)) for each in documents) >= _FEWEST_OF_A_PRODUCT


def _todos_as_nouns(outline: Outline, lines: range) -> Iterator[Span]:
    for number in lines:
        for match in _TODO_AS_A_NAME.finditer(outline.prose[number]):
            if match[0] != "TODO" or _NOUN_AFTER.match(match.string, match.end()):
                yield Span.on_line(outline.path, number, *match.span())


def _around(match: re.Match[str]) -> tuple[str, str]:
    line, (start, end) = match.string, match.span()
    return line[max(0, start - _REACH) : start], line[end : end + _REACH]


def _is_quoted(match: re.Match[str]) -> bool:
    """Quoted text is a label or someone else's words, and struck text is withdrawn."""
    quotations = _QUOTATION.finditer(match.string, max(0, match.start() - _REACH), match.end() + _REACH)
    return any(each.start() < match.start() and match.end() < each.end() for each in quotations)


def _is_mentioned(before: str, after: str) -> bool:
    """Inside a sentence that tells of the marker. One that ends its line is a remark on that line."""
    tells = _SETTLED.search(before) or _SETTLED.search(after) or _SPEAKS_OF_MARKERS.search(before[-30:])
    return bool(after.strip() and tells and not after.startswith(":"))


def _is_look_alike(marker: str, before: str, after: str) -> bool:
    if _NAMED_AS_ONE.match(after) or re.search(r"://\S*$", before) or _is_mentioned(before, after):
        return True
    if marker == "XXX":
        return bool(_MASK_BEFORE.search(before) or _MASK_AFTER.match(after) or _FORMAT.search(before))
    if marker == "TODO":
        return _is_noun(before, after)
    return bool(after.strip() and _DENIED.search(before[-20:]))


def _is_noun(before: str, after: str) -> bool:
    """Whether "TODO" is a product, a status, a heading or a comment in code, and no note to the author."""
    if _NOUN_AFTER.match(after) or _DENIED.search(before[-20:]) or _SPEAKS_OF_MARKERS.search(before[-30:]):
        return True
    if before.rstrip(" *_").endswith("|") and after.lstrip(" *_").startswith("|"):  # A state, or a field's default.
        return True
    opens_box = _OPENS_BOX.fullmatch(before) and not before.endswith("[")  # In brackets it is a template's slot.
    if _NOTE_AFTER.match(after) and opens_box and len(_WORD.findall(after)) >= _FEWEST_WORDS:
        return True
    if _NOTE_AFTER.match(after):  # Beside what is written it is a note. Alone, it stands for what is not.
        return bool(re.search(r"(?://|\S #|/\*) ?$", before) or _is_written(before) or _OPENS_NOTE.search(before))
    if re.search(r"[\s~]\d+ $", before[-20:]) and re.match(r" [a-z]", after):
        return True
    is_mid_sentence = re.match(r" \w", after) and not _VALUE_START.search(before[-20:])
    return bool(re.fullmatch(r"#+[\W\d]*", before) or is_mid_sentence or _NOUN_BEFORE.search(before[-20:]))


def _is_written(before: str) -> bool:
    """Whether words of the same field or cell come first."""
    return len(_WORD.findall(re.split(r"[:：|]", before)[-1])) >= _FEWEST_WORDS


def is_aside(outline: Outline, span: Span) -> bool:
    """Whether a placeholder stands in brackets that close a written sentence, so that only a detail is open."""
    line = outline.prose[span.line]
    opening = _OPEN_BRACKET.search(line, max(0, span.column - _REACH), span.column)
    is_last = _CLOSES_SENTENCE.match(line[span.end_column : span.end_column + _REACH])
    return bool(opening and is_last and _is_written(outline.visible[span.line][: opening.start()][-_REACH:]))


def _is_remark_on_done_work(outline: Outline, span: Span) -> bool:
    """Whether it is inside the words of a ticked box, or of a note under one. One that ends its line is still open."""
    if not outline.visible[span.line][span.end_column :].strip():
        return False
    own = block = outline.block_at(span.line)
    while block and not box(outline, block):
        block = block.parent
    if not block or not (ticked := box(outline, block)) or ticked.mark != "x":
        return False
    before = outline.visible[span.line][max(0, span.column - _REACH) : span.column]
    return block is not own or span.line > block.line or len(_WORD.findall(before)) >= _FEWEST_WORDS


def _is_bookkeeping(outline: Outline, span: Span) -> bool:
    """Whether it is the value of a field or column such as Owner, Due or Result."""
    line, block = outline.prose[span.line], outline.block_at(span.line)
    if block and block.header and "|" in line[span.end_column :]:
        if block.heading and _LEDGER.search(outline.title(block.heading)):
            return True
        index = block.cell_index(span.column)
        names = [cell.text for cell in block.header.cells[index : index + 1]]
        if len(block.cells) == 2:  # A table of fields has its labels in the first column.
            names.append(block.cells[0].text)
    else:
        names = _LABEL.findall(line[max(0, span.column - 60) : span.column])
    return any(len(name.split()) <= _LONGEST_LABEL and _BOOKKEEPING.search(name) for name in names)
