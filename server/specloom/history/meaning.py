"""What a rewording did to a text's meaning, as far as words can tell."""

import re
from collections import Counter
from enum import Enum
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from specloom.matching.quantities import Quantity, quantities
from specloom.matching.terms import key_terms, language_of, terms
from specloom.matching.units import NUMBER_WORDS
from specloom.matching.wording import without_ids
from specloom.text import regex

_MARKERS = regex(r"^[ >]*(?:#+|[-*+]|\d{1,3}[.)])? *(?:\[.?\])?", re.MULTILINE)
_POINTER = regex(r"\((?:see|cf\.|per|ver|见|参照)[^()]{0,80}\)", re.IGNORECASE)
_BOUND = regex(r"\b(?:(?P<most>at most|not? more than)|at least|not? (?:less|fewer) than)\b", re.IGNORECASE)
_HYPHENATED = regex(r"\b[A-Za-z]{1,20}-[a-z]{1,20}\b")
_RUN = regex(r"\b((?:N?FR|SC|REQ|US|AC|T)[-A-Z]{0,20}\d{1,5})(?: ?(?:…|\.{2,3}|[/–~-]) ?\d{1,5}\b)+")
_NUMBER = regex(rf"(?<![A-Za-z\d.])\d+(?:[.,]\d+)*|\b(?:{'|'.join(NUMBER_WORDS)})\b", re.IGNORECASE)
# Small words that are no terms, and turn a sentence round.
_TURNS = {
    "not": r"\b(?:not|never|no|without|cannot|não|nunca|sin|sem)\b|n't\b|不得|不能|禁止|ない|않",
    "may": r"\b(?:may|optional(?:ly)?|pode|puede)\b",
    "before": r"\bbefore\b",
    "after": r"\bafter\b",
    "more": r"\b(?:more|over|above)\b|[>≥]",
    "less": r"\b(?:under|below)\b|[<≤]",
    "only": r"\b(?:only|unless|except)\b",
}
_TURN = regex("|".join(f"(?P<{name}>{words})" for name, words in _TURNS.items()), re.IGNORECASE)
_DUTY = regex(r"\b(?:must|shall|should|may|deve|debe)\b|必[须須]|应当|應當", re.IGNORECASE)
_TOKEN = regex(r"(?<!\d)-{0,2}[A-Za-z][A-Za-z\d]*(?:[_./-][A-Za-z\d]+)*")
_IS_NAME = regex(r"^--|[_/]|[a-z][A-Z]|[A-Za-z]-?\d|\w\w\.\w\w")
_QUOTED = regex(r'`[\w-]{3,40}`|"[\w-]{3,40}"', re.ASCII)
_WIDE = regex(r"[\u0400-\u04ff\u3040-\ud7af]")
_PIECE = regex(rf"{_TOKEN.pattern}|\d+(?:[.,]\d+)*|[^\W\d_\u2e80-\ud7af]+|[\u3040-\ud7af]")
_TOUCH_UP = 80  # Percent of the characters that stay.
_LONGEST_SWAP = 8  # Words.
_SPELT_OUT = 3  # With so many new terms for each lost one, it says the same at greater length.
FEW_TERMS = 2
_SHORTEST_MISTYPED = 5


class Change(Enum):
    NONE = "none"
    ADDED = "added"  # It asks for more, and still for all that it did.
    REMOVED = "removed"  # It asks for less, and for nothing new.
    REPLACED = "replaced"
    REVERSED = "reversed"  # Another value, or a small word that turns it round.


class Traces(NamedTuple):
    """What a text would repeat if it was written for an old wording."""

    values: tuple[Quantity, ...] = ()
    numbers: frozenset[str] = frozenset()
    names: frozenset[str] = frozenset()  # Identifiers, flags, paths and quoted literals.
    terms: frozenset[str] = frozenset()


class Rewording(NamedTuple):
    change: Change
    language: str = "english"
    dropped: Traces = Traces()
    swapped: Traces = Traces()  # Those that something else took the place of. The rest may be only detail left out.
    phrases: frozenset[tuple[str, str]] = frozenset()  # Each two terms that were neighbours.
    added: frozenset[str] = frozenset()
    new_numbers: frozenset[str] = frozenset()
    is_rewritten: bool = False  # Most of the old terms are gone.


@lru_cache(maxsize=512)
def rewording(before: str, after: str) -> Rewording:
    old, new = plain(before), plain(after)
    language = language_of([old])
    if _is_translated(old, new, language) or _adds_a_remark(old, new):
        return Rewording(Change.NONE)
    lost, added = _without_typos(_subject_terms(old, new, language), _subject_terms(new, old, language))
    measures, stated = quantities(old, language), quantities(new, language)
    values = tuple(each for each in measures if not any(is_same_value(each, other) for other in stated))
    # "60 seconds" may have become "1 minute".
    respelt = [each for each in (*measures, *stated) if each.unit and not values and len(stated) == len(measures)]
    units = {term for each in respelt for term in terms(each.written, language)}
    equal = numbers_in(" ".join(each.number for each in respelt))
    names = _names_lost(old, new)
    removed, replaced = _differing(old, new)
    whole = Traces(values, numbers_in(old) - numbers_in(new) - equal, names, lost - units)
    dropped, added = _within(whole, removed, language), added - units
    is_turned = _turns(old) != _turns(new) and len(dropped.terms | added) < FEW_TERMS
    is_spelt_out = _SPELT_OUT * len(dropped.terms) <= len(added)
    new_numbers = numbers_in(new) - numbers_in(old) - equal
    has_more = bool(added or new_numbers or _names_lost(new, old))
    if is_turned or (has_more and (dropped.values or dropped.numbers)):
        change = Change.REVERSED
    elif dropped.values or dropped.numbers or dropped.names or not is_spelt_out:
        change = Change.REPLACED if has_more else Change.REMOVED
    else:
        change = Change.ADDED if has_more else Change.NONE
    phrases = frozenset(pairs_in(old, language))
    is_rewritten = len(lost) > len(key_terms(old, language)) / 2
    return Rewording(
        change, language, dropped, _within(whole, replaced, language), phrases, added, new_numbers, is_rewritten
    )


def is_touch_up(before: str, after: str) -> bool:
    from rapidfuzz.fuzz import ratio

    return ratio(plain(before), plain(after)) >= _TOUCH_UP


def keeps_its_subject(before: str, after: str) -> bool:
    """Most of its terms are still there, whatever was added."""
    old = key_terms(plain(before), language := language_of([before]))
    return 2 * len(old & key_terms(plain(after), language)) > len(old) or is_touch_up(before, after)


def shared_terms(text: str, other: str) -> int:
    language = language_of([other])
    return len(key_terms(plain(text), language) & key_terms(plain(other), language))


@lru_cache(maxsize=2048)
def plain(text: str) -> str:
    text = _MARKERS.sub("", _POINTER.sub("", without_ids(_RUN.sub(r"\1", text)))).replace("*", "")
    return _BOUND.sub(lambda bound: "≤" if bound["most"] else "≥", text)


def _subject_terms(text: str, other: str, language: str) -> frozenset[str]:
    """Without number words, and with `e-mail` as one word if the other text has it so."""
    joined = _HYPHENATED.sub(lambda word: whole if (whole := word[0].replace("-", "")) in other else word[0], text)
    return key_terms(_NUMBER.sub(" ", joined), language)


def _names_lost(text: str, other: str) -> frozenset[str]:
    return frozenset(each for each in names_in(text) if each.strip("`").casefold() not in other.casefold())


def _adds_a_remark(old: str, new: str) -> bool:
    """A sentence after the requirement explains it, unless it has a duty, a number or an exception of its own."""
    old, new = " ".join(old.split()), " ".join(new.split())
    rest = new.removeprefix(old)
    return (
        new != rest
        and old.endswith((".", "。"))
        and bool(_DUTY.search(old))
        and not (_DUTY.search(rest) or numbers_in(rest) or _TURN.search(rest))
    )


def _differing(old: str, new: str) -> tuple[str, str]:
    """The stretches of the old text that are gone, and the short ones among them that others replaced."""
    from rapidfuzz.distance import Levenshtein

    pieces = list(_PIECE.finditer(old))
    changes = Levenshtein.opcodes([each[0].casefold() for each in pieces], _PIECE.findall(new.casefold()))
    runs = [(is_equal, list(run)) for is_equal, run in groupby(changes, key=lambda each: each.tag == "equal")]
    sizes = [(run[-1].src_end - run[0].src_start, run[-1].dest_end - run[0].dest_start) for _, run in runs]
    removed, replaced = [], []
    for number, ((is_equal, run), (gone, come)) in enumerate(zip(runs, sizes, strict=True)):
        if gone and not is_equal:
            removed.append(old[pieces[run[0].src_start].start() : pieces[run[-1].src_end - 1].end()])
            # Between two rewritten stretches, a word that both have is chance.
            beside = (sizes[each][0] for each in (number - 1, number + 1) if 0 < each < len(runs) - 1)
            if come and max(gone, come) <= _LONGEST_SWAP and all(each >= FEW_TERMS for each in beside):
                replaced.append(removed[-1])
    return " | ".join(removed), " | ".join(replaced)


def _within(traces: Traces, text: str, language: str) -> Traces:
    numbers, held = numbers_in(text), key_terms(text, language)
    return Traces(
        tuple(each for each in traces.values if numbers_in(each.number) <= numbers or held & key_terms(each.written)),
        traces.numbers & numbers,
        frozenset(each for each in traces.names if each.strip("`") in text),
        traces.terms & held,
    )


def _without_typos(old: frozenset[str], new: frozenset[str]) -> tuple[frozenset[str], frozenset[str]]:
    """The terms lost and the terms added, but for those that are one slip of the finger apart."""
    from rapidfuzz.distance import OSA

    lost, added = old - new, new - old
    if len(lost) != len(added) or len(lost) > FEW_TERMS:
        return lost, added
    words = [[each for each in side if each.isalpha() and len(each) >= _SHORTEST_MISTYPED] for side in (lost, added)]
    mended = {each for one in words[0] for other in words[1] if OSA.distance(one, other) == 1 for each in (one, other)}
    return lost - mended, added - mended


def _is_translated(old: str, new: str, language: str) -> bool:
    shares = [len(_WIDE.findall(each)) / max(1, len(each)) for each in (old, new)]
    return (min(shares) == 0 and max(shares) > 1 / 4) or (language_of([new]) != language and not is_touch_up(old, new))


def is_same_value(one: Quantity, other: Quantity) -> bool:
    return one.measures_same_as(other) and one.equals(other)


def numbers_in(text: str) -> frozenset[str]:
    written = (each.lower() for each in _NUMBER.findall(text))
    return frozenset(str(NUMBER_WORDS.get(each, each)).replace(",", "") for each in written)


def _turns(text: str) -> Counter[str | None]:
    return Counter(each.lastgroup for each in _TURN.finditer(text))


def names_in(text: str) -> set[str]:
    """A plain word counts where it is quoted, and keeps its quotes."""
    names = {each for each in _TOKEN.findall(text) if _IS_NAME.search(each)}
    return names | {f"`{each[1:-1]}`" for each in _QUOTED.findall(text) if each[1:-1] not in names}


def pairs_in(text: str, language: str) -> list[tuple[str, str]]:
    telling = key_terms(text, language)
    kept = [each for each in terms(text, language) if each in telling]
    return list(pairwise(kept))
