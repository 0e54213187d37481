"""An outline of a Markdown file with exact columns, and the structures that specs are made of."""

from specloom.markdown.blocks import Block, BlockKind, Cell
from specloom.markdown.boxes import BOX, Box, after_box, box
from specloom.markdown.fields import Field, header_fields, line_fields
from specloom.markdown.outline import Outline, strip_markup
from specloom.markdown.rendering import inert_html
from specloom.markdown.sections import Section, Titles, hash_headings, is_label, is_stub, sections_of
from specloom.markdown.tables import Row, Table, bare_cells, cell_text, rows_under, tables_of

__all__ = [
    "BOX", "Block", "BlockKind", "Box", "Cell", "Field", "Outline", "Row", "Section", "Table", "Titles", "after_box",
    "bare_cells", "box", "cell_text", "hash_headings", "header_fields", "inert_html", "is_label", "is_stub",
    "line_fields", "rows_under", "sections_of", "strip_markup", "tables_of",
]  # fmt: skip
