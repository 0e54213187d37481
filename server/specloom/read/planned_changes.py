"""What a feature says it will change in the way that the project is built."""

import re

from specloom.markdown import Outline
from specloom.model import Bundle, Role

_UPGRADING = re.compile(r"upgrad|downgrad|bump|升级|アップグレード|バージョンアップ|업그레이드")
# Tasks use these words of much else, so they count only with a version or a "to" at the name.
_CHANGING = re.compile(
    r"migr|switch|replac|\bupdat|\brais|\bmov|\bchang|→|->|actualiz|atualiz|aktualisier|迁移|移行|更新"
)
_ONTO = ("to", "with", "→")
_SETTING_UP = re.compile(
    r"\b(?:install|add|init|creat|scaffold|set ?up|pin|configur|erstell|instal)|安装|初始化|创建|追加|導入|作成|설치"
)


def is_upgraded(bundle: Bundle, name: str) -> bool:
    name, outlines = name.lower(), [each.outline for each in bundle.documents]
    return any(
        each.derive(_says, name, _UPGRADING) or each.derive(_says, name, _CHANGING, r"(?![a-z])[^\d,;]{0,30}\d")
        for each in outlines
    )


def is_moved_to(bundle: Bundle, tool: str) -> bool:
    return any(each.outline.derive(_says, f"{word} {tool}", _CHANGING) for each in bundle.documents for word in _ONTO)


def is_set_up(bundle: Bundle, name: str, major: int) -> bool:
    """Whether a task installs this version, or starts a package with it."""
    tasks = (each.outline for each in bundle.documents if each.role is Role.TASKS)
    return any(each.derive(_says, name.lower(), _SETTING_UP, rf"\W{{0,5}}v?{major}(?!\d)") for each in tasks)


def lines_with(outline: Outline, words: str) -> list[str]:
    """In lower case, and with those of code blocks."""
    text, found = outline.derive(_lower), []
    position = text.find(words)
    while position >= 0:
        end = text.find("\n", position)
        found.append(text[text.rfind("\n", 0, position) + 1 : end])
        position = text.find(words, end + 1)
    return found


def _lower(outline: Outline) -> str:
    return outline.source.text.lower() + "\n"


def _says(outline: Outline, name: str, verb: re.Pattern[str], after: str = r"(?![a-z])") -> bool:
    named = re.compile(rf"(?<![a-z]){re.escape(name)}{after}")
    return any(named.search(line) and verb.search(line) for line in lines_with(outline, name))
