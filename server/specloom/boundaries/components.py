"""The components of a document: the union of its table, its tree and its dependency diagram."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from specloom.boundaries.facts import (
    CROSS,
    Architecture,
    Arrow,
    Component,
    Diagram,
    LayoutEntry,
    Prohibition,
    Topic,
    Unverified,
)
from specloom.boundaries.names import component_named, components_meant, ends_with, key_of
from specloom.boundaries.sections import Sections
from specloom.code.classify import Role, role_of
from specloom.code.products import products_in
from specloom.markdown import Block, Cell, Row, strip_markup
from specloom.markdown.flowchart import Flowchart, Link, read_flowchart
from specloom.markdown.masking import Fence
from specloom.text import Span, regex

_ENTRY = regex(r"([\s│├└─┬|`+\\*-]*?)([\w.<{\[@*][^\s#]*)(?:$|\s+(?:[—–#←(:-]|//|<-)|\s\s|(?<=/)\s|(?<=\.\w\w)\s)")
_PLACEHOLDER = regex(r"<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]")
_ELLIPSIS = regex(r"(?<![^/])(?:\.{3}|…)(?![^/])")
_CODE = regex(r"`([^`]+)`")
_FORBIDDING = regex(rf"forbid|never|\bnot\b|pro[h]?ibid|nunca|{CROSS}", re.IGNORECASE)
_PATH_LIKE = regex(r"[a-z0-9_@./:*-]+|\S+[/.]\S+")
_NOT_IN_FORCE = (Topic.CHANGELOG, Topic.QUESTIONS, Topic.NON_GOALS, Topic.CONTEXT, Topic.FLOW, Topic.TRUST)
PLAIN_TEXT = ("", "text", "txt", "plain", "plaintext", "ascii")
BESIDE_THE_PRODUCT = frozenset(
    {"docs", "doc", "examples", "example", "samples", "scripts", "tools", "benchmarks", "migrations", "deploy", "bin"}
)


class Entry(NamedTuple):
    path: str  # Placeholders such as `<name>` are `*`.
    line: int
    column: int
    end_column: int
    is_folder: bool


def read_tree(lines: Iterable[tuple[int, str]]) -> list[Entry]:
    """Empty where the lines are something else, such as code."""
    entries: list[Entry] = []
    parents: list[int] = []
    others = 0
    for number, line in lines:
        match = _ENTRY.match(line.rstrip()) if len(line) < 400 else None
        if match is None or not match[2].strip(".…"):
            others += any(character.isalnum() for character in line) and not line.lstrip(" │|").startswith("#")
            continue
        while parents and entries[parents[-1]].column >= match.start(2):
            parents.pop()
        name = _PLACEHOLDER.sub("*", match[2]).removeprefix("./").strip("/")
        if parents:
            entries[parents[-1]] = entries[parents[-1]]._replace(is_folder=True)
            name = f"{entries[parents[-1]].path}/{name}".lstrip("/")
        parents.append(len(entries))
        entries.append(Entry(name, number, *match.span(2), match[2].endswith("/")))
    return [entry for entry in entries if entry.path] if len(entries) > max(others, 1) else []


def fence_lines(sections: Sections, fence: Fence) -> list[tuple[int, str]]:
    return [(line, sections.outline.source.lines[line]) for line in fence.body]


def add_table_components(
    architecture: Architecture, sections: Sections, rows: list[Row]
) -> dict[Block, tuple[str, ...]]:
    """Returns the names in each row."""
    owners = {}
    for row in rows:
        topic = sections.topic(row.block.line)
        is_described = "responsibility" in row.cells or "interface" in row.cells or topic is Topic.BOUNDARIES
        is_listed = is_described or (
            architecture.is_ordinary and "`" in "".join(row.written(each) for each in row.cells)
        )
        if "component" in row.cells and is_listed and topic not in (*_NOT_IN_FORCE, Topic.INTEGRATIONS):
            found = list(_row_components(sections, row))
            for component in found:
                architecture.components.setdefault(component.name, component)
            owners[row.block] = tuple(component.name for component in found)
    return {block: names for block, names in owners.items() if names}


def _row_components(sections: Sections, row: Row) -> Iterator[Component]:
    path, line = sections.outline.path, row.block.line

    def code_spans(column: str) -> list[tuple[str, Span]]:
        start = row.cells[column].span.column if column in row.cells else 0
        matches = _CODE.finditer(row.written(column))
        return [(match[1], Span.on_line(path, line, start + match.start(1), start + match.end(1))) for match in matches]

    cell = Cell(row.cells["component"].span.column, row.written("component"))
    names = code_spans("component")
    locations = [text for text, _ in code_spans("location")] or [row.text("location")]
    label = strip_markup(re.split(r" \(|\]\(", cell.text)[0]).strip("[*")
    if re.fullmatch(r"(?i)(?:l|layer |level )?\d+\W*", label) and code_spans("location"):
        names, locations = code_spans("location"), []  # A number is no name.
    elif label and not cell.text.lstrip("*[").startswith("`"):
        # In "Web layer (`src/web`)" the words are the name and the code span is the place.
        locations = locations if locations[0] else [text for text, _ in names]
        start = cell.column + max(cell.text.find(label), 0)
        names = [(label, Span.on_line(path, line, start, start + len(label)))]
    for name, span in names:
        if key_of(name) and not re.match(r"[<\[{]|TODO|TBD", name):
            yield Component(
                name.rstrip("/"),
                span,
                sections.line_statement(line),
                row.text("responsibility"),
                row.written("interface") if "interface" in row.cells else None,
                tuple(code_spans("interface")),
                tuple(filter(key_of, locations)),
                firm=any(locations) or "`" in cell.text or " " not in name,
            )


def add_trees(architecture: Architecture, sections: Sections) -> None:
    for fence in sections.outline.fences:
        if sections.topic(fence.line) is Topic.STRUCTURE and fence.info != "mermaid":
            entries = read_tree(fence_lines(sections, fence))
            _add_tree_components(architecture, sections, entries)
            architecture.layout += _layout(architecture, sections, entries)


def add_tree_folders(architecture: Architecture, sections: Sections) -> None:
    """In an ordinary document a tree only tells which folders the prose may mean. Its top is often the repository."""
    for fence in sections.outline.fences:
        if fence.info not in PLAIN_TEXT or not sections.is_in_force(fence.line):
            continue
        declared = [key_of(place) for each in architecture.components.values() for place in each.written_places]
        entries = read_tree(fence_lines(sections, fence))
        tops = [entry.path for entry in entries if entry.column == entries[0].column]
        prefix = f"{tops[0]}/" if len(tops) == 1 and "/" not in tops[0] else ""
        holders = {entry.path.rpartition("/")[0] for entry in entries if entry.is_folder}
        for entry in (each for each in entries if each.is_folder and each.path not in holders):
            name = entry.path.removeprefix(prefix)
            is_product = "*" not in name and name not in BESIDE_THE_PRODUCT and role_of(f"{name}/x") is Role.PRODUCT
            if (
                is_product
                and (key := key_of(name))
                and not any(ends_with(key, each) or ends_with(each, key) for each in declared)
            ):
                span = Span.on_line(architecture.path, entry.line, entry.column, entry.end_column)
                architecture.components[name] = Component(name, span, sections.line_statement(entry.line), firm=False)


def _add_tree_components(architecture: Architecture, sections: Sections, entries: list[Entry]) -> None:
    """A folder that stands beside components, and is not in one, is a component too."""
    folders = [entry for entry in entries if entry.is_folder and "*" not in entry.path]
    known = [entry.path for entry in folders if _component_at(entry.path, architecture)]
    parents = {path.rpartition("/")[0] for path in known}
    for entry in folders:
        parent, _, name = entry.path.rpartition("/")
        is_related = any(
            f"{a}/".startswith(f"{b}/") for path in known for a, b in ((path, entry.path), (entry.path, path))
        )
        is_product = name not in BESIDE_THE_PRODUCT and role_of(f"{entry.path}/x") is Role.PRODUCT
        if parent in parents and not is_related and is_product and key_of(name):
            sibling = next(
                _component_at(path, architecture) or "" for path in known if path.rpartition("/")[0] == parent
            )
            name = f"{sibling.rpartition('/')[0]}/{name}".lstrip("/")
            span = Span.on_line(architecture.path, entry.line, entry.column, entry.end_column)
            architecture.components.setdefault(name, Component(name, span, sections.line_statement(entry.line)))


def _component_at(path: str, architecture: Architecture) -> str | None:
    key = key_of(path)
    located = (
        each.name
        for each in architecture.components.values()
        if any(ends_with(key, key_of(place)) for place in each.locations)
    )
    return next(located, None) or component_named(path, architecture.components)


def _layout(architecture: Architecture, sections: Sections, entries: list[Entry]) -> Iterator[LayoutEntry]:
    owners: dict[str, list[str]] = {}
    for entry in entries:
        holder = next((path for path in reversed(owners) if entry.path.startswith(f"{path}/")), None)
        component = _component_at(entry.path, architecture) if entry.is_folder else None
        if component and not any(component in names for names in owners.values()):
            owners[entry.path] = [component]
        elif holder is not None:
            inner, statement = _ELLIPSIS.sub("*", entry.path[len(holder) + 1 :]), sections.line_statement(entry.line)
            yield from (LayoutEntry(name, inner, statement, firm="*" not in holder) for name in owners[holder])
        elif entry.is_folder and entry.path.rpartition("/")[2] == "*":
            # `<component>/` is a pattern for each component in that folder.
            folder = entry.path.rpartition("/")[0].rpartition("/")[2]
            owners[entry.path] = components_meant(folder, architecture.components) or list(architecture.components)


def add_flowchart(architecture: Architecture, sections: Sections, fence: Fence) -> None:
    chart = read_flowchart(fence_lines(sections, fence))
    links = [link for link in chart.links if link.head and link.sources and link.targets]
    linked = {end for link in links for end in (*link.sources, *link.targets)}
    meant = {name: _node_components(architecture, sections, chart, name, name in linked) for name in chart.nodes}
    for name, members in chart.groups.items():
        inside = [component for member in members if member != name for component in meant.get(member, ())]
        meant[name] = inside or components_meant(name, architecture.components)
    allowing = [link.line for link in links if not _forbids(link)]
    for link, source, target in ((each, a, b) for each in links for a in each.sources for b in each.targets):
        statement = sections.line_statement(link.line)
        sources, targets = tuple(meant[source]), tuple(meant[target])
        if not _forbids(link):
            architecture.arrows += [Arrow(a, b, statement) for a in sources for b in targets if a != b]
        elif sources and targets:
            architecture.prohibitions.append(Prohibition(statement, sources, targets))
    unread = sorted({*chart.unread, *(link.line for link in chart.links if not link.head)}) if links else fence.body[:1]
    architecture.unverified += [Unverified(sections.line_statement(line), True) for line in unread]
    if allowing:
        architecture.draws_all_arrows = True
        last = max(link.line for link in links)
        text = sections.outline.source.lines[last]
        ids = {names[0]: node for node, names in meant.items() if len(names) == 1 and node not in chart.groups}
        indent = text[: len(text) - len(text.lstrip())]
        architecture.diagram = architecture.diagram or Diagram(last, indent, ids, frozenset(meant))


def _forbids(link: Link) -> bool:
    return link.head == "x" or bool(_FORBIDDING.search(link.text))


def _node_components(
    architecture: Architecture, sections: Sections, chart: Flowchart, name: str, linked: bool
) -> list[str]:
    node = chart.nodes[name]
    bare = re.sub(r"(?i) (?:layer|module|package|component)$", "", node.label)
    for text in (node.label, bare, name):
        if name not in chart.groups and (found := components_meant(text, architecture.components)):
            return found
    is_external = any(key_of(node.label) == key_of(each.name) for each in architecture.integrations) or (
        "/" not in node.label
        and node.label != node.label.lower()
        and len(products_in(node.label) - {"HTTP", "SMTP"}) > 0
    )
    if node.is_store or is_external or name in chart.groups or not linked or not key_of(bare):
        return []
    start = max(sections.outline.source.lines[node.line].rfind(node.label), 0)
    span = Span.on_line(architecture.path, node.line, start, start + len(node.label))
    firm = bool(_PATH_LIKE.fullmatch(bare))
    architecture.components[bare] = Component(bare, span, sections.line_statement(node.line), firm=firm)
    return [bare]
