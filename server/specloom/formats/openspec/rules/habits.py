"""A fault that a file repeats is one habit: it has one cause, and one fix for all its places."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto

from specloom.formats.openspec.facts import Change, Operation, SpecFile
from specloom.model import Bundle, Fix, Report, Severity, Stage
from specloom.text import count


class Fault(Enum):
    """The causes that more than one rule speaks of."""

    SECTIONS = auto()  # Requirements are not in the section where OpenSpec looks for them.
    HEADINGS = auto()  # Requirements or scenarios are not written as the headings that it looks for.
    ASIDES = auto()  # A delta has `###` headings of its own.
    BARE_MODIFIED = auto()  # A MODIFIED requirement restates none of its scenarios.
    DROPPED = auto()  # MODIFIED requirements lack scenarios of the main spec.
    NO_PURPOSE = auto()
    NOTHING_LISTED = auto()

    def of(self, file: SpecFile) -> Hashable:
        return self.name, file.path


def habit(cause: Hashable, reports: Iterable[Report], title: str = "") -> Iterator[Report]:
    """Gives reports one cause. With a title, their first fixes are joined into one, if each has a fix."""
    places = list(reports)
    joined = []
    if title and len(places) > 1:
        firsts = [each.fixes[0] for each in places if not callable(each.fixes) and each.fixes]
        edits = tuple(dict.fromkeys(edit for fix in firsts for edit in fix.edits))
        joined = [Fix(title, edits, all(fix.safe for fix in firsts))] if len(firsts) == len(places) else []
    more = f". The same holds in {count(len(places) - 1, 'other place')}" if len(places) > 1 else ""
    for each in places:
        yield replace(each, cause=cause, suggestion=each.suggestion + more, fixes=joined or each.fixes)


def fading(reports: Iterable[Report], bundle: Bundle) -> Iterator[Report]:
    """Nobody mends the form of a finished change that was left behind. A main spec stays in use."""
    is_finished = bundle.stage is Stage.DONE and bundle.fact(Change) is not None
    return (replace(each, fades=each.fades or is_finished) for each in reports)


def adds_nothing_new(change: Change) -> bool:
    """Whether it adds requirements, and the main specs have them all: a sign that it was merged and not archived."""
    added = [(delta.base, each.name) for delta in change.deltas for each in delta.file.under(Operation.ADDED)]
    return bool(added) and all(base and base.named(name) for base, name in added)


def unless_synced(
    reports: Iterable[Report], change: Change, bundle: Bundle, severity: Severity | None = None
) -> list[Report]:
    """Where a change is merged already, each mismatch with the main specs only says that they have moved on."""
    found = list(reports)
    if not (found and bundle.stage is Stage.DONE and adds_nothing_new(change)):
        return found
    advice = f"All that it adds is in the main specs. If it is merged, run openspec archive {bundle.name} --skip-specs"
    cause = "synced", bundle.path
    return [
        replace(each, cause=cause, suggestion=advice, fixes=(), severity=severity or each.severity) for each in found
    ]
