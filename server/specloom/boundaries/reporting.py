"""What the rules on code share: their reports, and the fixes that write what the code does into the spec."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from specloom.boundaries.code_map import NOT_YET, CodeMap
from specloom.boundaries.facts import Architecture, Diagram, Statement, Topic
from specloom.markdown.writing import add_row
from specloom.model import Basis, Bundle, Fix, Related, Report, Severity, Subject
from specloom.text import Advice, Edit, Source, Span, paths, place_name, shorten

# A spec's violations, warnings and observations.
VIOLATION, WARNING, OBSERVATION = Severity.HIGH, Severity.MEDIUM, Severity.LOW
_WORDS = {
    "pt-BR": ("Exceção", "pode depender de", "Direção de Dependências"),
    "es-ES": ("Excepción", "puede depender de", "Dirección de dependencias"),
}
_ENGLISH = ("Exception", "may depend on", "Dependency Direction")


def why_held_back(architecture: Architecture, code: CodeMap) -> str | None:
    """Unless a verdict was asked for, an unfinished spec and a spec that is ahead of its code raise no alarms."""
    if code.is_unlisted:
        return NOT_YET.reason
    if code.on_request:
        return None
    if architecture.is_draft:
        what = Advice("`specloom arch --allow-draft`", in_editor="an architecture check that allows drafts")
        return "the spec is a Draft, so only " + what + " holds the code to it"
    # An ordinary document's rules may be about folders that it lists nowhere.
    names = code.places if architecture.is_ordinary else architecture.components
    if names and not any(code.places.get(name) for name in names) and not (architecture.is_ordinary and code.modules):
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
    return place_name(statement.span)


def record_dependency(
    bundle: Bundle, architecture: Architecture, source: str, target: str, *, exception: bool
) -> Iterator[Fix]:
    """A new arrow where nothing forbids the import; otherwise an exception, which leaves the author's rule standing."""
    outline = bundle.outline(architecture.path)
    if outline is None:
        return
    if architecture.diagram and not exception:
        edit = _arrow(outline.source, architecture.diagram, source, target)
    else:
        label, verb, heading = _WORDS.get(architecture.language or "", _ENGLISH)
        sentence = f"**{label}:** " * exception + f"`{source}` {verb} `{target}`."
        section = architecture.sections.get(Topic.DIRECTION)
        if section:
            edit = outline.source.insert_after(section.end_line, f"\n{sentence}")
        else:
            edit = outline.source.append(f"## {heading}\n\n{sentence}")
    what = "as an exception " * exception
    yield Fix.of(f"Record {what}in {paths.name(architecture.path)} that {source} may depend on {target}", edit)


def _arrow(spec: Source, diagram: Diagram, source: str, target: str) -> Edit:
    taken = set(diagram.taken)

    def node(name: str) -> str:
        if name in diagram.ids:
            return diagram.ids[name]
        identifier = re.sub(r"\W", "", name.rpartition("/")[2].title()) or "Node"
        while identifier in taken:
            identifier += "_"
        taken.add(identifier)
        return f'{identifier}["{name}"]'

    return spec.insert_after(diagram.last_arrow, f"{diagram.indent}{node(source)} --> {node(target)}")


def record_row(bundle: Bundle, architecture: Architecture, line: int, title: str, first_cell: str) -> Iterator[Fix]:
    """A row below the table row on `line`, with the other cells left for the author."""
    outline = bundle.outline(architecture.path)
    row = outline.block_at(line) if outline else None
    if outline and row and row.cells:
        yield Fix.of(title, add_row(outline, row, {0: first_cell}, "[TODO: describe]"))
