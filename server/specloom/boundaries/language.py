"""The language that a document is written in."""

import re
from collections import Counter
from collections.abc import Iterable

from specloom.markdown.normalise import plain

_NAMES = {
    "en-US": r"en\b|english|ingles",
    "pt-BR": r"pt\b|portugu",
    "es-ES": r"es\b|spanish|espan|castellano",
}
# Frequent words that belong to one of the three only.
_WORDS = {
    "en-US": "the and of to is are with must not for from that this by be it on only may all in or through",
    "pt-BR": "não são uma um com em os ao aos da das dos na nas é deve devem pode podem pelo pela ou seu sem apenas e",
    "es-ES": "el la los las una un con en del al es son debe deben puede pueden y su sus sin solo sólo lo pero",
}
_SETS = {language: frozenset(words.split()) for language, words in _WORDS.items()}
_SHARE = 0.8
_LONG_ENOUGH = 8


def language_named(text: str) -> str | None:
    return next((code for code, pattern in _NAMES.items() if re.match(pattern, plain(text).replace("_", "-"))), None)


def language_of_prose(sentences: Iterable[str]) -> str | None:
    """The language of at least 80% of the words. A fragment that shows no language counts for none."""
    words: Counter[str | None] = Counter()
    for sentence in sentences:
        tokens = re.findall(r"[^\W\d_]+", re.sub(r"`[^`]*`", "", sentence).lower())
        scores = {language: sum(token in known for token in tokens) for language, known in _SETS.items()}
        best = max(scores, key=scores.__getitem__)
        if scores[best] or len(tokens) >= _LONG_ENOUGH:
            words[best if scores[best] else None] += len(tokens)
    return next((language for language, count in words.items() if count >= _SHARE * words.total()), None)
