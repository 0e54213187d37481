"""What the words or the code after a field's name say of it: its default, values and limits."""

import re
from functools import lru_cache

from specloom.read.entities.shapes import Stated
from specloom.text import regex

_LONGEST = 600
_QUOTED = r"(?:`?\"[\w.+:/ -]{1,40}\"`?|`?'[\w.+:/ -]{1,40}'`?|`[\w.+:/-]{1,40}`)"
_BARE = r"[\w-]{1,40}+"
_COMMA = r" *+(?:, *+(?:or |ou )?|[|/、]|or |ou |或) *+"
_GLOSS = r"(?: ?\([^()]{1,60}\))?"
_QUOTED_LIST = regex(rf"{_QUOTED}(?:{_GLOSS}{_COMMA}{_QUOTED})++{_GLOSS}")
_ALL_VALUES = r"(?:\benum\b|\bone of|\bvalues|\bLiteral|(?-i:\bIN)|枚举|取值)[ :(\[{*]*+"
_BARE_LIST = regex(rf"{_ALL_VALUES}(?<=[ :(\[{{])({_BARE}(?:{_COMMA}{_BARE})++)(?= *(?:[)\]}};.]|$))", re.I)
_ONLY_A_LIST = regex(rf"{_BARE}(?:{_COMMA}{_BARE})++")
_BEFORE_ALL = regex(rf"{_ALL_VALUES}`?$", re.IGNORECASE)
_SAMPLES = regex(r"e\.g|\bex[.:]|such as|\blike\b|example|includ|\badd|\bnew\b|\bnot (?!null)|如|例|新增|예:", re.I)
_GOES_ON = regex(
    r"[ ,|/、]*(?:etc|\.\.\.|…|等|など|등|string\b|str\b|or\b|and\b)| *[,|/] *(?:[`'\"]|(?!None)[A-Z]\w*$)"
)
_NO_VALUE = frozenset({"null", "none", "nil", "undefined"})
_LITERAL = r"`?\"[^\"]*\"`?|`?'[^']*'`?|`[^`]+`|-?\d+(?:[.,_]\d+)*|(?i:true|false)\b"
_NO_LITERAL = regex(r"^(?![\w/-])|[({$]|^DEFAULT_|^[A-Za-z]+\.[A-Z]")  # A call, a constant or an enumeration's member.
_DEFAULT = regex(
    r"(?:\bdefaults?(?: to| is| value)?\**(?: ?[:=(]| )|默认值?[:为]?|デフォルト:?|기본값:?|défaut ?:)"
    rf"\** *({_LITERAL})",
    re.IGNORECASE,
)
_VALUE = regex(rf"({_LITERAL})")
_ENDS_A_VALUE = regex(r" *(?:$|[,;)。]|\.(?!\w)|(?<= )\(|NOT\b|CHECK\b|--|//|#)")
_NUMBER = r"(\d+(?:[,_]\d{3})*+(?:\.\d+)?+)"
_CHARACTERS = r" ?(?:char|caract|字|文字|자)"
_LENGTH = regex(
    rf"(?:\bmax(?:imum)?[ _]?len(?:gth)?[ :=(]*|\b(?:n?varchar|string|str)\(){_NUMBER}"
    rf"|(?:\bmax(?:imum|\.)?:? |up to |at most |≤ ?|<= ?|\d ?[-–] ?|最多 ?|最大 ?|최대 ?){_NUMBER}{_CHARACTERS}",
    re.IGNORECASE,
)
_NO_UNIT = r"(?= *(?:$|[,;)`]|\.(?!\d)|AND\b))"
_MOST = regex(rf"(?:\bmax(?:imum)?[ :=(]+|\ble=|(?:≤|<=) ?){_NUMBER}{_NO_UNIT}", re.IGNORECASE)
_LEAST = regex(rf"(?:\bmin(?:imum)?[ :=(]+|\bge=|(?:≥|>=) ?){_NUMBER}{_NO_UNIT}", re.IGNORECASE)
_RANGE = regex(rf"(?:^|[(,;:] ?|range |between ){_NUMBER} ?(?:-|–|\.\.|to|and) ?{_NUMBER}{_NO_UNIT}", re.I)
_OPTIONAL = regex(r"\b(?:optional|nullable|not required)\b|可选", re.IGNORECASE)
_REQUIRED = regex(r"\b(?:required|not null)\b(?! (?:if|when|for))|必填|必須", re.IGNORECASE)
_KINDS = {
    "text": r"str|string|text|n?varchar|char",
    "number": r"u?int\d*|integer|(?:big|small)int|long|number|float\d*|double|decimal|numeric|real|[iuf](?:8|16|32|64)",
    "boolean": r"bool|boolean",
    "UUID": r"uuid|guid",
}
_KIND = regex(rf"(?:{'|'.join(f'(?P<{k}>{v})' for k, v in _KINDS.items())})(?:\([\d, ]+\))?", re.IGNORECASE)
_NULLABLE = regex(r"^(?:Optional|Option|Mapped)[\[<]|[\]>?]{1,20}$(?<!\[\])|(?<! ) *+\| *(?:null|None|undefined)|^\*")


@lru_cache(maxsize=4096)  # A keystroke changes one field of a document.
def stated_in(written_type: str, notes: tuple[str, ...], default: str = "") -> Stated:
    """`notes` are cells, or code and its comment, with their markup. `default` is a value that stands by itself."""
    texts = [text[:_LONGEST].replace("\\|", "|") for text in (written_type, *notes)]
    whole = " ; ".join(texts)
    values, is_closed = next(filter(None, (_values(text, is_type=not n) for n, text in enumerate(texts))), ((), False))
    stated = Stated(
        texts[0].replace("`", "").strip(),
        _literal(_VALUE.match(default)) if default else _literal(_DEFAULT.search(whole)),
        values,
        is_closed,
        required=False if _OPTIONAL.search(whole) else True if _REQUIRED.search(whole) else None,
    )
    return _with_limits(stated, whole) if any(map(str.isdigit, whole)) else stated


def bare_list(text: str) -> tuple[str, ...]:
    """The words of "open, late or lost", and nothing for any other text."""
    return _members(text.replace("`", "")) if _ONLY_A_LIST.fullmatch(text.replace("`", "")) else ()


@lru_cache(maxsize=1024)
def bare_type(written: str) -> str:
    """Without what says that the field may be empty."""
    return _NULLABLE.sub("", written).removesuffix(" enum").removesuffix(" (enum)")


def kind_of(written_type: str) -> str:
    """`text`, `number`, `boolean` or `UUID`, whatever the language. Empty for any other type."""
    return (found.lastgroup or "") if (found := _KIND.fullmatch(bare_type(written_type))) else ""


def _values(text: str, *, is_type: bool) -> tuple[tuple[str, ...], bool] | None:
    if found := _QUOTED_LIST.search(text):
        before = text[: found.start()]
        is_closed = bool(_BEFORE_ALL.search(before)) or (is_type and not before.strip("`| "))
        if _GOES_ON.match(text, found.end()) or (not is_closed and _SAMPLES.search(before)):
            return None
        quoted = re.findall(rf"({_QUOTED}){_GLOSS}", found[0])
        return tuple(value for each in quoted if (value := each.strip("`'\"")).lower() not in _NO_VALUE), is_closed
    return (values, True) if (found := _BARE_LIST.search(text)) and (values := _members(found[1])) else None


def _members(text: str) -> tuple[str, ...]:
    members = re.split(r"(?:(?<! ) ++)?[,|/、] *(?:or |ou )?| or | ou | ?或 ?", text)
    return () if "etc" in members else tuple(each for each in members if each.lower() not in _NO_VALUE)


def _literal(found: re.Match[str] | None) -> str:
    """Only a value that stands alone: "5 minutes" and `now()` are not 5 and "now"."""
    if not found or not _ENDS_A_VALUE.match(found.string, found.end()):
        return ""
    value = found[1].strip("`'\"")
    return "" if value.lower() in _NO_VALUE or _NO_LITERAL.search(value) else value


def _with_limits(stated: Stated, text: str) -> Stated:
    length, least, most, between = (each.search(text) for each in (_LENGTH, _LEAST, _MOST, _RANGE))
    top = most[1] if most else between[2] if between else ""
    if kind_of(stated.type) == "number":
        return stated._replace(least=least[1] if least else between[1] if between else "", most=top)
    if length:
        return stated._replace(longest=length[1] or length[2])
    return stated._replace(longest=most[1]) if most and kind_of(stated.type) == "text" else stated
