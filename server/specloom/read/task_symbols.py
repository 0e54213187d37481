"""The classes, functions and types that a line of a task names, and whether it says that it writes them."""

import re
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown import BOX
from specloom.read import words
from specloom.read.written_files import clause_before, is_doubtful

_LONGEST_LINE = 2_000
_SHORTEST = 5
_TOKEN = re.compile(
    r"(?<![\w./@$#<-])(?P<open>`)?(?:[A-Z]\w*(?:\.|::)(?=\w+\())?(?P<name>[A-Za-z_]\w*+)"
    r"(?P<call>\([^()\n]{0,120}\))?(?(open)`|(?![/`-]|\.\w))",
    re.ASCII,
)
_COMPOUND = re.compile(r"[A-Za-z][A-Za-z\d]*[a-z\d][A-Z][a-z]\w*|_?[a-z][a-z\d]*(?:_[a-z\d]+)+")
_KINDS = (
    r"class(?:es)?|functions?|methods?|components?|hooks?|interfaces?|types?|enums?|structs?|traits?|services?|models?"
    r"|helpers?|widgets?|dataclass(?:es)?|protocols?|entity|entities|DTOs?|validators?|middleware|controllers?"
    r"|repository|providers?|handlers?|utility|composables?|exceptions?"
)
_KIND_AFTER = re.compile(
    rf"[* ]*(?:(?:React|Vue|custom|client|server|abstract|base|helper|utility|async) )?(?:{_KINDS})\b(?! tests?\b)"
    r"|[* ]*(?:类|函数|方法|组件|接口|関数|クラス|メソッド|コンポーネント|フック)",
    re.IGNORECASE,
)
_ALONE = re.compile(r"[* ]*(?:$|[,.;:(（，。—–]|- |(?:in|at|with|and|that|for|to|using|em|en|com|con)\b)")
_ARTICLES = r"(?:[ *:]|\b(?:the|an?|new|reusable|shared|custom|private|public|async|abstract|base|el|la|o|um|un)\b)*"
_MAKES = re.compile(
    r"(?:\b(?:(?P<outright>creat(?:e|ed)|implement(?:ed|ar)?|defin(?:e|ed|ir)|build|crear|criar)|add(?:ed)?|write)\b"
    rf"|创建|新建|新增|实现|定义|封装){_ARTICLES}(?P<kind>(?:{_KINDS}) )?[ *]*$",
    re.IGNORECASE,
)
_MADE_AFTER = re.compile(
    r" ?(?:関数|クラス|メソッド|コンポーネント|フック)?[をの](?:実装|作成|定義)"
    r"|(?:-\w+)? (?:erstellen|implementieren|anlegen|definieren)\b"
)
_OPENS_BY_MAKING = re.compile(r"(?:create|implement|define)\b", re.IGNORECASE)
_WITH = re.compile(r"\bwith(?: the)?(?: (?:methods|functions):?)? $")
_NEXT_IN_LIST = re.compile(r"(?:, ?|、)(?:and )?| and ")
_DENIED = re.compile(rf"{words.DENIAL}|\b(?:if|unless|mock\w*|stub\w*|future|later)\b", re.IGNORECASE)
_UNDOES = re.compile(
    r"\b(?:remov|delet|renam|replac|deprecat|retir|inlin)(?:e|es|ed|ing)\b|\bdrop(?:s|ped)?\b|删除|移除|重命名|削除",
    re.IGNORECASE,
)
_IS_TASK = re.compile(rf"[\s*+#-]*{BOX}")


class NamedSymbol(NamedTuple):
    name: str
    column: int
    is_made: bool  # The task plainly writes it.
    is_undone: bool  # The line removes or renames something, which may be this.


@lru_cache(maxsize=4096)
def symbols_on(line: str) -> tuple[NamedSymbol, ...]:
    """What is written as code or as a call, and any compound name that the line says it makes."""
    found: list[NamedSymbol] = []
    made_until = None
    for token in _TOKEN.finditer(line, 0, _LONGEST_LINE):
        name, is_code = token["name"], bool(token["open"]) or token["call"] == "()"
        is_compound = _COMPOUND.fullmatch(name)
        is_plain_code = is_code and (token["call"] or name.istitle())
        if len(name) < _SHORTEST or not (is_compound or is_plain_code) or line.count("`", 0, token.start()) % 2:
            continue
        is_listed = made_until is not None and _NEXT_IN_LIST.fullmatch(line, made_until, token.start())
        is_made = bool(is_compound and (is_listed or _is_made(token)))
        made_until = token.end() if is_made else None
        is_undone = bool(_UNDOES.search(clause_before(line[: token.start()])))
        if is_made or is_code or is_undone or _KIND_AFTER.match(line, token.end()):
            found.append(NamedSymbol(name, token.start("name"), is_made and not is_undone, is_undone))
    return tuple(found)


def is_undone_on(text: str, name: str) -> bool:
    """Whether some line with a box says that a file or symbol of this name is removed, renamed or replaced."""
    lines = (line[:_LONGEST_LINE] for line in text.split("\n") if name in line) if name in text else ()
    word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])")
    return any(
        _UNDOES.search(clause_before(line[: found.start()]))
        for line in lines
        if _IS_TASK.match(line) and (found := word.search(line))
    )


def _is_made(token: re.Match[str]) -> bool:
    before, after = token.string[: token.start()], token.string[token.end() :]
    is_call = bool(token["call"])
    if verb := _MAKES.search(before[-80:]):
        # "Implement WebSocket support" names a technology, and "Add user_id" a field.
        has_kind = verb["kind"] or _KIND_AFTER.match(after)
        says_so = is_call or has_kind or (verb["outright"] and "_" not in token["name"] and _ALONE.match(after))
    else:
        is_member = is_call and _WITH.search(before) and _OPENS_BY_MAKING.match(clause_before(before))
        says_so = is_member or _MADE_AFTER.match(after)
    clause = clause_before(before)
    return bool(says_so) and not _DENIED.search(clause) and not is_doubtful(clause, after)
