"""Judges whether anything in one set of texts speaks of a text of another."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from operator import truediv

from specloom.matching.index import index_of
from specloom.matching.terms import key_terms, language_of
from specloom.text import regex

# A need is unaddressed when no answer comes within this share of its own best match.
_LEAST_STANDING = 0.5
_STANDING_FLOOR = 0.05
_ENOUGH_SHARED = 0.5
# In a long list of single sentences many are served without being named, so only the plainest gaps are told.
_LONG_LIST = 8
_LEAST_STANDING_IN_LONG_LIST = 0.3
_LEAST_OF_TYPICAL = 0.35
_WRITTEN_TOGETHER = {"HIRAGANA": "CJK", "KATAKANA": "CJK", "KATAKANA-HIRAGANA": "CJK", "IDEOGRAPHIC": "CJK"}
_LATIN_FORMS = ("LATIN", "FULLWIDTH", "MODIFIER", "MASCULINE", "FEMININE")
_FEWEST_LETTERS = 2  # One is a symbol, as in "5 μs".
_QUOTED = regex(r'"[^"]{0,200}"|`[^`]{0,200}`|“[^“”]{0,200}”|«[^«»]{0,200}»')  # The product's words, not the author's.


@lru_cache(maxsize=16)
def unaddressed(needs: tuple[str, ...], answers: tuple[str, ...], *, are_groups: bool = False) -> list[int]:
    """The positions of the needs that no answer is about.

    Likeness alone misleads, as all texts of one feature share words. So it counts only as a share of the likeness that
    the same answer has to the need that it suits best.
    """
    index = index_of(needs, language_of(needs))
    rows = [row for row in map(index.scores, answers) if any(row)] or [(0.0,) * len(needs)]
    scales = [max(row) + _STANDING_FLOOR for row in rows]
    columns = list(zip(*rows, strict=True))
    typical = sorted(map(max, columns))[len(columns) // 2]
    is_long_list = len(needs) > _LONG_LIST and not are_groups
    found = []
    for position, column in enumerate(columns):
        if is_long_list and max(column) > _LEAST_OF_TYPICAL * typical:
            continue
        standing = max(map(truediv, column, scales))
        if standing < (_LEAST_STANDING_IN_LONG_LIST if is_long_list else _LEAST_STANDING):
            wanted = key_terms(needs[position], index.language)
            shared = max((len(wanted & key_terms(answer, index.language)) for answer in answers), default=0)
            found += [position] if shared < _ENOUGH_SHARED * len(wanted) else []
    return found


def differ_in_language(first: Sequence[str], second: Sequence[str]) -> bool:
    """Then their words cannot be compared."""
    return bool(first and second) and _tongue(tuple(first[:40])) != _tongue(tuple(second[:40]))


@lru_cache(maxsize=64)
def _tongue(texts: tuple[str, ...]) -> str:
    scripts = Counter(filter(None, map(_script, texts)))
    return next((name for name, uses in scripts.most_common(1) if 3 * uses > len(texts)), None) or language_of(texts)


@lru_cache(maxsize=1024)
def _script(text: str) -> str | None:
    """Its commonest script but Latin, in which every language writes paths and names."""
    own = "" if text.isascii() else _QUOTED.sub("", text)
    names = (unicodedata.name(each, "").partition(" ")[0] for each in own if not each.isascii() and each.isalpha())
    scripts = Counter(_WRITTEN_TOGETHER.get(name, name) for name in names if name not in _LATIN_FORMS)
    return next((name for name, letters in scripts.most_common(1) if letters >= _FEWEST_LETTERS), None)
