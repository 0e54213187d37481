"""Lets a blocked gate pass for the findings that someone has accepted, and for no others."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple

from specloom.history.identity import by_subject
from specloom.model import Finding, UserError
from specloom.text import Advice


class Blocking(NamedTuple):
    findings: Sequence[Finding]
    overrides: Iterable[tuple[str, object]]  # Those that were saved: each one's reason, and its `logged` list.


class Ruling(NamedTuple):
    open: Sequence[Finding] = ()
    accepted: Mapping[Finding, str] = {}  # Each with the reason that was given.
    newly_accepted: Sequence[Finding] = ()


def rule_on(blocking: Blocking, reason: str | None) -> Ruling:
    """A reason accepts all that the saved overrides leave open."""
    saved = split(*blocking)
    if reason is None:
        return saved
    return Ruling((), {**saved.accepted, **dict.fromkeys(saved.open, require_reason(reason))}, saved.open)


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def require_reason(reason: str) -> str:
    if not reason.strip():
        how = Advice(': --override "reason".', in_editor=".")
        raise UserError("Did not override: the reason is empty. Say why the plan may go ahead" + how)
    return " ".join(reason.split())


def logged(findings: Iterable[Finding]) -> list[dict[str, str]]:
    """What an override's entry keeps of each finding that it accepts."""
    return [{"rule": each.rule, "message": each.message, "fingerprint": by_subject(each)} for each in findings]


def split(findings: Sequence[Finding], overrides: Iterable[tuple[str, object]]) -> Ruling:
    """Sorts findings by whether an override, given as its reason and its `logged` list, covers them.

    Each logged finding covers one finding, so a second copy of an accepted fault is open. The lists come from a saved
    file and may hold anything.
    """
    reasons = defaultdict(list)
    for reason, entries in overrides:
        for mark in _fingerprints(entries):
            reasons[mark].append(reason)
    accepted = {each: left.pop(0) for each in findings if (left := reasons[by_subject(each)])}
    return Ruling([each for each in findings if each not in accepted], accepted)


def _fingerprints(entries: Any) -> list[str]:
    marks = [each.get("fingerprint") for each in entries if isinstance(each, Mapping)] if type(entries) is list else []
    return [mark for mark in marks if isinstance(mark, str)]
