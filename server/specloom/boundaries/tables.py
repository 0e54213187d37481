"""Finds tables by their columns, in any of the three languages."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.boundaries.facts import Topic
from specloom.boundaries.sections import Sections, plain
from specloom.markdown.blocks import Block, Cell
from specloom.markdown.outline import Outline, strip_markup

_COLUMNS = {
    "denied": r"(?:must|may|can) ?(?:not|never)|forbidden|(?:nao|no) (?:pode|puede|deve|debe)|proh?ibid",
    "allowed": r"(?:may|can) (?:only )?(?:depend|import|use)|depends on|allowed|(?:pode|puede) (?:dep|imp)|depende de",
    "component": r"^(?:component|module?o?|layer|package|pacote|paquete|camada|capa)e?s?(?: name)?$",
    "responsibility": r"respons|purpose|role|descri|proposito|finalidade",
    "interface": r"interfa|public|exports|\bapi\b",
    "location": r"^(?:path|location|directory|folder|caminho|ruta|pasta|carpeta)",
    "dependency": r"^(?:dependenc|integra|servi[cç]|system|sistema)",
    "type": r"^(?:type|kind|tipo)",
}


class Row(NamedTuple):
    block: Block
    cells: dict[str, Cell]

    def text(self, column: str) -> str:
        return self.cells[column].text if column in self.cells else ""


def columns_of(header: Block) -> dict[str, int]:
    found: dict[str, int] = {}
    for index, cell in enumerate(header.cells):
        title = plain(strip_markup(cell.text))
        if kind := next((kind for kind, pattern in _COLUMNS.items() if re.search(pattern, title)), None):
            found.setdefault(kind, index)
    return found


def has_boundaries_table(outline: Outline) -> bool:
    headers = (block for block in outline.blocks if block.cells and block.header is None)
    return any({"component", "responsibility", "interface"} <= columns_of(header).keys() for header in headers)


def rows(sections: Sections) -> Iterator[Row]:
    """The rows that are not struck through. Where titles are in another language, the template's order holds."""
    columns: dict[str, int] = {}
    for block in sections.outline.blocks:
        if block.cells and block.header is None:
            columns = columns_of(block)
            topic = sections.topic(block.line)
            if topic is Topic.BOUNDARIES and 0 not in columns.values():
                by_order = {"responsibility": 1, "interface": 2} if not columns and len(block.cells) > 2 else {}
                columns = {"component": 0, **by_order, **columns}
            elif topic is Topic.INTEGRATIONS:
                columns = {"type": 1, **columns, "dependency": 0}
        elif block.cells and not block.cells[0].text.startswith("~~"):
            yield Row(block, {kind: block.cells[index] for kind, index in columns.items() if index < len(block.cells)})
