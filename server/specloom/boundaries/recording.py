"""Edits that write what the code does into the spec."""

import re
from collections.abc import Iterator

from specloom.boundaries.facts import Architecture, Diagram, Topic
from specloom.markdown.writing import add_row
from specloom.model.bundle import Bundle
from specloom.model.findings import Fix
from specloom.text import paths
from specloom.text.source import Source
from specloom.text.span import Edit

_WORDS = {
    "pt-BR": ("Exceção", "pode depender de", "Direção de Dependências"),
    "es-ES": ("Excepción", "puede depender de", "Dirección de dependencias"),
}
_ENGLISH = ("Exception", "may depend on", "Dependency Direction")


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
