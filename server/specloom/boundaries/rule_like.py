"""Tells which of the sentences that were not understood are rules all the same."""

import re

from specloom.boundaries.conventions import is_about_naming
from specloom.boundaries.facts import Architecture, Statement, Topic, Unverified
from specloom.boundaries.names import components_mentioned
from specloom.boundaries.wording import reduce
from specloom.markdown.normalise import plain

FORBIDDING = re.compile(
    r"forbid|prohibit|proh?ibid|not allowed|disallowed|banned|^never|^avoid|^bad|^wrong|violation|^\W*(?:don.?ts?|do not)\W*$"
)
RESTRICTS = re.compile(r"\b(?:not|no|only|forbidden|nothing)\b")
MODAL = re.compile(r"\b(?:must|shall|should|may|can ?not|can't|never|forbidden|prohibited|allowed)\b", re.IGNORECASE)
_LEGEND = re.compile(r"\b(?:arrows?|setas?|flechas?|diagrama?)\b")
_OBLIGES = re.compile(r"\b(?:must|may|import|allowed|always|point|flow)\b|[→←↔↛]")
_DEPENDS = re.compile(r"\b(?:import|imported|dependencies)\b")
_USES = re.compile(r"\b(?:use|call|imported)\b")
_PARTS = re.compile(r"\b(?:layers?|modules?|packages?|crates?|components?|apps?|folders?|director(?:y|ies))\b")
_ONE_WAY = re.compile(
    r"\b(?:dependenc|import|layer)\w*\b.{0,40}\b(?:in|down|up)wards?\b"
    r"|\b(?:one|uni)-?(?:way|direction)\w* (?:layer|depend|import)"
)
_CONFINES = re.compile(
    r"\b(?:reserved|restricted|limit(?:ed)?|confined|belongs?|keep|leave|alone|stays?|through|behind)\b"
)
_INVARIANT = re.compile(r"invariant|constraint")


def as_rule(
    architecture: Architecture, statement: Statement, label: str, lead_in: str, owner: str
) -> Unverified | None:
    if statement.text.endswith(":"):
        return None  # What follows it says the rule.
    if architecture.is_ordinary:
        return _in_ordinary(architecture, statement, label, owner)
    words = reduce(statement.text).text
    restricts = bool(RESTRICTS.search(words) or FORBIDDING.search(label))
    mentions = bool(components_mentioned(statement.text, architecture.components))
    if statement.topic is Topic.DIRECTION:
        obliges = _OBLIGES.search(words) and not _LEGEND.search(words)
        is_rule = restricts or obliges or _OBLIGES.search(reduce(f"{lead_in} {label}").text)
        return Unverified(statement, True) if is_rule else None
    if statement.topic in (Topic.STRUCTURE, Topic.CONVENTIONS) and is_about_naming(statement.text):
        return Unverified(statement, True)
    is_on_imports = bool(restricts and _DEPENDS.search(words))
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


def _in_ordinary(architecture: Architecture, statement: Statement, label: str, owner: str) -> Unverified | None:
    """Most of such a document describes. A rule on the code restricts who imports, knows or calls whom."""
    text, words = plain(statement.text), reduce(statement.text).text
    is_refused = FORBIDDING.search(label) or re.search("[❌✗✘🚫⛔]", statement.text)
    restricts = is_refused or RESTRICTS.search(words)
    has_subject = owner and (statement.topic is Topic.DIRECTION or _INVARIANT.search(label) or MODAL.search(text))
    is_on_parts = has_subject or _PARTS.search(text) or components_mentioned(statement.text, architecture.components)
    on_imports = re.search(r"\b(?:import(?:s|ed|ing)?|depend(?:s|ing)?|independent (?:of|from)|knows?)\b", text) or (
        _DEPENDS.search(words) and (MODAL.search(text) or statement.topic is Topic.DIRECTION)
    )
    is_meant = is_on_parts or "`" in text or statement.topic is Topic.DIRECTION or MODAL.search(text)
    on_calls = is_on_parts and _USES.search(words) and MODAL.search(text)
    is_crossed_out = is_refused and re.search("[→←]", words) and statement.topic is Topic.DIRECTION
    # Among rules, a sentence that sets two names against each other is one, whatever its verb.
    is_among_rules = statement.topic in (Topic.DIRECTION, Topic.CONSTRAINTS, Topic.BOUNDARIES) or is_refused
    names = {
        *re.findall(r"`([\w@./*-]+)`", statement.text),
        *components_mentioned(statement.text, architecture.components),
    }
    is_confining = is_among_rules and len(names) > 1 and (restricts or _CONFINES.search(text))
    if (
        is_crossed_out
        or is_confining
        or _ONE_WAY.search(text)
        or (restricts and ((on_imports and is_meant) or on_calls))
    ):
        return Unverified(statement, True)
    return None
