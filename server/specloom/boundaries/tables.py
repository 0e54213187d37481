"""Finds tables by their columns, in any of the three languages."""

from collections.abc import Iterator

from specloom.boundaries.facts import Topic
from specloom.boundaries.sections import Sections
from specloom.markdown.outline import Outline
from specloom.markdown.sections import Titles
from specloom.markdown.tables import Row, tables

_COLUMNS = Titles(
    {
        "denied": r"(?:must|may|can) ?(?:not|never)|forbidden|(?:nao|no) (?:pode|puede|deve|debe)|proh?ibid",
        "allowed": r"(?:may|can) (?:only )?(?:depend|import|use)|depends on|allowed"
        r"|(?:pode|puede) (?:dep|imp)|depende de",
        "component": r"^(?:component|module?o?|layer|package|pacote|paquete|camada|capa)e?s?(?: name)?$",
        "responsibility": r"respons|purpose|role|descri|proposito|finalidade",
        "interface": r"interfa|public|exports|\bapi\b",
        "location": r"^(?:path|location|directory|folder|caminho|ruta|pasta|carpeta)",
        "dependency": r"^(?:dependenc|integra|servi[cç]|system|sistema)",
        "type": r"^(?:type|kind|tipo)",
    }
)


def has_boundaries_table(outline: Outline) -> bool:
    return any(
        {"component", "responsibility", "interface"} <= set(each.columns)
        for each in tables(outline, outline.blocks, _COLUMNS)
    )


def rows(sections: Sections) -> Iterator[Row]:
    """The rows that are not struck through. Where titles are in another language, the template's order holds."""
    for table in tables(sections.outline, sections.outline.blocks, _COLUMNS):
        topic, (first, *others) = sections.topic(table.header.line), table.columns
        if topic is Topic.BOUNDARIES and not any(table.columns) and len(others) > 1:
            table = table._replace(columns=("component", "responsibility", "interface"))
        elif topic is Topic.BOUNDARIES and not first and "component" not in others:
            table = table._replace(columns=("component", *others))
        elif topic is Topic.INTEGRATIONS:
            others = ["" if each == "dependency" else each for each in others]
            table = table._replace(columns=("dependency", *(others if "type" in others else ["type", *others[1:]])))
        yield from (row for row in table.rows if not row.is_struck)
