"""What the audit's rules have in common."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from specloom.markdown.writing import add_row, remove_row
from specloom.model import Bundle
from specloom.text import Edit, Source, Span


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


def without_row(span: Span, bundle: Bundle) -> Edit:
    return remove_row(source_of(span.path, bundle), span.line)


def row_like(below: Span, cells: dict[Span, str], bundle: Bundle) -> Edit | None:
    """A table row under another, with new text in the columns where that one has these spans."""
    outline = bundle.outline(below.path)
    if not outline or not (row := outline.block_at(below.line)) or not row.header:
        return None
    by_index = {row.cell_index(span.column): text for span, text in cells.items()}
    return add_row(outline, row, by_index)
