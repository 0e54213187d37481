"""Relative links in a file, and the anchors that links can aim at."""

import re
from collections import Counter
from typing import NamedTuple
from urllib.parse import unquote

from specloom.markdown.outline import Outline
from specloom.text import Span, regex

_INLINE_LINK = regex(
    r"""(?<!\\)\]\(\s{0,9}(?:<([^<>]{1,500})>|((?:[^\s()]|\([^\s()]{0,99}\)){1,500}+))(?:\s+["'][^)]{0,300})?\s*\)"""
)
_DEFINITION = regex(r""" {0,3}\[[^\]^]+\]:\s*(?:<([^<>]+)>|(\S*[./#]\S*+))\s*(?:["'(].*)?$""")
_EXTERNAL = regex(r"[A-Za-z][A-Za-z0-9+.-]*:|//|~")
_DOMAIN = r"(?:[\w-]+\.)+(?:com|org|net|io|dev|ai|app)(?:/|$)"
_WEB_ADDRESS = regex(rf"(?!(?:www\.)?example\.)(?:www\.|{_DOMAIN})")
_TEMPLATED = regex(r"[{}*$<>\[\]|…]|\.\.\.")
_STAND_IN = regex(
    rf"^[^./]*$|^/[^.]*$|^[\w.+-]+@[\w-]+\.|^{_DOMAIN}|%[sd]|[,\"'=]"
    r"|(?<![A-Za-z])(?:XX+|NNN+|YYYY|TBD|TODO|URL)(?![A-Za-z])"
    r"|(?i:(?:^|/)(?:(?:path|link|url)[/_-]to[/_-]|your[_-]|(?:xxx|foo|file-?name|feature[_-]name)(?:[./]|$)))"
)
_HTML_ANCHOR = regex(r"""\b(?:id|name)=["']([^"']+)["']|\{#([\w-]+)\}""")
_LINK_TARGET = regex(r"\]\([^)]{0,500}\)|</?[a-z][^<>]{0,200}>|(?<!\w)_+|_+(?!\w)")
_NOT_IN_SLUG = regex(r"[^\w\- ]")


class RelativeLink(NamedTuple):
    span: Span  # The destination as written, fragment included.
    path: str  # Decoded; empty for a link within the file.
    fragment: str


def relative_links(outline: Outline) -> list[RelativeLink]:
    return outline.scan(_links)


def _links(outline: Outline, lines: range) -> list[RelativeLink]:
    links = []
    for number in lines:
        if "]" not in (line := outline.prose[number]):
            continue
        # Normalising turns full-width brackets into what looks like a link.
        written = outline.visible[number]
        matches = [match for match in _INLINE_LINK.finditer(written) if line[match.start()] == "]"]
        if "]:" in line and (definition := _DEFINITION.match(written)):
            matches.append(definition)
        for match in matches:
            start, end = match.span(1) if match[1] else match.span(2)
            target = written[start:end]
            if not _EXTERNAL.match(target) and not _TEMPLATED.search(target):
                path, _, fragment = target.partition("#")
                path = unquote(re.sub(r"\\([^\w.])", r"\1", path.partition("?")[0]))
                links.append(RelativeLink(Span.on_line(outline.path, number, start, end), path, unquote(fragment)))
    return links


def is_stand_in(path: str) -> bool:
    """Whether a destination that leads nowhere was never meant as a file: a placeholder, a site's route, or code."""
    return bool(_STAND_IN.search(path))


def is_web_address(path: str) -> bool:
    """Whether a destination that leads to no file is a site's address without its scheme."""
    return bool(_WEB_ADDRESS.match(path))


def slug(title: str) -> str:
    """A heading's anchor, as GitHub makes it."""
    return _NOT_IN_SLUG.sub("", _LINK_TARGET.sub("", title).strip().lower()).replace(" ", "-")


def anchors(outline: Outline) -> dict[str, int]:
    """Each anchor with its line."""
    found: dict[str, int] = {}
    repeats: Counter[str] = Counter()
    for heading in outline.headings:
        title = outline.visible[heading.line][heading.column :].rstrip().rstrip("#")
        name = slug(title.replace("\xa0", " ").replace("\t", " "))
        found[f"{name}-{repeats[name]}" if repeats[name] else name] = heading.line
        repeats[name] += 1
    for number, line in enumerate(outline.prose):
        for match in _HTML_ANCHOR.finditer(line):
            found.setdefault((match[1] or match[2]).lower(), number)
    return found
