"""Reads an entry of an out-of-scope list as the things that it rules out."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from specloom.markdown.normalise import normalise
from specloom.matching.terms import key_terms, terms
from specloom.text import regex

_FAMILIARITY = 0.25  # How fast a word loses weight as the requirements use it more.
_ROOT = 6  # Letters.
# Forms of one word that a stemmer keeps apart.
_SAME = {"multipl": "multi", "sever": "multi", "automat": "auto", "autom": "auto"}
_REMARK = regex(
    r" [—–] | --? |[.;:](?: |$)|。|——|は|没有"
    r"|\b(?:because|since|which|when|without|beyond|other than|except|instead|(?:is|are|will) )",
    re.IGNORECASE,
)
_ASIDE = regex(r"\([^()]*\)")
_ALTERNATIVE = regex(r",| / |;|\b(?:or|and|ou)\b| [eoy] |[或和与及や]|또는", re.IGNORECASE)
_PADDING = regex(
    r"\b(?:advanced|based|creation|deferred|full|future|itself|later|logic|phase|release|scope|separate|v\d[.\d]*)\b"
    r"|\bno-\w+|(?<=\w)\.(?:md|py|tsx?|js|rs|go|java|cs)\b",
    re.IGNORECASE,
)
_EXISTING = regex(r"^the\b|\b(?:reused|consumed|unchanged|as-is|itself)\b", re.IGNORECASE)
_QUALIFIED = regex(r"\b(?:beyond|except|other than)\b", re.IGNORECASE)
# The entry rules out a degree or a case of something, and leaves the rest of it in.
_DEGREE = regex(r"\b(?:advanced|full|complete|complex|comprehensive)\b|高级|完整|复杂|高度な", re.IGNORECASE)
_CASE = regex(r"\b(?:beyond|except|other than|without|when|unless|only|already|existing)\b|以外|仅|のみ", re.I)
_ALLOWANCE = regex(r"\b(?:only|at most|up to|limited to)\b\D{0,12}(?:[2-9]|1\d|two|three|four|five)", re.I)
_NARROWING = regex(r" (?:for|of|in|on|to|from|with|across|via|para|de) ", re.IGNORECASE)
_NAME = regex(r"[A-Z]{2}|\s[A-Z]")
_NUMBER = regex(r"(?<![\w.#-])\d[\d,]{0,15}")
CHANGING = (
    r"chang|alter(?!n)|modif|improv|redesign|rewrit|rework|refactor|replac|renam|migrat|tun(?:e|ing)|adjust|revis"
    r"|switch|swap|overhaul|updat"
)
CHANGING_CJK = "改|変更|重新|重构|변경"
REMOVING = r"remov|delet|drop|disabl|hid(?:e|ing)|strip|retir"
_CHANGE = regex(rf"\b(?:{CHANGING})|{CHANGING_CJK}", re.IGNORECASE)
_CHANGE_IS_MEANT = regex(
    rf"^\W*(?:no |do not )?(?:{CHANGING})\w* |\b(?:changes|modifications?|renames?)\b|{CHANGING_CJK}",
    re.IGNORECASE,
)
_REMOVAL = regex(rf"^\W*(?:do not )?(?:{REMOVING})", re.IGNORECASE)


class Act(Enum):
    """What is ruled out. "Changing the ranking" does not rule out every mention of the ranking."""

    BUILD = "build"
    CHANGE = "change"
    REMOVE = "remove"


class Phrase(NamedTuple):
    weights: dict[str, float]  # By root. They add up to 1.
    act: Act
    numbers: frozenset[str]
    degree: frozenset[str]
    is_whole: bool  # Whether its words say all that the entry does, with no condition left behind.
    spared: frozenset[str]  # The roots of its exception: "titles" in "editing, except of titles".

    def share(self, present: frozenset[str]) -> float:
        return sum(weight for root, weight in self.weights.items() if root in present)


def phrases(entry: str, language: str, spread: Mapping[str, int]) -> Iterator[Phrase]:
    """The entry without its remarks, and each thing that it lists. `spread` counts the requirements with each root."""
    stated = _REMARK.split(_ASIDE.sub(" ", normalise(entry)))[0]
    subject = _PADDING.sub(" ", stated)
    act = _act(entry, subject)
    if act is Act.CHANGE and _QUALIFIED.search(entry):  # Words cannot tell how much change is too much.
        return
    allowed = (aside for aside in _ASIDE.findall(entry) if _ALLOWANCE.search(aside))
    if any(set(roots(aside, language)).intersection(roots(subject, language)) for aside in allowed):
        return  # Nor how many are too many, in "Several tracks (only two tracks for now)".
    parts = _ALTERNATIVE.split(subject)
    is_plain = not _CASE.search(entry) and not (act is Act.CHANGE and not _CHANGE_IS_MEANT.search(subject))
    # In "import and export of archives", each part leans on the others.
    parts_are_whole = not _NARROWING.search(subject)
    exception = _REMARK.split("".join(_QUALIFIED.split(entry, maxsplit=1)[1:]))[0]
    spared = frozenset(roots(exception, language)).difference(roots(subject, language))
    for text in dict.fromkeys([subject, *parts]):
        kept = [root for root in roots(text, language) if act is Act.BUILD or not _is_verb(root)]
        # Words that the requirements use often belong to the product, and not to what is ruled out.
        weights = {root: (1 + spread.get(root, 0)) ** -_FAMILIARITY for root in kept}
        if weights and (text == subject or _stands_alone(text, weights, act)):
            total = sum(weights.values())
            shares = {root: weight / total for root, weight in weights.items()}
            is_specific = len(weights) > 1 or (act is Act.BUILD and bool(_NAME.search(text)))
            is_whole = is_plain and is_specific and (text == subject or parts_are_whole)
            yield Phrase(shares, act, numbers(text), degrees(stated), is_whole, spared)


def numbers(text: str) -> frozenset[str]:
    return frozenset(each.replace(",", "") for each in _NUMBER.findall(text))


def degrees(text: str) -> frozenset[str]:
    return frozenset(_DEGREE.findall(text.lower()))


def _act(entry: str, subject: str) -> Act:
    if _REMOVAL.match(subject):
        return Act.REMOVE
    return Act.CHANGE if _CHANGE_IS_MEANT.search(subject) or _EXISTING.search(entry) else Act.BUILD


def _is_verb(root: str) -> bool:
    return bool(_CHANGE.match(root) or _REMOVAL.match(root))


def _stands_alone(part: str, weights: dict[str, float], act: Act) -> bool:
    """One word of a list does only if it is a name, such as SMS or PayPal, that the requirements never use."""
    is_foreign = 1 in weights.values()
    if len(weights) == 1:
        return is_foreign and bool(_NAME.search(part))
    return is_foreign or act is not Act.BUILD


@lru_cache(maxsize=4096)
def roots(text: str, language: str) -> tuple[str, ...]:
    """Key terms in order, cut short so that more forms of a word meet."""
    keys = key_terms(text, language)
    return tuple(_SAME.get(term, term)[:_ROOT] for term in terms(text, language) if term in keys)
