"""Keeps what a text says is done, and drops what it says is not."""

import re
from collections.abc import Iterator
from functools import lru_cache

from specloom.markdown.normalise import normalise
from specloom.read import words
from specloom.text import regex

_SENTENCE_END = regex(r"[.!?;](?= |$)|[。|]|;| [—–] | --? |\bbut\b", re.IGNORECASE)
_ASIDE = regex(r"\(([^()]*)\)")
_PATH = regex(r"(?<![\w./-])[\w.-]{0,80}/[\w./-]{1,200}\.[a-z]{1,5}\b")
# The next two search lower-case text, which is several times faster than ignoring case.
# What follows one of these, up to the end of the sentence, is not done.
_DENIAL = regex(
    rf"{words.DENIAL}|\b(?:unlike|except|avoid\w*|exclud\w+|skip\w*|omit\w*|reject\w*|refus\w+|forbid\w*|disallow\w*"
    r"|prevent\w*|keep\w*|preserv\w+|retain\w*|defer\w*|leav(?:e|es|ing)|postpon\w+)\b|\bnon-|_no_|避免|保持|保留|❌"
)
# One of these says that nothing in its sentence is done.
_DISCLAIMER = regex(
    r"\b(?:out.of.scope|non-goals?|deferred|postponed|unchanged|untouched|unsupported|future|later|follow-up|as.is"
    r"|consider\w*|proposed|already|maybe|eventually|someday|would|could|suggest"
    r"|(?:is|are|was|were|be|stays?|remains?) (?:\w+ly )?(?:not|never|excluded|rejected|omitted|skipped|dropped|left)"
    r"|not (?:\w+ ){0,2}(?:scope|needed|required|planned|included|supported|built|done|implemented)"
    r"|fora d[eo] escopo|fuera del? alcance|futur[oa])\b|\b(?:is|are)n't|\b(?:won't|will not) be"
    r"|范围外|不变|不在|不做|不支持|后续|未来|対象外|将来|ない|なしで|維持|無効に|せず|ません|않|없|제외|향후"
)


@lru_cache(maxsize=8192)
def affirmed(line: str) -> tuple[str, ...]:
    return tuple(clause for clause in _clauses(normalise(line)) if clause.strip())


def without_paths(text: str) -> str:
    """A path says where the work goes, and not what it is."""
    return _PATH.sub(" ", text)


def _clauses(line: str) -> Iterator[str]:
    # A denial in brackets reaches only to the closing bracket.
    line = _ASIDE.sub(
        lambda aside: f" {_before_denial(aside[1])} " if not _DISCLAIMER.search(aside[1].lower()) else " later ", line
    )
    for sentence in _SENTENCE_END.split(line):
        if not _DISCLAIMER.search(sentence.lower()):
            yield _before_denial(sentence)


def _before_denial(text: str) -> str:
    denial = _DENIAL.search(text.lower())
    return text[: denial.start()] if denial else text
