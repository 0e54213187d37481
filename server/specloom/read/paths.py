"""Finds the file paths that prose names, and what it says is done to them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Bundle, Intent, Item, PathMention, Project
from specloom.read import words
from specloom.text import Span, paths, regex

_TOKEN = regex(r"[\w@.~$*{}<>\[\]()+/\\:%=?#…-]+", re.ASCII)
_SPAN_TOKEN = regex(r"[\w@.~$*{}<>\[\]()+/\\:%=?#…,-]+")
_PATH = regex(r"((?:[\w@.\[\]()+-]*/)+[\w@.\[\]+-]*\.[A-Za-z][A-Za-z0-9]{0,9})(?:[:#].*)?")
_HOST = regex(r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|in|cn)/")
_SYSTEM_FOLDER = regex(r"/(?:etc|tmp|var|usr|opt|home|Users|proc|dev|run|mnt|root|api|v\d|\.well-known)/")
_STAND_IN = regex(r"\.\.\.|XXX|NNN|YYYY|(?:^|/)path/to/|\.\w{1,4}/.*\.\w+$", re.IGNORECASE)
_EXTENSIONS = frozenset(
    """astro bash bat c cc cfg cjs conf cpp cs cshtml csproj css csv cts dart env erb ex exs feature fs go gradle
    graphql h hpp hs html ini ipynb j2 java jinja js json jsonc jsonl jsx kt kts less lock lua m md mdx mjs mod mts
    nix php png prisma properties proto ps1 py pyi r razor rb rs rst sass scala scss service sh sln sql svelte svg
    swift template tf tmpl toml ts tsv tsx txt vue xaml xml yaml yml zig""".split()  # noqa: SIM905
)
_PATHS_ON_A_LINE = 100
_EXAMPLE = regex(rf"(?:{words.EXAMPLE})[^);]{{0,80}}$|\bor\W{{1,3}}$", re.IGNORECASE)
_VERBS = {
    Intent.REMOVE: r"\b(?:delet|remov|renam|relocat|retir|deprecat|mov|replac|consolidat|merg)(?:e[sd]?|ing|al)\b"
    r"|\b(?:drop(?:s|ped)?|rm|mv|no longer|formerly)\b|删除|移除|重命名|移动|迁移|废弃|削除|移動|リネーム"
    r"|삭제|제거|이동|\b(?:remover|excluir|apagar|eliminar|borrar|mover|renomear|renombrar)\b",
    Intent.CREATE: r"\b(?:creat|generat|introduc|writ|defin|initiali[sz])(?:e[sd]?|ing)\b"
    r"|\b(?:scaffold|new|implement|build|criar|crear)\b|创建|实现|新建|新增|编写|作成|新規|생성|작성",
    Intent.MODIFY: r"\b(?:updat|chang|revis|wir|rewrit)(?:e[sd]?|ing)\b|\b(?:modif(?:y|ies|ied)|edit|extend|refactor"
    r"|add|fix|patch|adjust|existing|atualizar|actualizar|modificar)\b|修改|添加|更新|扩展|重构|修正|変更|수정",
}
_VERB = regex("|".join(f"(?P<{intent.name}>{verbs})" for intent, verbs in _VERBS.items()), re.IGNORECASE)
_REMOVAL = regex(_VERBS[Intent.REMOVE], re.IGNORECASE)
_INSIDE = regex(r"\b(?:in|within|inside)\W+$", re.IGNORECASE)
_AFTER = regex(
    r"[`*]*(?::[\d-]+`?)? ?[(|—–-] ?(?:(?P<CREATE>new|create)|(?P<MODIFY>exist|modif|edit|exten))", re.IGNORECASE
)
_NEW = regex(r"`? *\((?P<CREATE>new|create)", re.IGNORECASE)
# Between a verb and its path: filler, and the other files of its list.
_BETWEEN = (
    r"(?:[ *_:,`|()]|\b(?:the|an?|and|files?|module{nouns})\b"
    r"|[\w@./\[\]-]+\.\w+(?::[\d-]+)?(?![\w/]))*+$"
)


class WrittenPath(NamedTuple):
    span: Span
    text: str
    intent: Intent


def written_paths(outline: Outline) -> dict[int, list[WrittenPath]]:
    """By line, each path with a folder and an extension. Globs, URLs, links and paths on a machine are left out."""
    return {line: list(found) for line, found in groupby(outline.scan(_on_lines), key=lambda each: each.span.line)}


def _on_lines(outline: Outline, lines: range) -> list[WrittenPath]:
    return [written for number in lines if "/" in outline.lines[number] for written in _on_line(outline, number)]


def _on_line(outline: Outline, number: int) -> Iterator[WrittenPath]:
    line = outline.lines[number]
    tokens = list(_TOKEN.finditer(outline.prose[number]))
    for start, end in outline.code_spans.get(number, ()):
        words = list(_SPAN_TOKEN.finditer(line, start, end))
        tokens += words if len(words) == 1 else []  # Several words are a command or code.
    for token in sorted((each for each in tokens if "/" in each[0]), key=lambda each: each.start())[:_PATHS_ON_A_LINE]:
        if "](" not in token[0] and (trimmed := _trim(token[0])):
            start = token.start() + token[0].index(trimmed)
            before = line[max(0, start - 300) : start]
            # A letter right beside the token is an accent that cut the path in two.
            if not _EXAMPLE.search(before) and not ("\xc0" <= before[-1:] <= "\u2000"):
                span = Span.on_line(outline.path, number, start, start + len(trimmed))
                yield WrittenPath(span, trimmed, likely_intent(before, line[span.end_column : span.end_column + 80]))


def _trim(token: str) -> str | None:
    token = token.removeprefix("**").removesuffix("**").lstrip("(").rstrip(").,:?")
    match = _PATH.fullmatch(token) if len(token) < 300 else None
    if (
        not match
        or match[1].rpartition(".")[2].lower() not in _EXTENSIONS
        or match[1].count("(") != match[1].count(")")
    ):
        return None
    path = match[1]
    is_foreign = "//" in path or path.startswith(("@", "-")) or _HOST.match(path) or _SYSTEM_FOLDER.match(path)
    stand_in = _STAND_IN.search(path)
    names_two_files = stand_in and stand_in[0][1:].partition("/")[0].lower() in _EXTENSIONS
    return None if is_foreign or names_two_files or (stand_in and not re.match(r"\.\w", stand_in[0])) else path


def resolve_path(written: WrittenPath, item: Item | None, bases: Sequence[str], project: Project) -> PathMention | None:
    """Tries each base folder, then the tail of any longer path. None for a path that cannot be judged."""
    text = written.text.lstrip("/")
    candidates = [paths.join(base, text) for base in bases]
    found = next((path for path in candidates if project.exists(path)), None)
    namesakes: Sequence[str] = ()
    if found is None:
        if not project.contains(candidates[0]) or project.is_ignored(candidates[0]):
            return None
        namesakes = project.files_named(paths.name(text))
        tail = "/" + re.sub(r"^(?:\.\.?/)+", "", text)
        found = next((path for path in namesakes if path.endswith(tail)), None)
    moved = () if found else tuple(paths.relative(path, project.root) for path in namesakes[:5])
    return PathMention(written.span, written.text, written.intent, item, found, moved)


def add_path_mentions(bundle: Bundle, project: Project) -> None:
    if bundle.path_mentions or bundle.is_archived:  # The reader knew better, or the paths have aged.
        return
    for document in bundle.documents:
        tasks = [task.item for task in bundle.tasks if task.item.span.path == document.path]
        by_line = document.outline.derive(written_paths) if tasks else {}
        if not by_line:
            continue
        # Nested tasks come later, so the innermost one wins.
        owners: dict[int, Item] = {n: task for task in tasks for n in task.extent.lines}
        bases = list(dict.fromkeys([bundle.root, paths.parent(document.path), project.boundary]))
        for line, found in by_line.items():
            for written in found if line in owners else ():
                if mention := resolve_path(written, owners[line], bases, project):
                    bundle.path_mentions.append(mention)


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
