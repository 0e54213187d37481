"""What the audit's rules have in common."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from specloom.formats.audit.facts import Field
from specloom.model.bundle import Bundle
from specloom.text.source import Source
from specloom.text.span import Edit, Span


class Trace(NamedTuple):
    """How a finding was reached, and which side is taken to be wrong."""

    premises: Sequence[str]
    alternatives: Sequence[str]  # Innocent readings, each with what speaks for or against it.
    conclusion: str
    assumes: Literal["code", "document"]
    update: str = ""  # What to change in the documents, if they are the stale side.

    def details(self, subject: str, group: int | None = None, requirement: str = "") -> dict[str, str | int]:
        parts = (("Premises", self.premises), ("Considered", self.alternatives), ("So", [self.conclusion]))
        reasoning = " ".join(f"{label}: {'; '.join(filter(None, texts))}." for label, texts in parts)
        details: dict[str, str | int] = {"subject": subject, "reasoning": reasoning, "assumes": self.assumes}
        details |= {key: text for key, text in (("requirement", requirement), ("update", self.update)) if text}
        return details if group is None else details | {"group": group}


def source_of(path: str, bundle: Bundle) -> Source:
    outline = bundle.outline(path)
    assert outline
    return outline.source


def set_value(field: Field, text: str) -> Edit:
    return Edit(field.span, text if field.span.start != field.span.end else f" {text}")


def remove_line(span: Span, bundle: Bundle) -> Edit:
    """For a table's row, which always has a line above it."""
    lines = source_of(span.path, bundle).lines
    return Edit(Span(span.path, span.line - 1, len(lines[span.line - 1]), span.line, len(lines[span.line])), "")


def add_row(below: Span, cells: dict[Span, str], bundle: Bundle) -> Edit | None:
    """A table row under another, with new text in the columns where that one has these spans."""
    outline = bundle.outline(below.path)
    row = outline.block_at(below.line) if outline else None
    if not outline or not row or not row.header:
        return None
    texts = [""] * len(row.header.cells)
    for span, text in cells.items():
        index = max(n for n, cell in enumerate(row.cells[: len(texts)]) if cell.column <= span.column)
        texts[index] = text.replace("|", "\\|")
    return outline.source.insert_after(row.line, f"{' ' * row.indent}| {' | '.join(texts)} |")
