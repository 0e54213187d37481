"""What the rules on code have in common."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import wraps

from specloom.model.architecture import Architecture, CodeMap, Statement
from specloom.model.bundle import Bundle
from specloom.model.findings import Basis, Fix, Pass, Related, Report, Severity, Unchecked
from specloom.model.import_rules import ImportRules
from specloom.rules.registry import rule
from specloom.text import paths
from specloom.text.span import Span
from specloom.text.words import shorten

CodeCheck = Callable[[Architecture, CodeMap, Bundle], Iterable[Report | Unchecked]]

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


def code_rule(
    name: str, severity: Severity, basis: Basis = Basis.EXACT, needs: type = Architecture
) -> Callable[[CodeCheck], CodeCheck]:
    def declare(check: CodeCheck) -> CodeCheck:
        @wraps(check)
        def run(bundle: Bundle) -> Iterator[Report | Unchecked]:
            facts = bundle.fact(ImportRules)
            if facts and not why_held_back(*facts):
                yield from check(*facts, bundle)

        rule(name, Pass.ARCHITECTURE, severity, basis=basis, needs=needs)(run)
        return check

    return declare


def report(
    span: Span,
    message: str,
    suggestion: str,
    statement: Statement | None,
    names: tuple[str, str],
    *,
    exact: bool = True,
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
    return Report(span, message, suggestion, fixes, related, severity, None if exact else Basis.APPROXIMATE, details)


def shown(path: str, code: CodeMap) -> str:
    return paths.relative(path, code.root)


def cited(statement: Statement) -> str:
    return f"{paths.name(statement.span.path)}:{statement.span.line + 1}"
