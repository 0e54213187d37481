"""Whether the words around a task's ID make it a prerequisite, and of which task."""

import re
from typing import NamedTuple

from specloom.read import words
from specloom.text import regex

LOOK_BEHIND = 60
# An ID with a prefix can be nothing else, so more words will do before one. In Japanese and Korean the verb comes last.
DEPENDS = (
    rf"(?<!not )(?<!no )(?<!no longer )(?<!n't )(?<![不无被])(?:{words.DEPENDS_ON}|{words.DEPENDENCIES}(?=\W{{0,2}}:)"
    r"|(?<![^\W_])(?:depends?(?: (?:up)?on)?|depend(?:ing|ent) (?:up)?on)|\brequires|依赖于?|依賴於?"
    r"|(?<![にへ에])(?<!에 )(?:依存(?:関係)?|의존성?))[\s:*_]*"
)
_DEPENDS_BEFORE = regex(rf"{DEPENDS}$", re.IGNORECASE)
_MORE_IDS = r"(?:(?:[ ,&+/~*`–と와과和与及-]|and\b){1,8}+[A-Z]{1,8}-?\d[\d.]{0,12}+[a-z]?){0,12}+[ *`]*+"
_VERB_AFTER = regex(rf"{_MORE_IDS}(?:に ?依存(?!し(?:ない|ません|てい[なま])|せず|され)|에 ?의존(?!하지))")
_TOPIC = regex(r"[ *`]*[はが은는이가][ ,*`]*")
_OPENS_CLAUSE = regex(rf"{_MORE_IDS}(?:(?i:{DEPENDS})|[はが은는]|可?并行|並行|並列|병렬)")
_NEW_CLAUSE = regex(r" (?!and|or|being|complet|finish|first|done)[a-z]")
_AFTER_BEFORE = regex(rf"{words.AFTER} (?:tasks? )?$", re.IGNORECASE)
_ALREADY = regex(words.ALREADY, re.IGNORECASE)
_CLAUSE_END = regex(words.CLAUSE_END)
_ASIDE = regex(r"\([^()]*\)")
_BREAK = regex(r"[(,;:|。—–]|\. | - ")
_OPENS_LINE = regex(r"(?:[\W\d_]|[xX]\])*")


class Need(NamedTuple):
    is_needed: bool = False
    by_previous: bool = False  # The ID before it on the line is the one that needs it.


def follows_verb(line: str, column: int) -> bool:
    return bool(_DEPENDS_BEFORE.search(line[max(0, column - LOOK_BEHIND) : column]))


def need_at(line: str, columns: range, previous: range | None, *, is_task: bool) -> Need:
    """For an ID that opens a list. `previous` holds the columns of the task that the line names before it."""
    before = line[max(0, columns.start - LOOK_BEHIND) : columns.start]
    if _VERB_AFTER.match(line, columns.stop):
        if previous and _TOPIC.fullmatch(line, previous.stop, columns.start):
            return Need(True, True)
        return Need(not _has_other_subject(line, previous, columns.start))
    if verb := _DEPENDS_BEFORE.search(before):
        start = columns.start - len(before) + verb.start()
        if previous and not line[previous.stop : start].strip(" *`:"):
            return Need(True, True)
        return Need(not _has_other_subject(line, previous, start))
    is_after = is_task and _AFTER_BEFORE.search(before) and not _ALREADY.search(before)
    ends_clause = is_after and _CLAUSE_END.match(line, columns.stop)
    return Need(bool(ends_clause) and not _has_other_subject(line, previous, columns.start))


def carries_on(line: str, previous_end: int, columns: range) -> bool:
    """Whether a later ID of a list of prerequisites is one too, and not the subject of the next clause."""
    if _VERB_AFTER.match(line, columns.stop):
        return True
    is_new = _NEW_CLAUSE.match(line, columns.stop) or _OPENS_CLAUSE.match(line, columns.stop)
    return not is_new and ";" not in line[previous_end : columns.start]


def _has_other_subject(line: str, previous: range | None, verb: int) -> bool:
    """In "so that T009 can run after T004", it is not the task of this line that waits."""
    if not previous or verb - previous.stop > LOOK_BEHIND or _OPENS_LINE.fullmatch(line, 0, previous.start):
        return False
    return not _BREAK.search(_ASIDE.sub("", line[previous.stop : verb]))
