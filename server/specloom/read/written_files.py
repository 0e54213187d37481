"""Whether a task says that it writes a file, or only names one."""

import re
from functools import lru_cache

from specloom.model import Intent
from specloom.read import words
from specloom.read.paths import likely_intent
from specloom.text import regex

_REACH = 300
_CLAUSE_END = regex(r"[;；。]|[.!?] ")
_ASIDE = regex(r"\([^()]*\)|（[^（）]*）")
_CODE = regex(r"`[^`]*`|(?<![\w@./\[\]-])[\w@./\[\]-]{1,200}\.[A-Za-z]\w{0,9}\b")
# What follows these words is read, run or imitated, until another verb of writing.
_SOURCE = regex(
    r"\b(?:import(?:s|ed|ing)?|requir(?:es?|ing)|from|us(?:e|es|ing)|via|see|per|like|against|based on|according to"
    r"|similar to|same as|instead of|rather than|follow(?:s|ing)?|mirror(?:s|ing)?|match(?:es|ing)|referenc\w+|cf"
    r"|(?:describ|defin|document|specifi|list)ed in|read(?:s|ing)?|load(?:s|ing)|call(?:s|ing)|was|previously"
    r"|ver|veja|según|conforme|usando|desde|siehe|voir|selon|из|см)(?![\w-])|参考|参照|参见|详见|读取|导入|基于|引用|참고|참조",
    re.IGNORECASE,
)
_WRITING = regex(
    rf"\b(?:{words.CREATES}|{words.CHANGES}|implement)\b|(?<!ed )\bin(?:to)?\W*$|创建|新建|新增|修改", re.IGNORECASE
)
_DOUBT = regex(
    rf"{words.EXAMPLE}|\b(?:run.?time|at start.?up|either|optional(?:ly)?|alternatively|consider|do not|don't|never"
    r"|if (?:needed|necessary|required|applicable|any|present)|as needed|temporar\w+|gitignored?"
    r"|(?:that|which) (?:writ|creat|generat|sav|stor|produc|updat)es|writes|outputs|emits|generates|produces|saves"
    r"|(?:sav|stor|persist|cach|writt)(?:ed|en) (?:to|in|at|as)|opcional|si es necesario|se necessário)\b"
    r"|运行时|可选|如需|如有|実行時|必要に応じ|런타임",
    re.IGNORECASE,
)
_OR = r"(?:\b(?:or|ou|oder|или)\b|或|または|또는)"
_OR_BEFORE = regex(rf"(?:[(（,`] ?{_OR}[^()]{{0,40}}|{_OR}(?: (?:in|an?|the|new))*\W*)$", re.IGNORECASE)
_OR_AFTER = regex(rf"[\s`*,(（]*{_OR}", re.IGNORECASE)
_ONLY_LOOKS = regex(
    r"(?:verify|confirm|check|run|re-?run|execute|review|read|inspect|audit|reproduce|investigate|study|manually"
    r"|verificar|executar|ejecutar|revisar)\b(?!.*\b(?:and|then) (?:add|create|write|update)\b)|验证|确认|运行|检查",
    re.IGNORECASE,
)
_LEAD = regex(r"(?:\[[^\]]{0,12}\]|[\W\d_]|[A-Z][A-Z-]{0,9}\d+[a-z]?\b)*+")
_PLACE = regex(
    r"(?:\b(?:in|into|to|at|under|em|en|no|na|dans|im|nel|в)|[在于到]|\b(?:files?|tests?|paths?|arquivos?|archivos?)\W{0,3}:"
    r"|文件\W{0,3}|[—–→])(?:[\s,`*_&+、]|\band\b)*$",
    re.IGNORECASE,
)
_PLACE_AFTER = regex(r"[`* ]*[にへを에中]")
_MADE_OUTRIGHT = regex(
    r"(?:\b(?:create|add|update|modify|edit|extend|criar|crear)|\bfiles?\W{0,3}:|创建|新建|新增|修改|更新)"
    r"(?:[\s,`*_:]|\b(?:the|an?|and|new|file)\b)*$",
    re.IGNORECASE,
)
# Programs write these as often as people do.
_DATA = (".json", ".jsonl", ".csv", ".tsv", ".txt", ".lock", ".env", ".png")
_CALLED_OFF = regex(
    r"~~|\b(?:SKIP(?:PED)?|N/A|DEFERRED|CANCELL?ED|OBSOLETE|DROPPED)\b"
    r"|(?i:(?:[(\[*:—–]|- ) ?(?:skipp(?:ed|ing)|deferred|cancell?ed|dropped|obsolete|omitid[oa]|descartad[oa])\b"
    r"|\b(?:not (?:needed|required|necessary|applicable|created|implemented|done)|no longer needed|superseded|descoped"
    r"|won't (?:do|fix)|(?:merged|folded|consolidated|inlined) (?:in|into|with)|covered (?:by|in)"
    r"|(?:implemented|done|added|lives|kept) (?:inline|directly|as part)|instead(?! of)|deviation)\b)"
    r"|已跳过|[(（]跳过|已取消|已合并|并入|无需创建|見送り|対応不要|생략"
)


@lru_cache(maxsize=1024)
def is_called_off(text: str) -> bool:
    """Whether a task's words say that it was skipped, or done in another way."""
    return bool(_CALLED_OFF.search(text))


def clause_before(before: str) -> str:
    """The last clause of a task's words, without its box, ID, code and asides."""
    clause = _CLAUSE_END.split(_ASIDE.sub(" ", _CODE.sub(" ", before[-_REACH:])))[-1]
    return clause[lead.end() :] if (lead := _LEAD.match(clause)) else clause


def is_worked_on(clause: str, after: str) -> bool:
    """False where what follows the clause is only read, run or imitated, or is an example or optional."""
    if _ONLY_LOOKS.match(clause) or _DOUBT.search(f"{clause} {_CLAUSE_END.split(after)[0][:30]}"):
        return False
    sources = list(_SOURCE.finditer(clause))
    return not sources or bool(_WRITING.search(clause, sources[-1].end()))


@lru_cache(maxsize=4096)
def works_on(line: str, start: int, end: int) -> bool:
    """Whether a line of a task may create or change the file that is named between two columns."""
    before, after = line[max(0, start - _REACH) : start], line[end : end + _REACH]
    if likely_intent(before, after[:80]) is Intent.REMOVE or _OR_BEFORE.search(before) or _OR_AFTER.match(after):
        return False
    return is_worked_on(clause_before(before), after)


@lru_cache(maxsize=4096)
def writes(line: str, start: int, end: int) -> bool:
    """Whether it plainly does."""
    if not works_on(line, start, end):
        return False
    before, after = line[max(0, start - _REACH) : start], line[end : end + _REACH]
    intent, clause = likely_intent(before, after[:80]), clause_before(before)
    if not clause:
        return True
    if line[start:end].lower().endswith(_DATA):
        return bool(_MADE_OUTRIGHT.search(clause))
    return intent is not Intent.MENTION or bool(_PLACE.search(clause) or _PLACE_AFTER.match(after))
