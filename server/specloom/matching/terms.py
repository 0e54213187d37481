"""Cuts text into the terms that are compared."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import chain, islice, repeat

from specloom.matching.stop_words import FILLER, STOP_WORDS, TELLING_WORDS
from specloom.text import regex

ENGLISH = "english"
_HAN, _KATAKANA, _HANGUL = "\u3400-\u9fff", "\u30a1-\u30fa\u30fc", "\uac00-\ud7af"
_LATIN = r"A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0370-\u052f"
# Hiragana is left out: in technical Japanese it is nearly all grammar.
_TOKEN = regex(rf"[{_LATIN}\d]+|[{_HAN}]+|[{_KATAKANA}]+|[{_HANGUL}]+")
_CAMEL_EDGE = regex(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_CHINESE_GRAMMAR = regex("应当|应该|必须|可以|如果|以及|[的了和与或及且在当则是将把被]")
_KOREAN_ENDING = regex("(?<=.)(?:해야|하여|하고|하는|한다|된다|합니다|에서|에게|으로|[은는이가을를의에와과로])$")
_LANGUAGE_SAMPLE = 40  # Texts.
_LONGEST_WORD = 64


@lru_cache(maxsize=8192)
def terms(text: str, language: str = ENGLISH) -> tuple[str, ...]:
    """Stems, the parts of identifiers and paths, and pairs of CJK characters, in order and with repeats."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    return tuple(chain.from_iterable(map(_token_terms, _TOKEN.findall(text), repeat(language))))


@lru_cache(maxsize=8192)
def key_terms(text: str, language: str = ENGLISH) -> frozenset[str]:
    """The terms that tell one subject from another: no filler and no bare numbers."""
    return frozenset(term for term in terms(text, language) if not term.isdigit()) - _filler(language)


@cache
def _filler(language: str) -> frozenset[str]:
    return frozenset(terms(FILLER, language))


def language_of(texts: Iterable[str]) -> str:
    """The stemmer for texts that will be compared. It is judged on them together, as one short text says little."""
    votes = Counter(vote for text in islice(texts, _LANGUAGE_SAMPLE) for vote in _votes(text[:400]))
    return max(TELLING_WORDS, key=lambda language: votes[language])


@lru_cache(maxsize=1024)
def _votes(text: str) -> tuple[str, ...]:
    words = _without_accents(text.lower()).split()
    return tuple(language for language, telling in TELLING_WORDS.items() for word in words if word in telling)


@lru_cache(maxsize=16384)
def _token_terms(token: str, language: str) -> tuple[str, ...]:
    if len(token) > _LONGEST_WORD:
        return _token_terms(token[:_LONGEST_WORD], language)
    if token[0] >= _HANGUL[0]:
        return _pairs(_KOREAN_ENDING.sub("", token))
    if token[0] >= _KATAKANA[0]:
        return tuple(pair for run in _CHINESE_GRAMMAR.split(token) for pair in _pairs(run))
    words = [word.lower() for word in _CAMEL_EDGE.split(token)]
    kept = [word for word in words if len(word) > 1 and _without_accents(word) not in STOP_WORDS[language]]
    stems = [_without_accents(_stem(word, language)) for word in kept]
    # The whole of `SessionStore` is a term too, so that it matches itself better than "session" and "store" do.
    return (*stems, token.lower()) if len(words) > 1 else tuple(stems)


def _pairs(run: str) -> tuple[str, ...]:
    return tuple(run[start : start + 2] for start in range(len(run) - 1)) or tuple(run)


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(each for each in unicodedata.normalize("NFD", text) if not unicodedata.combining(each))


def _stem(word: str, language: str) -> str:
    import snowballstemmer

    # A stemmer holds the word that it works on, so threads cannot share one.
    stem: str = snowballstemmer.stemmer(language).stemWord(word)
    return stem
