"""Entities in Markdown: a Key Entities list, and headings or labels above a table or a list of fields."""

import re
from collections.abc import Iterator

from specloom.markdown import Block, BlockKind, Outline
from specloom.markdown.sections import Titles, is_label, sections_of
from specloom.markdown.tables import Table, cell_text, tables_of
from specloom.read.entities.shapes import SUMMARY_WIDTH, Entity, EntityField, Origin, Stated
from specloom.read.entities.stated import bare_list, kind_of, stated_in
from specloom.text import Span, regex, shorten

_KEY_ENTITIES = Titles({"key": r"key entities|关键实体|主要エンティティ|entites cles"})
_COLUMNS = Titles(
    {
        "name": r"^(?:new )?(?:field|column|property|prop|attribute|param(?:eter)?|variable|setting|option|key|name"
        r"|champ|campo|colonne|字段|参数|属性|列|配置项|フィールド|カラム|項目|필드)(?: name|名)?$",
        "value": r"^(?:value|state|status|值|状态|値)$",
        "type": r"^(?:data )?(?:type|tipo|类型|型|타입)$",
        "default": r"^(?:default|defaut|默认|デフォルト|기본)",
        "required": r"^(?:required|requis|必填|必須|필수)",
        "values": r"^(?:allowed |valid |possible )?values$|^取值$",
    }
)
_IDENTIFIER = r"[A-Za-z_][\w.-]*+"
_CELL_NAME = regex(rf"[*`]*({_IDENTIFIER})\??[*`]*(?: ?\([^()]*\))?")
_BULLET = regex(rf"(?:\*\*)?(`)?({_IDENTIFIER})\??`?(?:\*\*)? ?(?:\((.{{1,200}}?)\)(?=:| [-–—]|$)|(?=:| [-–—] ))")
_BOLD_NAME = regex(r"\*\*`?([^*`(:]{1,60}?)`? ?(?:\([^*]*)?:?\*\*")
_LISTED = regex(r"(?:[,:] (?:and )?|with |and )(?:an? |the |its )?`?([A-Za-z_]+(?: [a-z]+)??)`? \(([^()]{3,200})\)")
_TITLE = regex(
    r"[*_]*(?:[A-Z]?\d[\d.]*[.):]? +)?(?:(?:\w+ )?(?:entity|table|model|enum|type|schema|实体|表)(?: \d+)?: *)?`?"
    r"([^\W\d][\w-]*(?: [A-Z]\w*){0,3}?)`?(?: (?:entity|table|model|enum(?:eration)?|schema|interface|表))?"
    r"(?=[*_:]*$| ?\(|[*_]*:? [-–—(]|: )".replace("[A-Z]", "(?-i:[A-Z])"),
    re.IGNORECASE,
)
# These say what follows, and the entity is named further up.
_PART = regex(
    r"[\W\d]*(?:(?:new|key|core|added|existing|modified|relevant) )?(?:fields?|attributes|properties|columns|schema"
    r"|structure|definition|values|champs|attributs|字段|属性|フィールド|필드)\b",
    re.IGNORECASE,
)
_GROUP = regex(
    r"(?:.* )?(?:request|response|param(?:eter)?s|body|inputs?|outputs?|headers|variables|rules|validation|constraints"
    r"|relationships|indexes|options|props|payload|errors?|notes|overview|summary|entities|arguments|states|transitions"
    r"|changes|configuration|models?|properties)|new|status|type|data",
    re.IGNORECASE,
)
_VERSION = regex(
    r"\b(?:before|current(?:ly)?|existing|old|legacy|previous|add(?:ed|itions?)?|extend(?:ed|s)?|extensions?"
    r"|option \w|alternative|avant)\b|现有|既有|新增|変更前|既存|기존",
    re.IGNORECASE,
)
_SQL_COLUMN = regex(r"`([a-z]\w*_id) (VARCHAR\(\d+\)|UUID|INTEGER|BIGINT)(?: [A-Z ]+)?`")
_TOKEN = regex(r"-?\w+(?:[.-]\w+)*+")
_FEWEST_TYPED = 3  # Bullets, for a list that nothing introduces as fields.
_YES_NO = {**dict.fromkeys(("yes", "✅", "✓", "是", "oui"), True), **dict.fromkeys(("no", "❌", "否", "non"), False)}


def key_entities(outline: Outline) -> Iterator[Entity]:
    for _, section in sections_of(outline, _KEY_ENTITIES):
        for block in outline.inside(section.block):
            found = None if block.parent or block.level else _BOLD_NAME.match(outline.first_line(block))
            if found and not found[1].startswith("["):
                summary = outline.title(block).removeprefix(found[1]).lstrip(" :-–—")
                span, fields = _span(outline, block, found, 1), tuple(_listed_fields(outline, block))
                yield Entity(found[1], span, shorten(summary, SUMMARY_WIDTH), Origin.KEY_ENTITY, fields)


def section_entities(outline: Outline) -> Iterator[Entity]:
    fields: dict[Block, list[EntityField]] = {}
    values: dict[Block, list[str]] = {}
    for table in tables_of(outline, outline.blocks, _COLUMNS):
        if table.columns[0] == "name" and (owner := _owner(outline, table.header)):
            if "type" in table.columns or "default" in table.columns or _is_introduced(outline, table.header):
                fields.setdefault(owner, []).extend(_rows(table))
        elif table.columns[0] == "value" and (owner := _owner(outline, table.header)):
            names = [_CELL_NAME.fullmatch(row.cells[0].text) for row in table.body]
            if all(names) and "enum" in outline.first_line(owner).lower():
                values[owner] = [each[1] for each in names if each]
    for items in _lists(outline):
        if len(items) < _FEWEST_TYPED and not _is_introduced(outline, items[0]):
            continue
        found = [each for item in items if (each := _bullet(outline, item))]
        is_typed = 2 * sum(bool(kind_of(each.stated.type)) for each in found) >= len(items)
        if found and (is_typed or _is_introduced(outline, items[0])) and (owner := _owner(outline, items[0])):
            fields.setdefault(owner, []).extend(found)
    for owner in sorted(fields.keys() | values.keys(), key=lambda block: block.line):
        yield _entity(outline, owner, tuple(fields.get(owner, ())), tuple(values.get(owner, ())))


def lone_columns(outline: Outline, lines: range) -> Iterator[EntityField]:
    for line in lines:
        for found in _SQL_COLUMN.finditer(outline.lines[line]) if "_id " in outline.lines[line] else ():
            yield EntityField(found[1], Span.on_line(outline.path, line, *found.span(1)), found[2], Stated(found[2]))


def speaks_of_a_version(text: str) -> bool:
    return bool(_VERSION.search(text))


def _entity(outline: Outline, owner: Block, fields: tuple[EntityField, ...], values: tuple[str, ...]) -> Entity:
    below = next(iter(outline.blocks_in(owner.end, owner.end + 3)), None)
    is_about = below and below.kind is BlockKind.PARAGRAPH and not _PART.match(outline.first_line(below))
    summary = outline.title(below) if below and is_about else ", ".join([each.name for each in fields] or values)
    found = _TITLE.match(outline.first_line(owner)[:SUMMARY_WIDTH])
    name, span = (found[1], _span(outline, owner, found, 1)) if found else (outline.title(owner), outline.span(owner))
    is_named = bool(found) and not _GROUP.fullmatch(name)
    summary, is_version = shorten(summary, SUMMARY_WIDTH), speaks_of_a_version(outline.first_line(owner))
    return Entity(shorten(name), span, summary, Origin.SECTION, fields, values, is_named, is_version)


def _owner(outline: Outline, first: Block) -> Block | None:
    """The label right above a table or a list, or else the nearest heading that does more than announce fields."""
    before = first.parent or outline.block_before(first)
    if before and is_label(outline, before) and before.end - before.line == 1:
        line = outline.first_line(before)
        if line.endswith(("**", ":", ")")) and "**: " not in line and not _PART.match(line):
            return before
    return next((each for each in first.headings() if not _PART.match(outline.first_line(each))), first.heading)


def _is_introduced(outline: Outline, first: Block) -> bool:
    before = first.parent or outline.block_before(first)
    if before is None:
        return False
    line = outline.lines[before.end - 1][before.column if before.end - before.line == 1 else 0 :]
    found = _PART.match(line)
    return found is not None and "values" not in found[0].lower() and len(line) < found.end() + 30


def _rows(table: Table) -> Iterator[EntityField]:
    outline = table.outline
    for row in table.body:
        if not (found := _CELL_NAME.fullmatch(row.cells[0].text)):
            continue
        cells = list(zip(table.columns, (cell.text for cell in row.cells), strict=False))[1:]
        known = dict(cells)
        notes = [f"values: {text}" if name == "values" else text for name, text in cells if name in ("", "values")]
        stated = stated_in(known.get("type", ""), tuple(notes), known.get("default", ""))
        stated = stated._replace(required=_YES_NO.get(known.get("required", "").lower(), stated.required))
        shown = [
            f"{name}: {text}" if name in ("default", "required") else text for name, text in cells if text.strip("-—")
        ]
        start = row.cells[0].column
        span = Span.on_line(outline.path, row.line, start + found.start(1), start + found.end(1))
        summary = " · ".join(filter(None, map(cell_text, shown))).replace("\\|", "|")
        yield field_at(outline.source.lines[row.line], span, summary, stated)


def _lists(outline: Outline) -> Iterator[list[Block]]:
    lists: dict[Block, list[Block]] = {}
    open_lists: dict[Block | None, list[Block]] = {}
    for block in outline.blocks:
        if block.kind is not BlockKind.ITEM:
            open_lists.pop(block.parent, None)
        elif block.parent in open_lists:
            open_lists[block.parent].append(block)
        else:
            lists[block] = open_lists[block.parent] = [block]
    return iter(lists.values())


def _bullet(outline: Outline, item: Block) -> EntityField | None:
    if not (found := _BULLET.match(outline.first_line(item))):
        return None
    text = " ".join([outline.first_line(item), *map(str.strip, outline.lines[item.line + 1 : item.end])])
    rest = text[found.end() :].lstrip(":-–— ")
    written_type = re.split(r", (?![`'\"])| \(| [-–—] ", found[3] or rest, maxsplit=1)[0]
    if " " in written_type and "|" not in written_type:
        written_type = ""
    stated = stated_in(written_type, (found[3] or "", rest))
    summary = cell_text(f"{found[3]} · {rest}" if found[3] and rest else found[3] or rest)
    return field_at(outline.source.lines[item.line], _span(outline, item, found, 2), summary, stated)


def _listed_fields(outline: Outline, block: Block) -> Iterator[EntityField]:
    """Nested bullets, and what a sentence lists with its values: "with a state (open, late, lost)"."""
    yield from (each for item in outline.inside(block) if (each := _bullet(outline, item)))
    for line in range(block.line, block.end):
        for found in _LISTED.finditer(outline.lines[line]):
            if values := bare_list(found[2]):
                span = Span.on_line(outline.path, line, *found.span(1))
                yield EntityField(found[1], span, found[2], Stated(values=values))


def field_at(line: str, name: Span, summary: str, stated: Stated) -> EntityField:
    """The default has a span where the line holds its text only once."""
    default = None
    if stated.default:
        found = [each for each in _TOKEN.finditer(line, name.end_column) if each[0] == stated.default]
        default = Span.on_line(name.path, name.line, *found[0].span()) if len(found) == 1 else None
    return EntityField(line[name.column : name.end_column], name, shorten(summary, SUMMARY_WIDTH), stated, default)


def _span(outline: Outline, block: Block, found: re.Match[str], group: int) -> Span:
    return Span.on_line(outline.path, block.line, block.column + found.start(group), block.column + found.end(group))
