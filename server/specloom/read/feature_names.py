"""The places where a text names a feature."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from specloom.read.ids import feature_number
from specloom.text import Source, regex

_NOUN = r"(?i:spec(?:ification)?|feature|change)"
_DOCUMENT = r"/(?:spec|plan|tasks|requirements|design|prd|proposal)\.md"
# A name such as "login" or "error-handling" may be plain words, so what stands around it has to tell.
_BEFORE_ANY = regex(rf"(?:(?:specs?|changes|features)/|{_NOUN}\**(?::[ *`\"]+| [*`\"]+))$")
_BEFORE_SLUG = regex(rf"{_NOUN} $")
_AFTER_ANY = regex(_DOCUMENT)
_AFTER_SLUG = regex(rf"[`*\"]*(?:'s|的|の)?[ :,(（]{{1,2}}(?:{_NOUN}|(?i:req|task)|Property|[A-Z]+-?\d)")
_NUMBERED = regex(r"(?:[Ss]pec|[Ff]eature|SPEC|特性|功能|规格|스펙)s?[*: #-]{0,4}(0\d\d[a-z]?|[1-9]\d\d)(?![\w-]|\.\d)")
_REACH = 24


class Name(NamedTuple):
    key: str
    start: int
    end: int


def number_key(name: str) -> str | None:
    """A feature's number, in a form that no name has."""
    return f"#{number}" if (number := feature_number(name)) else None


def feature_names(source: Source, known: Collection[str]) -> dict[int, list[Name]]:
    """By line. `known` holds the names of the bundles, and their `number_key`."""
    numbered = ((number_key(each[1]) or "", *each.span(1)) for each in _NUMBERED.finditer(source.text))
    named = (each for name in known if name[0] != "#" and name in source.text for each in _uses(name, source.text))
    found = defaultdict(list)
    for key, start, end in sorted((*numbered, *named), key=lambda each: each[1]):
        if key in known:
            line, column = source.position(start)
            found[line].append(Name(key, column, column + end - start))
    return dict(found)


def _uses(name: str, text: str) -> Iterator[tuple[str, int, int]]:
    is_slug = "-" in name.strip("-")
    is_unmistakable = name.endswith(".md") or (is_slug and name[0].isdigit())
    for match in re.finditer(rf"{re.escape(name)}(?![A-Za-z\d_-])", text):
        before, end = text[max(0, match.start() - _REACH) : match.start()], match.end()
        is_told = _BEFORE_ANY.search(before) or _AFTER_ANY.match(text, end)
        is_hinted = is_slug and (_BEFORE_SLUG.search(before) or _AFTER_SLUG.match(text, end))
        if (is_unmistakable or is_told or is_hinted) and not re.search(r"[A-Za-z\d_-]$", before):
            yield name, *match.span()
