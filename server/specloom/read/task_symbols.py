"""The classes, functions and types that a line of a task names, and whether it says that it writes them."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import BOX
from specloom.read import words
from specloom.read.written_files import clause_before, is_worked_on
from specloom.text import regex

_LONGEST_LINE = 2_000
_SHORTEST = 5
_TOKEN = regex(
    r"(?<![\w./@$#<-])(?P<open>`)?(?:[A-Z]\w*(?:\.|::)(?=\w+\())?(?P<name>[A-Za-z_]\w*+)"
    r"(?P<call>\([^()\n]{0,120}\))?(?(open)`|(?![/`-]|\.\w))",
    re.ASCII,
)
_COMPOUND = regex(r"[A-Za-z][A-Za-z\d]*[a-z\d][A-Z][a-z]\w*|_?[a-z][a-z\d]*(?:_[a-z\d]+)+")
_KINDS = (
    r"class(?:es)?|functions?|methods?|components?|hooks?|interfaces?|types?|enums?|structs?|traits?|services?|models?"
    r"|helpers?|widgets?|dataclass(?:es)?|protocols?|entity|entities|DTOs?|validators?|middleware|controllers?"
    r"|repository|providers?|handlers?|utility|composables?|exceptions?"
)
_KIND_AFTER = regex(
    rf"[* ]*(?:(?:React|Vue|custom|client|server|abstract|base|helper|utility|async) )?(?:{_KINDS})\b(?! tests?\b)"
    r"|[* ]*(?:类|函数|方法|组件|接口|関数|クラス|メソッド|コンポーネント|フック)",
    re.IGNORECASE,
)
_ALONE = regex(r"[* ]*(?:$|[,.;:(（，。—–]|- |(?:in|at|with|and|that|for|to|using|em|en|com|con)\b)")
_ARTICLES = r"(?:[ *:]|\b(?:the|an?|new|reusable|shared|custom|private|public|async|abstract|base|el|la|o|um|un)\b)*"
_MAKES = regex(
    r"(?:\b(?:(?P<outright>creat(?:e|ed)|implement(?:ed|ar)?|defin(?:e|ed|ir)|build|crear|criar)|add(?:ed)?|write)\b"
    rf"|创建|新建|新增|实现|定义|封装){_ARTICLES}(?P<kind>(?:{_KINDS}) )?[ *]*$",
    re.IGNORECASE,
)
_MADE_AFTER = regex(
    r" ?(?:関数|クラス|メソッド|コンポーネント|フック)?[をの](?:実装|作成|定義)"
    r"|(?:-\w+)? (?:erstellen|implementieren|anlegen|definieren)\b"
)
_OPENS_BY_MAKING = regex(r"(?:create|implement|define)\b", re.IGNORECASE)
_WITH = regex(r"\bwith(?: the)?(?: (?:methods|functions):?)? $")
_NEXT_IN_LIST = regex(r"(?:, ?|、)(?:and )?| and ")
_DENIED = regex(rf"{words.DENIAL}|\b(?:if|unless|mock\w*|stub\w*|future|later)\b", re.IGNORECASE)
_UNDOES = regex(
    r"\b(?:remov|delet|renam|replac|deprecat|retir|inlin)(?:e|es|ed|ing)\b|\bdrop(?:s|ped)?\b|删除|移除|重命名|削除",
    re.IGNORECASE,
)
_IS_TASK = regex(rf"[\s*+#-]*{BOX}")


class Treatment(Enum):
    MADE = "made"  # The task plainly writes it.
    WORKED_ON = "worked on"
    USED = "used"
    UNDONE = "undone"  # The clause removes or renames something, which may be this.


class NamedSymbol(NamedTuple):
    name: str
    column: int
    treatment: Treatment
    is_code: bool  # The line says that it is. Any other may be a product's name.


@lru_cache(maxsize=4096)
def symbols_on(line: str) -> tuple[NamedSymbol, ...]:
    """Compound names, and what is written as a call or as a type in a code span."""
    found: list[NamedSymbol] = []
    made_until = None
    for token in _TOKEN.finditer(line, 0, _LONGEST_LINE):
        name, is_code = token["name"], bool(token["open"]) or token["call"] == "()"
        if len(name) < _SHORTEST:
            continue
        is_compound = not (name.isalpha() and name[1:].islower()) and _COMPOUND.fullmatch(name)
        if (
            not (is_compound or (is_code and (token["call"] or name.istitle())))
            or line.count("`", 0, token.start()) % 2
        ):
            continue
        clause, after = clause_before(line[: token.start()]), line[token.end() :]
        is_listed = made_until is not None and _NEXT_IN_LIST.fullmatch(line, made_until, token.start())
        if _UNDOES.search(clause):
            treatment = Treatment.UNDONE
        elif _DENIED.search(clause) or not is_worked_on(clause, after):
            treatment = Treatment.USED
        else:
            treatment = (
                Treatment.MADE if is_compound and (is_listed or _is_made(token, clause)) else Treatment.WORKED_ON
            )
        made_until = token.end() if treatment is Treatment.MADE else None
        is_code = is_code or treatment is Treatment.MADE or bool(_KIND_AFTER.match(after))
        found.append(NamedSymbol(name, token.start("name"), treatment, is_code))
    return tuple(found)


def is_undone_in(text: str, name: str) -> bool:
    """Whether some line with a box says that a file or symbol of this name is removed, renamed or replaced."""
    lines = (line[:_LONGEST_LINE] for line in text.split("\n") if name in line) if name in text else ()
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    return any(
        _UNDOES.search(clause_before(line[: found.start()]))
        for line in lines
        if _IS_TASK.match(line) and (found := word.search(line))
    )


def _is_made(token: re.Match[str], clause: str) -> bool:
    before, after = token.string[: token.start()][-80:], token.string[token.end() :]
    if verb := _MAKES.search(before):
        # "Implement WebSocket support" names a technology, and "Add user_id" a field.
        is_alone = verb["outright"] and "_" not in token["name"] and _ALONE.match(after)
        return bool(token["call"] or verb["kind"] or _KIND_AFTER.match(after) or is_alone)
    is_member = token["call"] and _WITH.search(before) and _OPENS_BY_MAKING.match(clause)
    return bool(is_member or _MADE_AFTER.match(after))
