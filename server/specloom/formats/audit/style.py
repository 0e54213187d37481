"""Writes claims into micro specs. The master spec and the design are written as any feature's are."""

import re
from collections.abc import Sequence

from specloom.formats.audit.micro_specs import read_header
from specloom.markdown import Field
from specloom.model import Citation, Item, Kind
from specloom.read.style import FeatureStyle
from specloom.text import Edit, Source, Span, regex

_GROUP_LABEL = regex(r"([-*+|_ ]*)group([*_:| ]*)", re.IGNORECASE)


class AuditStyle(FeatureStyle):
    def cite(self, item: Item, targets: Sequence[Item]) -> Edit | None:
        if item in self._index.definitions:
            return super().cite(item, targets)
        outline = self._bundle.outline(item.span.path)
        if outline is None or not targets or not all(target.key for target in targets):
            return None
        fields, ids = outline.derive(read_header).fields, [target.id for target in targets]
        if "requirements" in fields:
            return _extended(fields["requirements"], ids, outline.source)
        return _new_field(fields["group"], ids, outline.source) if "group" in fields else None

    def add(self, kind: Kind, serving: Item) -> Edit | None:
        """A micro spec is a file of its own, which no edit makes."""
        return None if kind is Kind.TASK else super().add(kind, serving)

    def define(self, citation: Citation) -> Edit | None:
        return None if citation.kind is Kind.TASK else super().define(citation)


def _extended(field: Field, ids: list[str], source: Source) -> Edit:
    span, listed = field.span, ", ".join(ids)
    last, written = source.lines[span.end_line], source.slice(span)
    if span.end_line > span.line and (bullet := re.match(r"\s*[-*+] ", last)):
        return source.insert_after(span.end_line, "\n".join(bullet[0] + each for each in ids))
    if not re.search(r"\d", written):
        return Edit(span, f"[{listed}]" if "[" in written else listed if written else f" {listed}")
    closes_list = written.lstrip().startswith("[") and written.endswith("]")
    column = span.end_column - 1 if closes_list else span.end_column + last.startswith("`", span.end_column)
    return Edit(Span.point(span.path, span.end_line, column), f", {listed}")


def _new_field(group: Field, ids: list[str], source: Source) -> Edit | None:
    """Below the group, and in its shape."""
    line = source.lines[group.span.line]
    if not (label := _GROUP_LABEL.match(line)):
        return None
    listed = ", ".join(ids)
    if line.startswith("group:"):
        return source.insert_after(group.span.line, f"requirements: [{listed}]")
    closing = " |" if line.lstrip().startswith("|") else ""
    return source.insert_after(group.span.line, f"{label[1]}Requirements{label[2]}{listed}{closing}")
