"""Finds the file paths that prose names, and what it says is done to them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Bundle, Intent, Item, PathMention, Project
from specloom.read import words
from specloom.read.intent import likely_intent
from specloom.text import Span, paths

_TOKEN = re.compile(r"[\w@.~$*{}<>\[\]()+/\\:%=?#…-]+", re.ASCII)
_SPAN_TOKEN = re.compile(r"[\w@.~$*{}<>\[\]()+/\\:%=?#…,-]+")
_PATH = re.compile(r"((?:[\w@.\[\]()+-]*/)+[\w@.\[\]+-]*\.[A-Za-z][A-Za-z0-9]{0,9})(?:[:#].*)?")
_HOST = re.compile(r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app|in|cn)/")
_SYSTEM_FOLDER = re.compile(r"/(?:etc|tmp|var|usr|opt|home|Users|proc|dev|run|mnt|root|api|v\d|\.well-known)/")
_STAND_IN = re.compile(r"\.\.\.|XXX|NNN|YYYY|(?:^|/)path/to/|\.\w{1,4}/.*\.\w+$", re.IGNORECASE)
_EXTENSIONS = frozenset(
    """astro bash bat c cc cfg cjs conf cpp cs cshtml csproj css csv cts dart env erb ex exs feature fs go gradle
    graphql h hpp hs html ini ipynb j2 java jinja js json jsonc jsonl jsx kt kts less lock lua m md mdx mjs mod mts
    nix php png prisma properties proto ps1 py pyi r razor rb rs rst sass scala scss service sh sln sql svelte svg
    swift template tf tmpl toml ts tsv tsx txt vue xaml xml yaml yml zig""".split()  # noqa: SIM905
)
_PATHS_ON_A_LINE = 100
_EXAMPLE = re.compile(rf"(?:{words.EXAMPLE})[^);]{{0,80}}$|\bor\W{{1,3}}$", re.IGNORECASE)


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
    is_foreign = "//" in path or path.startswith("@") or _HOST.match(path) or _SYSTEM_FOLDER.match(path)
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
        owners: dict[int, Item] = {n: task for task in tasks for n in range(task.extent.line, task.extent.end_line + 1)}
        bases = list(dict.fromkeys([bundle.root, paths.parent(document.path), project.boundary]))
        for line, found in by_line.items():
            for written in found if line in owners else ():
                if mention := resolve_path(written, owners[line], bases, project):
                    bundle.path_mentions.append(mention)
