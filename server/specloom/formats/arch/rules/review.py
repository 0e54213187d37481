"""The review of an architecture spec on its own, with no look at the code."""

import re
from collections.abc import Iterator

from specloom.boundaries.facts import Architecture, Topic
from specloom.formats.arch.layout import SUFFIX
from specloom.model import Basis, Family, Pass, Related, Report, Severity
from specloom.model.findings import Subject
from specloom.read import words
from specloom.rules.registry import rule
from specloom.text import Message, listing, regex, shorten

_STATUS = regex(r"draft|(?:in )?review|approved|rascunho|borrador|(?:em |en )?revis|apro[vb]ad", re.IGNORECASE)
_SECTIONS = (
    *(Topic.CONTEXT, Topic.GOALS, Topic.CONSTRAINTS, Topic.NON_GOALS),
    *(Topic.STRUCTURE, Topic.DIRECTION, Topic.COMMUNICATION, Topic.ERRORS, Topic.FLOW),
)
_VAGUE = regex(
    rf"{words.VAGUE}|\b(?:flexible|adequate|high(?:ly)? (?:performance|availability|available|throughput)"
    r"|low latency|as (?:needed|appropriate))\b(?!-)",
    re.IGNORECASE,
)


def missing_parts(architecture: Architecture) -> list[str]:
    present = {
        "Name": "name" in architecture.fields,
        "Status": "status" in architecture.fields,
        **{topic.value: topic in architecture.sections for topic in _SECTIONS},
        Topic.BOUNDARIES.value: any(each.interface is not None for each in architecture.components.values()),
        Topic.DECISIONS.value: bool(architecture.decisions),
        Topic.DIAGRAM.value: architecture.has_diagram,
    }
    return [part for part, is_present in present.items() if not is_present]


def follows_template(architecture: Architecture) -> bool:
    """By its name, or because it has most of the template's parts."""
    has_most = not architecture.is_ordinary and len(missing_parts(architecture)) < len(_SECTIONS)
    return has_most or architecture.path.lower().endswith(SUFFIX)


@rule("incomplete-architecture", Pass.UNDERSPEC, Severity.LOW)
def incomplete_architecture(architecture: Architecture) -> Iterator[Report]:
    """An architecture spec lacks parts of the template that it follows.

    A spec with no Overview section is taken to be short on purpose, unless it has no components either.

    ## Why it matters
    What the spec does not say cannot be checked, and its reasons are lost.

    ## Fix
    Write the missing parts.
    """
    missing = missing_parts(architecture)
    if missing and (Topic.OVERVIEW in architecture.sections or not architecture.components):
        message, parts = f"The architecture spec lacks {listing(missing)}", Subject(listing(missing))
        yield Report(architecture.title, message, "Write the missing parts", subject=parts)


@rule("invalid-status", Pass.UNDERSPEC, Severity.MEDIUM)
def invalid_status(architecture: Architecture) -> Iterator[Report]:
    """An architecture spec's status is not Draft, Review or Approved.

    ## Why it matters
    The status decides whether the code is held to the spec. Any unknown one counts as in force.

    ## Fix
    Write one of the three.
    """
    status = architecture.fields.get("status")
    if status and not _STATUS.match(status.value):
        yield Report(
            status.span,
            Message('"{status}" is not a valid status', status=shorten(status.value)),
            "Write Draft, Review or Approved",
        )


@rule("missing-interface", Pass.UNDERSPEC, Severity.LOW)
def missing_interface(architecture: Architecture) -> Iterator[Report]:
    """A component's Public Interface cell is empty.

    ## Why it matters
    Nothing says which part of the component others may use.

    ## Fix
    Name its entry points, or write "none".
    """
    for name, component in architecture.components.items():
        if component.interface == "":
            yield Report(
                component.span,
                Message("Component {name} has no public interface", name=name),
                'Name it, or write "none"',
            )


@rule("mutual-dependency", Pass.INCONSISTENCY, Severity.MEDIUM)
def mutual_dependency(architecture: Architecture) -> Iterator[Report]:
    """An architecture spec lets two components depend on each other.

    ## Why it matters
    The two are in effect one component.

    ## Fix
    Remove one of the arrows, or write that the cycle between them is accepted.
    """
    drawn = [each for each in architecture.arrows if not (each.is_exception or each.is_general)]
    arrows = {(each.source, each.target): each for each in reversed(drawn)}
    for (source, target), arrow in arrows.items():
        back = arrows.get((target, source))
        is_accepted = any({source, target} <= cycle for cycle in architecture.accepted_cycles)
        if back and not is_accepted and (back.statement.span, target) < (arrow.statement.span, source):
            related = [Related(back.statement.span, f"{target} may depend on {source}")]
            yield Report(
                arrow.statement.span,
                Message("{one} and {other} depend on each other", one=source, other=target),
                "Remove one arrow",
                related=related,
            )


@rule("conflicting-direction", Pass.INCONSISTENCY, Severity.MEDIUM)
def conflicting_direction(architecture: Architecture) -> Iterator[Report]:
    """An architecture spec both allows and forbids a dependency.

    ## Why it matters
    The prohibition wins, so code that follows the diagram is reported.

    ## Fix
    Remove one of the two, or label the sentence that allows it `**Exception:**`.
    """
    excepted = {(arrow.source, arrow.target) for arrow in architecture.arrows if arrow.is_exception}
    for source, target, statement, *_ in (arrow for arrow in architecture.arrows if not arrow.is_general):
        for ban in architecture.prohibitions:
            applies = (
                ban.firm
                and not ban.spares_types
                and source in ban.subjects
                and statement != ban.statement
                and target not in ban.allowed
            )
            is_closed = ban.all_internal and target in architecture.components and target not in ban.subjects
            if applies and (target in ban.targets or is_closed) and (source, target) not in excepted:
                template = "{source} may depend on {target} here, but line {line} forbids it"
                message = Message(template, source=source, target=target, line=ban.statement.span.line + 1)
                related = [Related(ban.statement.span, "The prohibition")]
                yield Report(statement.span, message, "Remove the arrow or the prohibition", related=related)
                break


@rule("vague-constraint", Pass.AMBIGUITY, Severity.LOW, family=Family.VAGUE, basis=Basis.APPROXIMATE)
def vague_constraint(architecture: Architecture) -> Iterator[Report]:
    """A constraint or quality requirement of an architecture spec uses a word such as "fast" with no measure.

    ## Why it matters
    Nobody can tell whether it is met.

    ## Fix
    Give a number and a unit.
    """
    statements = [*architecture.about(Topic.CONSTRAINTS), *architecture.about(Topic.QUALITIES)]
    measured = {each.span.line for each in statements if re.search(r"\d", each.text)}
    for statement in statements:
        vague = _VAGUE.search(re.sub(r"`[^`]*`", "", statement.text))
        if vague and statement.span.line not in measured:
            measured.add(statement.span.line)
            yield Report(
                statement.span,
                Message('"{word}" has no measure: {text}', word=vague[0], text=shorten(statement.text)),
                "Give a number and a unit",
            )
