"""What a feature says it will change in the way that the project is built."""

import re
from functools import lru_cache

from specloom.markdown import Outline
from specloom.model import Bundle, Role
from specloom.text import regex

_UPGRADING = regex(r"upgrad|downgrad|bump|升级|アップグレード|バージョンアップ|업그레이드")
# Tasks use these words of much else, so they count only with a version or a "to" at the name.
_CHANGING = regex(r"migr|switch|replac|\bupdat|\brais|\bmov|\bchang|→|->|actualiz|atualiz|aktualisier|迁移|移行|更新")
_SETTING_UP = regex(
    r"\b(?:install|add|init|creat|scaffold|set ?up|pin|configur|erstell|instal)|安装|初始化|创建|追加|導入|作成|설치"
)


def is_planned(bundle: Bundle, name: str, major: int) -> bool:
    """Whether the feature upgrades a library, or has a task that installs this version."""
    name = name.lower()
    return any(each.outline.derive(_plans, name, major, each.role is Role.TASKS) for each in bundle.documents)


def is_moved_to(bundle: Bundle, tool: str) -> bool:
    return any(each.outline.derive(_moves_to, tool) for each in bundle.documents)


def lines_with(outline: Outline, words: str) -> list[str]:
    """In lower case, and with those of code blocks."""
    text, wanted, found = outline.derive(_lower), _lower_bytes(words), []
    position = text.find(wanted)
    while position >= 0:
        end = text.find(b"\n", position)
        found.append(text[text.rfind(b"\n", 0, position) + 1 : end].decode(errors="replace"))
        position = text.find(wanted, end + 1)
    return found


def _lower(outline: Outline) -> bytes:
    return _lower_bytes(outline.source.text) + b"\n"


def _lower_bytes(text: str) -> bytes:
    """Much faster than `str.lower` on a text with one emoji. The names that are sought are ASCII."""
    return text.encode(errors="replace").lower()


def _plans(outline: Outline, name: str, major: int, is_task: bool) -> bool:
    return any(_line_plans(line, name, major, is_task) for line in lines_with(outline, name))


@lru_cache(maxsize=2048)
def _line_plans(line: str, name: str, major: int, is_task: bool) -> bool:
    def says(verb: re.Pattern[str], after: str) -> bool:
        return bool(re.search(rf"(?<![a-z]){re.escape(name)}(?![a-z]){after}", line) and verb.search(line))

    is_installed = is_task and says(_SETTING_UP, rf"\W{{0,5}}v?{major}(?!\d)")
    return is_installed or says(_UPGRADING, "") or says(_CHANGING, r"[^\d,;]{0,30}\d")


def _moves_to(outline: Outline, tool: str) -> bool:
    onto = re.compile(rf"(?:to|with|→) `?{re.escape(tool)}\b")
    return any(onto.search(line) and _CHANGING.search(line) for line in lines_with(outline, tool))
