"""Architecture decision records, as the ADR folder, the plan's table and the state know them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from specloom.formats.loop.facts import Adr, LoopPlan, Part
from specloom.formats.loop.layout import ADR_FOLDER
from specloom.formats.loop.sections import blocks_of
from specloom.formats.loop.state import StateAdr
from specloom.markdown import Field, Outline, Titles, strip_markup, tables_of
from specloom.model import Bundle, Citation, Item, Kind, Naming, Note, Project
from specloom.text import Source, Span, paths

_FOLDERS = (ADR_FOLDER, "docs/adr", "docs/decisions")
_MENTION = re.compile(r"\bADRs?[- ]?(\d{1,6})\b|(?<=\d{4})(?:, ?|/| and )(0\d{3})\b", re.IGNORECASE)
_FILE = re.compile(r"(?:ADR-?)?(\d{1,6})-(.*)\.md", re.IGNORECASE)
_STATUS = re.compile(r"[-*\s]*+status[*: ]++(.*)", re.IGNORECASE)
_COLUMNS = Titles({"id": r"adr(?:[- ]?id)?$|id$", "title": "title|decision", "status": "status"}, "^")
_EXCERPT_LINES = 12


class _Account(NamedTuple):
    """What one place says of an ADR."""

    span: Span
    title: str
    status: str
    text: str = ""


def adr_id(number: int) -> str:
    return f"ADR-{number:04}"


def adr_in(cell: Field) -> Field | None:
    """A cell of IDs may leave out the prefix."""
    number = re.search(r"\d{1,6}", cell.value)
    return Field(cell.span, adr_id(int(number[0]))) if number else None


def adr_mentions(outline: Outline) -> list[Field]:
    return [
        Field(
            Span.on_line(outline.path, number, match.start(2) if match[2] else match.start(), match.end()),
            adr_id(int(match[1] or match[2])),
        )
        for number, line in enumerate(outline.lines)
        if "adr" in line.lower()
        for match in _MENTION.finditer(line)
    ]


def add_adrs(
    bundle: Bundle, plan: LoopPlan, in_state: Sequence[StateAdr], owners: Mapping[int, Item], project: Project
) -> None:
    mentions = plan.outline.derive(adr_mentions)
    rows = dict(_table_rows(plan))
    stated = {adr_id(each.number): each for each in reversed(in_state)}
    files = _files(project)
    for id_ in sorted({*rows, *stated, *(each.value for each in mentions if each.value in files)}):
        accounts = [project.derived(files[id_], _read_file) if id_ in files else None, rows.get(id_)]
        if entry := stated.get(id_):
            accounts.append(_Account(entry.span, entry.title, entry.status))
        if known := [each for each in accounts if each]:
            titles = [each.title for each in known if each.title] + ([paths.name(files[id_])] if id_ in files else [])
            first, title = known[0], next(iter(titles), "")
            item = Item(id_, Kind.ADR, first.span, first.span, title, f"{title}\n{first.text}".strip(), Naming.NONE)
            status = next((each.status for each in known if each.status), "")
            created = entry.span if entry and entry.is_created else None
            plan.adrs[id_] = Adr(id_, item, titles, status, id_ in rows, created)
            bundle.items.append(item)
            bundle.notes[item] = [Note("Status", status)] if status else []
    by_item = {task.item: task for task in plan.tasks}
    for mention in mentions:
        source, adr = owners.get(mention.span.line), plan.adrs.get(mention.value)
        if source in by_item:
            by_item[source].adrs.append(mention)
        if adr and not adr.item.span.overlaps(mention.span):
            bundle.citations.append(Citation(adr.id, Kind.ADR, mention.span, adr.item, source))


def _table_rows(plan: LoopPlan) -> Iterator[tuple[str, _Account]]:
    outline = plan.outline
    blocks = list(blocks_of(outline, Part.ARCHITECTURE))
    for table in tables_of(outline, blocks, _COLUMNS):
        if "id" in table.columns[:2]:  # The refactoring table has its ADRs last.
            plan.adr_table = plan.adr_table or table
            for row in table.rows:
                if "id" in row.cells and (found := adr_in(row.cells["id"])):
                    yield found.value, _Account(found.span, row.text("title"), row.text("status"))
    for block in blocks:  # A list in the table's place.
        is_listed = block.marker and block.heading and "decisions" in outline.title(block.heading).lower()
        if is_listed and (match := _MENTION.match(outline.title(block))):
            title = outline.title(block)[match.end() :].strip(" :—–-")
            yield adr_id(int(match[1])), _Account(outline.span(block), title, "")


def _files(project: Project) -> dict[str, str]:
    folders = [paths.join(project.root, folder) for folder in reversed(_FOLDERS)]
    named = ((folder, _FILE.fullmatch(name)) for folder in folders for name in project.children(folder))
    return {adr_id(int(match[1])): paths.join(folder, match[0]) for folder, match in named if match}


def _read_file(source: Source) -> _Account:
    lines = source.lines
    at = next((number for number, line in enumerate(lines) if line.startswith("# ")), 0)
    title = re.sub(r"(?i)^(?:ADR[- ]?)?\d+\W+", "", strip_markup(lines[at][2:])) if lines[at].startswith("# ") else ""
    status = next((match[1].strip(" *\"'") for line in lines if (match := _STATUS.match(line))), "")
    body = [line for line in lines[at + 1 :] if line.strip() and not _STATUS.match(line) and line[0] != "#"]
    return _Account(source.line_span(at), title, status, "\n".join(body[:_EXCERPT_LINES]))
