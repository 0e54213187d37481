"""What may be typed next: IDs, requirement names and file paths."""

import pkgutil
import re
from collections.abc import Iterator, Sequence

from specloom.formats import FORMATS
from specloom.ide.cursor import own_bundle
from specloom.ide.relations import GOALS
from specloom.model import Bundle, Item, Kind, Naming, Project, Role, Suggestion, Tag
from specloom.text import Span, paths
from specloom.workspace.workspace import Workspace

TRIGGERS = ("-", ".", "/", "#", "(", "[", "`", ":", ",", " ")
_LOOK_BEHIND = 300
_MOST_PATHS = 500
_WORD = re.compile(r"(?:(?<![A-Za-z])(?:Task|Decision|Property) #?\d[\d.]*|Task #|[A-Za-z0-9][A-Za-z0-9.-]*)?$")
_REST_OF_WORD = re.compile(r"(?:[A-Za-z0-9]|[.-](?=[A-Za-z0-9]))*")
# After one of these labels, or after IDs that follow it, an ID is what comes next.
_LABEL = re.compile(
    r"(?:(?P<needs>depends(?: on)?|blocked by)|requirements?|requisitos?|validates|covers|implements"
    r"|需求|要件|요구 ?사항)"
    r"[*_]{0,2}:[*_]{0,2}(?: ?[A-Za-z #-]{0,16}\d[\d.]{0,12}\)?(?:,| \())* ?$|Validates: Requirements (?:[\d.]+, ?)*$",
    re.IGNORECASE,
)
_PATH = re.compile(r"(?:(?P<link>\]\()|(?P<code>`)|(?<![^\s(]))(?P<folder>(?:[\w.@-]+/)*)(?P<name>[\w.@-]*)$")


def suggestions(workspace: Workspace, cursor: Span, *, asked: bool) -> list[Suggestion]:
    """Best first. Unless the user `asked`, prose gets none: only a context that calls for them does."""
    bundle = own_bundle(workspace, cursor.path)
    if not bundle or not (outline := bundle.outline(cursor.path)) or outline.fence_at(cursor.line):
        return []
    line = outline.source.lines[cursor.line]
    before = line[max(0, cursor.column - _LOOK_BEHIND) : cursor.column]
    location = workspace.location_of(cursor.path)
    completer = FORMATS[location.reader].completer if location else None
    if completer and (named := pkgutil.resolve_name(completer)(bundle, cursor, before)):
        return list(named)
    ids = _ids(bundle, cursor, before, line[cursor.column :], asked=asked)
    return ids + list(_paths(bundle, workspace.view(bundle.path), cursor, before, asked=asked))


def _back(cursor: Span, typed: str, rest: str = "") -> Span:
    return Span.on_line(cursor.path, cursor.line, cursor.column - len(typed), cursor.column + len(rest))


def _ids(bundle: Bundle, cursor: Span, before: str, after: str, *, asked: bool) -> list[Suggestion]:
    word = _WORD.search(before)
    typed = word[0] if word else ""
    label = _LABEL.search(before[: len(before) - len(typed)])
    if not label and not asked and (len(typed) < 2 or typed[0].isdigit()):
        return []
    rest = _REST_OF_WORD.match(after) if typed else None
    replaces = _back(cursor, typed, rest[0] if rest else "")
    kinds = _kinds_wanted(label)
    citable = {
        item.id: item
        for item in reversed(bundle.items)
        if (item.naming in (Naming.WRITTEN, Naming.POSITION) or (item.naming is Naming.NONE and item.key))
        and item.id.casefold().startswith(typed.casefold())
        and Tag.RETIRED not in item.tags
        and item.span[:2] != cursor[:2]
        # A bare number is an ID only after a label, which also says of what.
        and (item.kind in kinds if label else not item.id[0].isdigit() or (asked and item.kind in GOALS))
    }
    uncovered = _uncovered(bundle, replaces).intersection(citable.values())
    order = list(Kind)
    ranked = sorted(citable.values(), key=lambda item: (item not in uncovered, order.index(item.kind), item.span))
    space = " " if before.endswith((":", ",")) else ""
    return [Suggestion(space + item.id, replaces, item, item in uncovered) for item in ranked]


def _kinds_wanted(label: re.Match[str] | None) -> Sequence[Kind]:
    return [Kind.TASK] if label and label["needs"] else [kind for kind in Kind if kind is not Kind.TASK]


def _uncovered(bundle: Bundle, typed: Span) -> set[Item]:
    """In the design, what the design does not cite; elsewhere, what no task does. A half-typed ID cites nothing."""
    design = {document.path for document in bundle.documents if document.role is Role.DESIGN}
    files = design if typed.path in design else {each.path for each in bundle.documents if each.role is Role.TASKS}
    cited = {each.target for each in bundle.citations if each.span.path in files and not each.span.overlaps(typed)}
    cited.discard(None)
    requirements = {item for item in bundle.live(Kind.REQUIREMENT) if cited.isdisjoint((item, item.parent))}
    return requirements | {story for story in bundle.live(Kind.STORY) if not bundle.has_task(story, inferred=False)}


def _paths(bundle: Bundle, project: Project, cursor: Span, before: str, *, asked: bool) -> Iterator[Suggestion]:
    if not (match := _PATH.search(before)):
        return
    opens_code = bool(match["code"]) and before.count("`") % 2 == 1
    in_task = any(task.extent.overlaps(cursor) for task in bundle.of_kind(Kind.TASK))
    if not match["link"] and not (in_task and (opens_code or match["folder"] or (asked and match["name"]))):
        return
    folder = paths.join(paths.parent(cursor.path) if match["link"] else bundle.root, match["folder"])
    typed = match["name"].casefold()
    names = [name for name in project.children(folder) if name.casefold().startswith(typed) and name != ".git"]
    for name in [name for name in names if typed or not name.startswith(".")][:_MOST_PATHS]:
        path = paths.join(folder, name)
        is_folder = project.is_dir(path)
        if not project.is_ignored(f"{path}/_" if is_folder else path):
            text = name.replace(" ", "%20") if match["link"] else name
            yield Suggestion(text + "/" * is_folder, _back(cursor, match["name"]))
