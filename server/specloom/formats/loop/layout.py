"""Which files are loop plans, and where their state lies."""

import re

from specloom.model import Project
from specloom.text import Source, paths, regex

ADR_FOLDER = ".claude/decisions"
OTHER_EDITIONS = ("/.pi/plans", "/.codex/loop")
PLAN_FOLDERS = ("/.claude/plans", *OTHER_EDITIONS)
_TITLE = regex(r"# .*[—–:-] ?Loop (?:Plan|Debug)\W*", re.IGNORECASE)
_SKILL = regex(r"(?:- )?[*_]*Loop skill[*_:]+ *`?loop-(?:plan|debug)\b", re.IGNORECASE)
_PLAN_HEADING = regex(r"^## +(?:Plan|Tasks)[ \r]*$", re.MULTILINE)
_HEADER_LINES = 40
_HEADER_SIZE = 8000


def state_path(plan: str) -> str:
    return plan[: -len(".md")] + ".state.json"


def _header(source: Source) -> list[str]:
    """Stops at a fence or a section, where a document about plans might quote one."""
    return re.split(r"\n(?:## |```|~~~)", source.text[:_HEADER_SIZE], maxsplit=1)[0].splitlines()[:_HEADER_LINES]


def names_its_skill(source: Source) -> bool:
    return any(_SKILL.match(line) for line in _header(source))


def _is_marked(source: Source) -> bool:
    if b"loop" not in source.text[:_HEADER_SIZE].encode(errors="replace").lower():  # Asked at every keystroke.
        return False
    return names_its_skill(source) or any(_TITLE.fullmatch(line[-300:]) for line in _header(source))


def _has_tasks_heading(source: Source) -> bool:
    return bool(_PLAN_HEADING.search(source.text))


def locate(path: str, project: Project) -> str | None:
    if project.exists(state_path(path)):
        is_edition = paths.parent(path).endswith(PLAN_FOLDERS)
        if is_edition or project.derived(path, _has_tasks_heading):
            return path
    return path if project.derived(path, _is_marked) else None
