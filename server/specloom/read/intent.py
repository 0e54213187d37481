"""What the words around a path say is done to the file."""

import re
from collections.abc import Iterable

from specloom.model import Intent
from specloom.read import words

_VERBS = {
    Intent.REMOVE: r"\b(?:delet|remov|renam|relocat|retir|deprecat|mov|replac|consolidat|merg)(?:e[sd]?|ing|al)\b"
    r"|\b(?:drop(?:s|ped)?|rm|mv|no longer|formerly)\b|删除|移除|重命名|移动|迁移|废弃|削除|移動|リネーム"
    r"|삭제|제거|이동|\b(?:remover|excluir|apagar|eliminar|borrar|mover|renomear|renombrar)\b",
    Intent.CREATE: r"\b(?:creat|generat|introduc|writ|defin|initiali[sz])(?:e[sd]?|ing)\b"
    r"|\b(?:scaffold|new|implement|build|criar|crear)\b|创建|实现|新建|新增|编写|作成|新規|생성|작성",
    Intent.MODIFY: r"\b(?:updat|chang|revis|wir|rewrit)(?:e[sd]?|ing)\b|\b(?:modif(?:y|ies|ied)|edit|extend|refactor"
    r"|add|fix|patch|adjust|existing|atualizar|actualizar|modificar)\b|修改|添加|更新|扩展|重构|修正|変更|수정",
}
_VERB = re.compile("|".join(f"(?P<{intent.name}>{verbs})" for intent, verbs in _VERBS.items()), re.IGNORECASE)
_REMOVAL = re.compile(_VERBS[Intent.REMOVE], re.IGNORECASE)
_INSIDE = re.compile(r"\b(?:in|within|inside)\W+$", re.IGNORECASE)
_AFTER = re.compile(
    r"[`*]*(?::[\d-]+`?)? ?[(|—–-] ?(?:(?P<CREATE>new|create)|(?P<MODIFY>exist|modif|edit|exten))", re.IGNORECASE
)
_NEW = re.compile(r"`? *\((?P<CREATE>new|create)", re.IGNORECASE)
# Between a verb and its path: filler, and the other files of its list.
_BETWEEN = (
    r"(?:[ *_:,`|()]|\b(?:the|an?|and|files?|module{nouns})\b"
    r"|[\w@./\[\]-]+\.\w+(?::[\d-]+)?(?![\w/]))*+$"
)


def orders(creates: str = words.CREATES, changes: str = words.CHANGES, nouns: Iterable[str] = ()) -> re.Pattern[str]:
    """Finds a verb that governs the path after it. A format's plans may have further verbs, and nouns for a file."""
    verbs = rf"\b(?:(?P<CREATE>{creates})|(?P<MODIFY>{changes})|(?P<REMOVE>{words.REMOVES}))\b"
    return re.compile(verbs + _BETWEEN.format(nouns="".join(f"|{noun}" for noun in nouns)), re.IGNORECASE)


def noted_intent(after: str) -> Intent | None:
    """That of a remark such as "(new)" right after a path."""
    return Intent[said.lastgroup or ""] if (said := _AFTER.match(after)) else None


def stated_intent(before: str, after: str, verbs: re.Pattern[str]) -> Intent | None:
    """An intent beyond doubt, which a gate may block on."""
    said = _NEW.match(after) or verbs.search(before)
    return Intent[said.lastgroup or ""] if said else None


def likely_intent(before: str, after: str) -> Intent:
    """From any verb on the line, in any of the languages."""
    verbs = [Intent[verb.lastgroup or ""] for verb in _VERB.finditer(before)]
    if Intent.REMOVE in verbs:
        # "Remove the flag in a.py" needs the file; "move a.py to b.py" makes the second.
        if re.search(r"(?:\bto|\binto|\bas|->|→|到|为|至)\W+$", before):
            return Intent.CREATE
        return Intent.MODIFY if _INSIDE.search(before) else Intent.REMOVE
    if re.match(r"\W*(?:->|→)", after) or (not verbs and _REMOVAL.search(after)):
        return Intent.REMOVE
    following = _VERB.search(after[:16]) if not verbs else None
    return verbs[-1] if verbs else Intent[following.lastgroup or ""] if following else Intent.MENTION
