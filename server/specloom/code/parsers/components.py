"""Vue, Svelte and Astro: markup with scripts in it."""

import re
from typing import NamedTuple

from specloom.code.facts import Import, Snippet
from specloom.code.positions import Positions
from specloom.text import regex

_FRONT_MATTER = regex(r"\s*+---[ \t]*\r?\n(.*?)^---", re.DOTALL | re.MULTILINE)
# An attribute may hold a `>`, as in `generic="T extends List<U>"`.
_PART = regex(
    r"""<script(?=[\s>])(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^"'<>]++){0,50}+)>(?:(?<=/>)|(?P<code>.*?)(?:</script|\Z))"""
    r"""|(?P<comment><!--.*?(?:-->|\Z)|(?<![\w*])/\*(?:(?!<script).)*?(?:\*/|(?=<script)|\Z)|(?<![\w:/(])//[^\r\n<]*)"""
    r"""|"[^"\n]*+"|(?<!\w)'[^'\n]{0,200}+'""",
    re.DOTALL,
)
_ATTRIBUTE = regex(r"""(?<![\w:-])(lang|type|src)\s*=\s*["']?([^\s"'>{]+)""")
_SCRIPT_TYPE = regex(r"module|.*(?:java|type)script|ts")


class Component(NamedTuple):
    code: str
    """The file with all but its scripts blanked, so that every place stays as it is."""
    dialect: str
    imports: list[Import]
    """Those of `<script src>`."""
    comments: list[Snippet]
    """Those outside the scripts."""


def split(text: str, *, has_front_matter: bool) -> Component:
    positions = Positions(text)
    front = _FRONT_MATTER.match(text) if has_front_matter else None
    scripts = [front.span(1)] if front else []
    dialects = {"ts"} if has_front_matter else set()
    imports, comments = [], []
    for part in _PART.finditer(text, front.end() if front else 0):
        if part["comment"]:
            comments.append(Snippet(part[0], positions.place(*part.span())))
        elif part["attributes"] is not None:
            found = {each[1]: each for each in _ATTRIBUTE.finditer(text, *part.span("attributes"))}
            if "type" in found and not _SCRIPT_TYPE.fullmatch(found["type"][2]):
                continue
            dialects.add(found["lang"][2] if "lang" in found else "js")
            # Any other `src` is an address on a server.
            if (source := found.get("src")) and source[2].startswith((".", "@", "~")):
                imports.append(Import(source[2], positions.place(*source.span(2))))
            if part["code"]:
                scripts.append(part.span("code"))
    dialect = "tsx" if "tsx" in dialects else "ts" if dialects & {"ts", "typescript"} else "js"
    return Component(_only(scripts, text), dialect, imports, comments)


def _only(scripts: list[tuple[int, int]], text: str) -> str:
    pieces, done = [], 0
    for start, end in scripts:
        *lines, last = text[done:start].split("\n")
        pieces += ["\n" * len(lines), " " * len(last), text[start:end]]
        done = end
    return "".join(pieces)
