"""Wordings that can be checked, for a sentence that cannot. The author's words stay, with one of these in brackets."""

import re
from collections.abc import Collection, Iterable

from specloom.boundaries.directions import Reading
from specloom.boundaries.facts import Prohibition, Statement
from specloom.boundaries.names import components_mentioned
from specloom.text import Edit, Source, Span, regex

EXAMPLE = "`a` must not import `b`"
NO_CYCLES = "the components must not form an import cycle"
_LONGEST_SUBJECT = 12  # Words. Names that stand further from the verb belong to another clause.
_GENERIC = regex(r"(`[^`]*`)|\b(?:code|logic|files?|types)\b")
_VERB = regex(r"(?i)\b(?:import|depend|use|know|call|reach|touch|access|reference|talk)(?:s|es)?\b")
_RESTATED = regex(r"\(checked as:? ([^()]+)\)", re.IGNORECASE)


def restatement(sentence: str) -> str:
    return match[1] if (match := _RESTATED.search(sentence)) else ""


def restating(source: Source, statement: Statement, wording: str) -> Edit:
    """Before the sentence's last stop, so that the two stay one sentence."""
    line, column = statement.span.end
    before = re.sub(r"[.!?;](?:\*\*)?$", "", source.lines[line][:column])
    return Edit(Span.on_line(source.path, line, len(before), len(before)), f" (checked as: {wording})")


def quoted(names: Iterable[str], joint: str = "or") -> str:
    *others, last = (f"`{name}`" for name in names)
    return f"{', '.join(others)} {joint} {last}" if others else last


def wordings_for(sentence: str, components: Collection[str], owner: str) -> tuple[str, ...]:
    """The components before the sentence's verb, or else its owner, against those after it."""
    before, *after = _VERB.split(_GENERIC.sub(r"\1", sentence), maxsplit=1)
    subjects = components_mentioned(before, components) or re.findall(r"`([^`]+)`", owner)
    targets = [name for name in components_mentioned("".join(after), components) if name not in subjects]
    if not subjects or not targets or len(before.split()) > _LONGEST_SUBJECT:
        return ()
    who = quoted(subjects, "and")
    if re.match(r"(?i)\W*only\b", sentence):
        return (f"only {who} may import {quoted(targets)}",)
    ban, closed = f"{who} must not import {quoted(targets)}", f"{who} may import only {quoted(targets, 'and')}"
    if re.search(r"(?i)\b(?:types?|interfaces?|concrete|implementations?)\b", sentence):
        return f"{who} may import only types from {quoted(targets, 'and')}", ban
    if re.search(r"(?i)\b(?:through|via)\b", sentence) and len(targets) > 1:
        return (f"{who} must not import {quoted(targets[:-1])}",)
    return (closed, ban) if re.search(r"(?i)\bonly\b", sentence) else (ban,)


def ban_wording(rule: Prohibition) -> str:
    """In a shape that is read back as the same rule."""
    if rule.apart:
        return f"{quoted(rule.subjects)} must not import each other"
    if rule.all_internal and rule.allowed and rule.subjects:
        standard = " and the standard library" * rule.all_third_party
        return f"{quoted(rule.subjects, 'and')} may import only {quoted(rule.allowed, 'and')}{standard}"
    kinds = ["any other package"] * rule.all_internal + ["third-party packages"] * rule.all_third_party
    what = " or ".join([*([quoted(rule.targets)] if rule.targets else []), *kinds])
    what += f" except {quoted(rule.allowed, 'and')}" if rule.allowed else ", except for types" * rule.spares_types
    if rule.exempt:
        within = f" in {quoted(rule.subjects)}" if rule.subjects else ""
        return f"nothing{within} except {quoted(rule.exempt, 'and')} may import {what}"
    return f"{quoted(rule.subjects, 'and')} must not import {what}" if rule.subjects else f"nothing may import {what}"


def spelt_out(reading: Reading, name: str, meanings: Iterable[str]) -> tuple[str, ...]:
    """The ban, once for each component that a name in it may be."""
    is_single = len(reading.prohibitions) == len(reading.ambiguous) == 1
    return tuple(
        ban_wording(reading.prohibitions[0]).replace(f"`{name}`", f"`{each}`") for each in meanings if is_single
    )
