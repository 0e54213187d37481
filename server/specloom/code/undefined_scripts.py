"""The package scripts and `make` targets that commands run, and that nothing defines or will define."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from specloom.code.build_files import is_own
from specloom.code.plan_commands import Step
from specloom.code.scripts import MAKEFILES, Scripts, scripts_of, targets_of
from specloom.markdown import Outline
from specloom.model import Bundle, Project, Role
from specloom.read.planned_changes import lines_with
from specloom.text import Span, regex

SCRIPT, TARGET = "script", "target"
_NAME = regex(r"[A-Za-z][\w:-]*\w")
_RUN = r"\b(?:make|(?:npm|pnpm|yarn|bun)(?: run)?) [\w:-]+"
_ADDING = regex(
    r"\b(?:add|creat|defin|writ|implement|introduc|set ?up|configur|updat|extend|renam|init|scaffold|wir|new\b|hinzu"
    r"|erg[aä]nz|agreg|a[nñ]ad|adicion)|添加|新增|创建|追加|作成|추가"
)
_ABOUT = {
    SCRIPT: regex(r"\bs[ck]ripts?\b(?!/)|脚本|スクリプト|스크립트"),
    TARGET: regex(r"\btargets?\b|makefile"),
}
# A task that does this may bring any number of them without naming one.
_BRINGS_SOME = {
    SCRIPT: regex(
        r"(?:npm|package|pnpm|yarn|build|test) s[ck]ripts\b|s[ck]ripts?\b(?!/).{0,200}package\.json"
        r"|package\.json.{0,200}s[ck]ript"
        r"|\b(?:creat|init|scaffold|set ?up)\w* .{0,60}(?:package\.json"
        r"|(?<![\w/-])(?:project|package|app|workspace)(?![\w/-]|\.\w))"
    ),
    TARGET: regex(r"makefile|make targets"),
}


class UndefinedScript(NamedTuple):
    span: Span
    name: str
    kind: str
    defined: Sequence[Scripts]


@dataclass(frozen=True)
class UndefinedScripts:
    found: Sequence[UndefinedScript]


def add_undefined_scripts(bundle: Bundle, project: Project, steps: Sequence[Step]) -> None:
    """A definition anywhere in the project will do, as documents seldom say which folder they are in."""
    found, tasks = [], bundle.document(Role.TASKS)
    runs: dict[tuple[str, str], list[Span]] = {}
    for path, command in steps if tasks else ():
        if run := _run_by(command.words):
            kind, index = run
            runs.setdefault((kind, command.words[index]), []).append(command.span(path, index, index))
    for (kind, name), spans in runs.items():
        defined = _lacking(kind, name, project)
        if not tasks or not defined or tasks.outline.derive(_brings_some, kind):
            continue
        if not any(each.outline.derive(_defines, kind, name.lower()) for each in bundle.documents):
            found += [UndefinedScript(span, name, kind, defined) for span in spans]
    bundle.add_fact(UndefinedScripts(found))


@lru_cache(maxsize=512)
def _run_by(words: tuple[str, ...]) -> tuple[str, int] | None:
    """What a command runs, and which of its words names that."""
    program, index = words[0], 2 if words[1:2] == ("run",) and words[0] != "make" else 1
    if len(words) <= index or not _NAME.fullmatch(words[index]) or "--if-present" in words:
        return None
    if program == "make":  # With more words it is a sentence, or is told of another Makefile.
        return (TARGET, 1) if all("=" in each for each in words[2:]) else None
    # Yarn and Bun also run installed programs, whose names have no colon.
    is_script = (index == 2 and program in ("npm", "pnpm")) or (
        program in ("pnpm", "yarn", "bun") and ":" in words[index]
    )
    return (SCRIPT, index) if is_script else None


def _lacking(kind: str, name: str, project: Project) -> list[Scripts]:
    """The files that could define it, if it is certain that none does."""
    names, read = (MAKEFILES, targets_of) if kind == TARGET else (("package.json",), scripts_of)
    lacking = []
    for path in (path for each in names for path in project.files_named(each)):
        scripts = project.derived(path, read)
        if not scripts or not scripts.is_complete or name in scripts.names:
            return []
        lacking.append(scripts)
    own = (each for each in lacking if is_own(each.span.path, project.root))
    return sorted(own, key=lambda each: (not each.names, each.span.path.count("/")))


def _brings_some(outline: Outline, kind: str) -> bool:
    return any(outline.scan(_lines_bring, kind))


def _lines_bring(outline: Outline, lines: range, kind: str) -> list[bool]:
    return [any(_line_brings(outline.lines[line], kind) for line in lines)]


@lru_cache(maxsize=2048)
def _line_brings(line: str, kind: str) -> bool:
    return bool(_BRINGS_SOME[kind].search(line.lower()))


def _defines(outline: Outline, kind: str, name: str) -> bool:
    return any(_line_defines(line, kind, name) for line in lines_with(outline, name))


@lru_cache(maxsize=1024)
def _line_defines(line: str, kind: str, name: str) -> bool:
    """Whether the name stands by itself, as in a snippet of a manifest, or the line speaks of adding it."""
    rest, escaped = re.sub(_RUN, "", line), re.escape(name)
    return bool(
        re.search(rf"""["'`]{escaped}["'`]|^\s*{escaped}:""", rest)
        or (":" in name and name in rest)
        or (_ADDING.search(rest) and _ABOUT[kind].search(rest))
        or re.search(rf"\b(?:add|create|define|new)\b(?: an?| the)? `[^`]{{0,20}}{escaped}", line)
    )
