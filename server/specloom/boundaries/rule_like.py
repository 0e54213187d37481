"""Tells which of the sentences that were not understood are rules all the same."""

import re

from specloom.boundaries.conventions import is_about_naming
from specloom.boundaries.facts import CROSS, Architecture, Statement, Topic, Unverified
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.wording import reduce
from specloom.markdown.normalise import plain
from specloom.text import regex

FORBIDDING = regex(
    r"forbid|prohibit|proh?ibid|not allowed|disallowed|banned|^never|^avoid|^bad|^wrong|violation"
    r"|^\W*(?:don.?ts?|do not)\W*$"
)
STATES_RULES = (Topic.DIRECTION, Topic.CONSTRAINTS, Topic.BOUNDARIES)
RESTRICTS = regex(r"\b(?:not|no|only|forbidden|nothing)\b")
MODAL = regex(r"\b(?:must|shall|should|may|can ?not|can't|never|forbidden|prohibited|allowed)\b", re.IGNORECASE)
_LEGEND = regex(r"\b(?:arrows?|setas?|flechas?|diagrama?)\b")
_OBLIGES = regex(r"\b(?:must|may|import|allowed|always|point|flow)\b|[→←↔↛]")
_DEPENDS = regex(r"\b(?:import|imported|dependencies)\b")
_USES = regex(r"\b(?:use|call|imported)\b")
_PARTS = regex(r"\b(?:layers?|modules?|packages?|crates?|components?|apps?|folders?|director(?:y|ies))\b")
_ONE_WAY = regex(
    r"\b(?:dependenc(?:y|ies)|imports?|layers?)\b.{0,40}\b(?:(?:in|down|up)wards?|(?:run|flow|point"
    r"|go)s? (?:down|up|one))\b"
    r"|\b(?:one|uni)-?(?:way|direction)\w* (?:layer|depend|import)"
)
_CUE = regex(
    r"(?i)\b(?:import|depend|independ|may\b|can use|allowed|free (?:of|from|to)|welcome|usable|shared|open to|available"
    r"|only|sole|alone|just\b|exclusive|no(?:t|ne|body|thing|where)?\b|never|neither|cannot|avoid|wrong|off.limits|unaware"
    r"|reserved|private|confined|restricted|limit|belong|keep|leave|stay|through|anywhere|everywhere|forbid|proh?ibi"
    r"|banned|exce|exempt"
    rf"|direction|one-way|\w*wards?\b|checked as|n[aã]o\b|nunca|s[oó]lo|apenas|somente)|n['’]t\b|[→←↛]|{CROSS}|->"
)
_SAYS_IMPORT = regex(r"\bimport(?:s|ed|ing|ers?)?\b")
_FROWNS = regex(r"\b(?:avoid|except|an error|a (?:bug|violation|mistake)|illegal|discouraged|rejected|fails?)\b")
_SAYS_DEPEND = regex(r"\b(?:depend(?:s|ing|enc(?:y|ies))?|independent (?:of|from)|knows?)\b")
_CONFINES = regex(r"(?<!-)\b(?:reserved|restricted|limit(?:ed)?|confined|belongs?|keep|leave|stays?|through|behind)\b")
_KEEPS_TO_ITSELF = regex(r"\b(?:(?:no ?one|nobody|nowhere) else|no other|sole|exclusive(?:ly)?|the only|only place)\b")


def may_hold_a_rule(text: str) -> bool:
    """Most blocks of an ordinary document have no word that a rule is made of, and need no closer reading."""
    return bool(_CUE.search(text))


def as_rule_of_spec(architecture: Architecture, statement: Statement, label: str, lead_in: str) -> Unverified | None:
    if statement.text.endswith(":"):
        return None  # What follows it says the rule.
    words = reduce(statement.text).text
    restricts = bool(RESTRICTS.search(words) or FORBIDDING.search(label))
    mentions = bool(components_mentioned(statement.text, architecture.components))
    if statement.topic is Topic.DIRECTION:
        obliges = _OBLIGES.search(words) and not _LEGEND.search(words)
        is_rule = restricts or obliges or _OBLIGES.search(reduce(f"{lead_in} {label}").text)
        return Unverified(statement, True) if is_rule else None
    if statement.topic in (Topic.STRUCTURE, Topic.CONVENTIONS) and is_about_naming(statement.text):
        return Unverified(statement, True)
    is_on_imports = _DEPENDS.search(words) and (restricts or (mentions and re.search(r"\b(?:must|except)\b", words)))
    if (
        statement.topic is Topic.CONSTRAINTS
        or is_on_imports
        or re.search(r"\bforbidden\b", words)
        or (statement.topic in (Topic.STRUCTURE, Topic.CONVENTIONS, Topic.BOUNDARIES) and "must" in words.split())
        or (
            mentions
            and re.search(r"\b(?:must|may) not\b", words)
            and not re.search(r"\bdo(?:es)? not\b", statement.text)
        )
    ):
        is_on_code = _DEPENDS.search(words) or (
            (mentions or _PARTS.search(plain(statement.text))) and (restricts or _USES.search(words))
        )
        return Unverified(statement, False, is_on_code=bool(is_on_code))
    return None


def is_rule_in_prose(architecture: Architecture, statement: Statement, label: str, owner: str) -> bool:
    """Most of an ordinary document describes. To take a description for a rule costs less than to pass over a rule."""
    text, words = plain(statement.text), reduce(statement.text).text
    is_refused = FORBIDDING.search(label) or re.search(CROSS, statement.text)
    is_among_rules = statement.topic in STATES_RULES or is_refused
    restricts = is_refused or RESTRICTS.search(words) or _FROWNS.search(text)
    spans = re.findall(r"`(@?[a-z][\w./*-]*)`", statement.text)
    names = {*spans, *components_mentioned(statement.text, architecture.components)}
    is_on_parts = (
        names or _PARTS.search(text) or (owner and (is_among_rules or "invariant" in label or MODAL.search(text)))
    )
    is_rule = (
        _ONE_WAY.search(text)
        or "`import type`" in statement.text
        or (restricts and _SAYS_IMPORT.search(text))
        or (restricts and _SAYS_DEPEND.search(text) and (is_on_parts or statement.topic in STATES_RULES))
        or (restricts and is_on_parts and _USES.search(words) and MODAL.search(text))
        or (is_refused and re.search("[→←]", words) and statement.topic is Topic.DIRECTION)
        or (len(names) > 1 and is_among_rules and (restricts or _CONFINES.search(text)))
        or (spans and len(names) + bool(owner) > 1 and _KEEPS_TO_ITSELF.search(text))
    )
    return bool(is_rule) and not statement.text.endswith(":")
