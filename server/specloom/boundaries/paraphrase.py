"""Says how each rule of a document was understood."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from specloom.boundaries.code_map import CodeMap
from specloom.boundaries.facts import Architecture, Arrow, Prohibition, Statement, Unverified
from specloom.boundaries.rewording import EXAMPLE
from specloom.boundaries.unverified import idle_names, unverified
from specloom.text import listing


class Understanding(NamedTuple):
    statement: Statement
    meanings: list[str]
    names: list[str]
    is_exact: bool
    doubt: Unverified | None

    @property
    def wordings(self) -> tuple[str, ...]:
        """Where none can be made from its own names, the plainest shape."""
        return (self.doubt.wordings or (EXAMPLE,)) if self.doubt and self.doubt.rewordable else ()

    @property
    def standing(self) -> str:
        if self.doubt and not self.doubt.is_on_code:
            return "beyond what code shows"
        if self.doubt:
            return "partly unverified" if self.meanings else "unverified"
        return "exact" if self.is_exact else "approximate"


class _Meaning(NamedTuple):
    statement: Statement
    text: str
    names: tuple[str, ...] = ()
    firm: bool = True


def understandings(architecture: Architecture, code: CodeMap) -> list[Understanding]:
    said: dict[Statement, list[_Meaning]] = defaultdict(list)
    for meaning in _meanings(architecture, code):
        said[meaning.statement].append(meaning)
    doubts = {each.statement: each for each in unverified(architecture, code)}
    return [
        Understanding(
            statement,
            list(dict.fromkeys(each.text for each in said[statement])),
            list(dict.fromkeys(name for each in said[statement] for name in each.names)),
            all(each.firm for each in said[statement]),
            doubts.get(statement),
        )
        for statement in sorted({*said, *doubts})
    ]


def _meanings(architecture: Architecture, code: CodeMap) -> Iterator[_Meaning]:
    for rule in filter(None, (_in_effect(each, architecture, code) for each in architecture.prohibitions)):
        names = (*rule.subjects, *rule.targets, *rule.allowed, *rule.exempt)
        yield _Meaning(rule.statement, _ban(rule), names, rule.firm)
    banning = {rule.statement for rule in architecture.prohibitions}
    arrows: dict[tuple[Statement, str], list[Arrow]] = defaultdict(list)
    for arrow in (each for each in architecture.arrows if each.statement not in banning):
        arrows[arrow.statement, "everything" if arrow.is_general else arrow.source].append(arrow)
    for (statement, source), own in arrows.items():
        first, targets = own[0], tuple(dict.fromkeys(each.target for each in own))
        text = f"{source} may import {listing(targets)}" + ", as an exception" * first.is_exception
        names = targets if first.is_general else (source, *targets)
        yield _Meaning(statement, text, names, first.firm or first.is_general or first.is_exception)
    for naming in architecture.naming:
        where = listing(naming.places) if naming.places else "every component"
        text = f"{listing(naming.kinds)} names in {where} are {listing(naming.patterns, 'or')}"
        yield _Meaning(naming.statement, text, naming.places, naming.firm)
    for claim in architecture.claims:
        yield _Meaning(claim.statement, f"{claim.subject} is {claim.quality}", firm=False)
    for statement in architecture.cycle_bans:
        yield _Meaning(statement, "the components form no import cycle", firm=not architecture.is_ordinary)
    for members, statement in architecture.accepted_cycles.items():
        yield _Meaning(statement, f"{listing(sorted(members))} may form a cycle", tuple(sorted(members)))


def _in_effect(rule: Prohibition, architecture: Architecture, code: CodeMap) -> Prohibition | None:
    """Without the names that stand for nothing, and None if no import could then break it."""
    idle = idle_names(rule, architecture, code) if any(code.places.values()) else []
    subjects, targets = (tuple(name for name in names if name not in idle) for names in (rule.subjects, rule.targets))
    has_object = targets or rule.all_internal or rule.all_third_party or rule.apart
    has_subject = (subjects or not rule.subjects) and set(idle).isdisjoint(rule.exempt)
    return replace(rule, subjects=subjects, targets=targets) if has_object and has_subject else None


def _ban(rule: Prohibition) -> str:
    if rule.apart:
        return f"the parts of {listing(rule.subjects)} must not import each other"
    kinds = ["other code of the project"] * rule.all_internal + ["third-party packages"] * rule.all_third_party
    what = listing([*rule.targets, *kinds], "or")
    spared = [*(name for name in rule.allowed if name not in rule.subjects), *["types"] * rule.spares_types]
    if rule.exempt:
        who = f"in {listing(rule.subjects)}, " * bool(rule.subjects) + f"only {listing(rule.exempt)} may"
    else:
        who = f"{listing(rule.subjects)} must not" if rule.subjects else "nothing may"
    return f"{who} import {what}" + (f", except {listing(spared)}" if spared else "")
