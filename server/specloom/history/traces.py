"""Whether a text was written for the old wording or for the new."""

import re
from functools import lru_cache
from typing import NamedTuple

from specloom.history.meaning import FEW_TERMS, Rewording, Traces, is_same_value, names_in, numbers_in, pairs_in, plain
from specloom.matching.quantities import Quantity, quantities
from specloom.matching.terms import key_terms, terms
from specloom.text import regex

_WORD = regex(r"[^\W\d_\u2e80-\ud7af]+|[\u3400-\u9fff]{2,}|[\u30a1-\u30fc]{2,}|[\uac00-\ud7af]{2,}")


class Repeated(NamedTuple):
    words: tuple[str, ...] = ()
    is_precise: bool = False  # They are values or names, and no plain words.


def repeated(change: Rewording, traces: Traces, text: str, others: tuple[str, ...], is_cited: bool) -> Repeated:
    """What a text still says of the traces, unless it may have that from `others`, which still say it too."""
    found, words = _repeated(change, traces, text, is_cited)
    if found := tuple(each for each in found if not any(_says(other, each) for other in others)):
        return Repeated(found, is_precise=True)
    if words and (lost := traces.terms.difference(*(key_terms(plain(each), change.language) for each in others))):
        return Repeated(_words(change, lost, text, is_cited=is_cited))
    return Repeated()


@lru_cache(maxsize=2048)  # Each keystroke asks again of the same links.
def _repeated(change: Rewording, traces: Traces, text: str, is_cited: bool) -> tuple[tuple[str, ...], bool]:
    has_words = bool(_words(change, traces.terms, text, is_cited=is_cited)) and not fits_the_new_wording(change, text)
    return _values_and_names(change, traces, text, is_cited=is_cited), has_words


def _says(text: str, words: str) -> bool:
    text, words = text.casefold(), words.casefold()
    return words in text and bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.ASCII))


def _values_and_names(change: Rewording, traces: Traces, text: str, *, is_cited: bool) -> tuple[str, ...]:
    """The values and names that a text repeats. With no citation, a value must be said of the same thing."""
    text = plain(text)
    found = [each.strip("`") for each in sorted(traces.names) if each.strip("`") in text and each in names_in(text)]
    if any(each.number in text or each.unit for each in traces.values):
        found += [
            each.written
            for each in quantities(text, change.language)
            if any(is_same_value(each, old) and (is_cited or _share_a_subject(each, old)) for old in traces.values)
        ]
    if is_cited and not found:
        found += sorted(each for each in traces.numbers & numbers_in(text) if len(each) > 1)
    return tuple(dict.fromkeys(found))


def _words(change: Rewording, lost: frozenset[str], text: str, *, is_cited: bool) -> tuple[str, ...]:
    """The words that a text has of some lost terms. With no citation, the word beside one must be there too."""
    text = plain(text)
    if not (lost := lost & key_terms(text, change.language)):
        return ()
    if not is_cited:
        lost &= {term for pair in change.phrases.intersection(pairs_in(text, change.language)) for term in pair}
    written = (_as_written(word, lost, change.language) for word in _WORD.findall(text))
    return tuple({each.casefold(): each for each in written if each}.values())


def fits_the_new_wording(change: Rewording, text: str) -> bool:
    """It may have been changed first, and the requirement made to match."""
    held = key_terms(plain(text), change.language)
    new = len(held & change.added)
    return new > len(held & change.dropped.terms) and new >= min(FEW_TERMS, len(change.added))


def says_the_new(change: Rewording, text: str) -> bool:
    text = plain(text)
    return bool(change.new_numbers & numbers_in(text) or change.added & key_terms(text, change.language))


def _as_written(word: str, lost: frozenset[str], language: str) -> str:
    found = [term for term in terms(word, language) if term in lost]
    return "" if not found else found[0] if word[0] >= "\u3400" and len(found) == 1 else word


def _share_a_subject(one: Quantity, other: Quantity) -> bool:
    return not set(one.context).isdisjoint(other.context)
