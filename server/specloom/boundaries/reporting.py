"""What the rules on code have in common."""

from collections.abc import Callable, Iterable, Sequence

from specloom.boundaries.facts import Architecture, CodeMap, Statement
from specloom.model.findings import Basis, Fix, Related, Report, Severity, Subject
from specloom.text import paths
from specloom.text.span import Span
from specloom.text.words import shorten

# A spec's violations, warnings and observations.
VIOLATION, WARNING, OBSERVATION = Severity.HIGH, Severity.MEDIUM, Severity.LOW


def why_held_back(architecture: Architecture, code: CodeMap) -> str | None:
    """Unless a verdict was asked for, an unfinished spec and a spec that is ahead of its code raise no alarms."""
    if code.on_request:
        return None
    if architecture.is_draft:
        return "the spec is a Draft, so only `specloom arch --allow-draft` holds the code to it"
    if architecture.components and not any(code.places.get(name) for name in architecture.components):
        return "none of the spec's components has any code yet"
    return None


def is_held(architecture: Architecture, code: CodeMap) -> bool:
    return not why_held_back(architecture, code)


def report(
    span: Span,
    message: str,
    suggestion: str,
    statement: Statement | None,
    names: tuple[str, str],
    *,
    exact: bool = True,
    headline: str = "",
    severity: Severity | None = None,
    related: Sequence[Related] = (),
    fixes: Sequence[Fix] | Callable[[], Iterable[Fix]] = (),
) -> Report:
    """A finding that remembers its rule. `names` are the two things it is about, for reports in other languages."""
    details: dict[str, str | int] = {"subject": names[0], "object": names[1]}
    if statement:
        details |= {"section": statement.section, "spec_text": statement.text, "spec_line": statement.span.line + 1}
        if span.path != statement.span.path:
            rule_text = f"The rule: {shorten(statement.text, 160)}" if statement.text else statement.section
            related = [Related(statement.span, rule_text or "The spec"), *related]
    basis = None if exact else Basis.APPROXIMATE
    return Report(span, message, suggestion, fixes, related, severity, basis, details, Subject(headline=headline))


def shown(path: str, code: CodeMap) -> str:
    return paths.relative(path, code.root)


def cited(statement: Statement) -> str:
    return f"{paths.name(statement.span.path)}:{statement.span.line + 1}"
