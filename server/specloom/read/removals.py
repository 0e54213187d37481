"""Tells a record that an item was removed from a citation that relies on it."""

import re

from specloom.markdown import Outline
from specloom.read import words
from specloom.read.drafts import section_titles
from specloom.read.task_boxes import IS_TASK
from specloom.text import Span, regex

_REACH = 200
# In any form. Products delete things too, so these count only right beside an ID or where the spec tells its history.
_REMOVAL = (
    rf"{words.REMOVED}|remov(?:es?|al|ing)|drop|retire|replaced|merged|folded|renumbered|no longer (?:exists?|applies)"
    r"|[删刪移]除|砍掉|去掉|取消|[废廢][弃棄除止]|作[废廢]|合[并併]|取代|[过過][时時]|撤[销銷回廃]|統合|제거|통합"
)
_SPEAKS_OF_REMOVAL = regex(rf"(?<![a-z])(?:{_REMOVAL})(?![a-z])", re.IGNORECASE)
_ID = r"(?-i:[A-Z]{1,8}-?[A-Z]{0,5})?\d[\d.]{0,12}+[a-z]?+"
_LISTED = rf"(?:[ ,/*`~&+…–和与與及と-]|\.\.|(?:and|to|through|y|e|et|und|и)\b|{_ID})"
_GLOSS = r"\([^()]{0,80}\)"
_NOUN = r"(?:series|range|requirements?|stor(?:y|ies)|tasks?|criteri(?:on|a)|全?系列|シリーズ|需求|要件)"
_GONE_AFTER = regex(
    rf"(?>{_NOUN}|{_LISTED}|{_GLOSS}){{0,60}}?[\s:|(\[*_—–→-]{{0,8}}"
    r"(?:(?:(?:was|were|is|are|has been|have been|fue|fueron|foi|foram|wurden?|a été|ont été|был[аои]?)"
    r" (?:\w+ly )?|[はを은는] ?|均?已[经經]?被?|完全|全部)"
    rf"(?:{_REMOVAL})(?![a-z])"
    # With no verb, "FR-9: deleted cards are hidden" would be one.
    rf"|(?:{words.REMOVED}|merged)(?=[*_ ]*(?:$|[^\w\s]|(?:by|in|into|to|as|from|per|on|because|since)\b)))",
    re.IGNORECASE,
)
_GONE_BEFORE = regex(
    rf"(?<![a-z])(?:{_REMOVAL})(?! to )(?:了|的| the| of)?[ *_]*+(?:{_NOUN}[ *_]*+)?:?"
    rf"(?:(?<=\d) ?{_GLOSS}|{_LISTED}){{0,60}}+$",
    re.IGNORECASE,
)
_HISTORY = regex(
    r"[\W\d]*(?:change ?(?:log|history)|(?:revision|version|document|amendment) (?:history|log|notes)|revisions"
    r"|amendments|histori(?:al|que) des? (?:cambios|modifications)|histórico de (?:altera|revis)\w+|änderungs\w+"
    r"|история изменений|(?:[变變]更|修[订訂改]|改[訂定]|版本|更新)(?:[记記紀][录錄]|[历歷]史|日[志誌]|履歴)"
    r"|(?:변경|개정) ?이력"
    rf"|(?:{words.REMOVED})的? ?(?:{_NOUN}|IDs|FRs)?) ?(?:\(.*)?\W*",
    re.IGNORECASE,
)
_CLARIFICATIONS = regex(r"clarifica|aclaraci|esclarec|уточнени|澄清|[釐厘]清|明確化|명확화", re.IGNORECASE)


def is_said_to_be_gone(line: str, span: Span) -> bool:
    """Whether the words right beside an ID, or beside its list, say so."""
    if line.count("~~", 0, span.column) % 2 == 1 or _GONE_AFTER.match(line[span.end_column :][:_REACH]):
        return True
    # A task may well end in "soft delete" before it names what it serves.
    return not IS_TASK.match(line) and bool(_GONE_BEFORE.search(line[max(0, span.column - _REACH) : span.column]))


def is_history(outline: Outline, span: Span, *, is_retired: bool) -> bool:
    """A change log, or a line that speaks of a removal and either settles a question or names a retired item."""
    block, line = outline.block_at(span.line), outline.lines[span.line]
    if not block or IS_TASK.match(line):
        return False
    titles = outline.derive(section_titles, block.heading)[1:]
    if any(_HISTORY.fullmatch(title[:_REACH]) for title in titles):
        return True
    is_answer = re.match(words.QUESTION_OR_ANSWER, line[:40].lstrip(" *+-")) or any(map(_CLARIFICATIONS.search, titles))
    near = line[max(0, span.column - _REACH) : span.end_column + _REACH]
    return bool((is_answer or is_retired) and _SPEAKS_OF_REMOVAL.search(near))
