"""What may be typed next: IDs, requirement names and file paths.

Editors take Enter for a choice while a list is open. So one that nobody asked for opens only where the line cannot end.
"""

import pkgutil
import re
from collections.abc import Iterator, Sequence

from specloom.formats import FORMATS
from specloom.ide.free_ids import free_ids
from specloom.ide.id_fields import Label, label_before
from specloom.ide.relations import GOALS
from specloom.model import Bundle, Item, Kind, Naming, Project, Role, Suggestion, Tag
from specloom.read.ids import name_key
from specloom.text import Span, paths, regex
from specloom.workspace.workspace import Workspace

TRIGGERS = ("-", ".", "/", "#", "(", "[", "`", ":", ",", " ")
_LOOK_BEHIND = 300
_MOST_PATHS = 500
_WORD = regex(r"(?:(?<![A-Za-z])(?:Task|Decision|Property) #?\d[\d.]*|Task #|[A-Za-z0-9][A-Za-z0-9.-]*)?$")
_LONGEST_WORD = 200
_REST_OF_WORD = regex(r"(?:[A-Za-z0-9]|[.-](?=[A-Za-z0-9]))*")
# In prose, `FR-` and `Task #` cannot end a line, and nor can the `FR-01` of `FR-012`.
_HALF_AN_ID = regex(r"(?:[A-Za-z]-|#|(?<![\d.])0\d*)$")
_PATH = regex(r"(?:(?P<link>\]\()|(?P<code>`)|(?<![^\s(]))(?P<folder>(?:[\w.@-]+/)*)(?P<name>[\w.@-]*)$")
# A backtick that touches the text before it closes something, such as a span from the line above.
_OPEN_CODE = regex(r"(?<![!-'),./0-9;-Z^`a-z}\]])`[^`]*$")


def suggestions(workspace: Workspace, cursor: Span, *, asked: bool) -> list[Suggestion]:
    """Best first. Unless the user `asked`, there are none where a line may end."""
    if not (location := workspace.location_of(cursor.path)):
        return []
    analysis = workspace.analysis(location)
    bundle = analysis.bundle
    if not (outline := bundle.outline(cursor.path)) or outline.fence_at(cursor.line):
        return []
    line = outline.source.lines[cursor.line]
    before = line[max(0, cursor.column - _LOOK_BEHIND) : cursor.column]
    completer = FORMATS[location.reader].completer
    if completer and (named := pkgutil.resolve_name(completer)(bundle, cursor, before, asked=asked)):
        return list(named)
    path = _PATH.search(before)
    files = list(_paths(bundle, workspace.view(bundle.path), cursor, path, asked=asked)) if path else []
    # The slash of `FR-001/` joins IDs, and is no folder's.
    if path and (path["link"] or (path["folder"] and not path["folder"][-2].isdigit())):
        return files
    ids = _ids(bundle, workspace.view(bundle.path), cursor, before, line[cursor.column :], asked=asked)
    return free_ids(workspace, analysis, cursor, asked=asked) + files + ids


def _back(cursor: Span, typed: str, rest: str = "") -> Span:
    return Span.on_line(cursor.path, cursor.line, cursor.column - len(typed), cursor.column + len(rest))


def _records(typed: str, cursor: Span, project: Project) -> Iterator[Item]:
    """Those of the nearest log."""
    if typed.upper().startswith("ADR"):
        from specloom.read.records.finder import Finder
        from specloom.read.records.record import record_at

        nearest = next(iter(Finder(paths.parent(cursor.path), project).logs.values()), {})
        yield from (record.item for files in nearest.values() if (record := record_at(files[0], project)))


def _ids(bundle: Bundle, project: Project, cursor: Span, before: str, after: str, *, asked: bool) -> list[Suggestion]:
    word = _WORD.search(before, max(0, len(before) - _LONGEST_WORD))
    typed = word[0] if word else ""
    label = label_before(bundle, cursor, before[: len(before) - len(typed)], after)
    if not asked and not _is_unfinished(typed, label):
        return []
    rest = _REST_OF_WORD.match(after) if typed else None
    replaces = _back(cursor, typed, rest[0] if rest else "")
    kinds = _kinds_wanted(label)
    citable = {
        item.id: item
        for item in reversed([*bundle.items, *_records(typed, cursor, project)])
        if (item.naming in (Naming.WRITTEN, Naming.POSITION, Naming.FILE) or (item.naming is Naming.NONE and item.key))
        and (item.id.casefold().startswith(typed.casefold()) if asked else item.id.startswith(typed))
        and Tag.RETIRED not in item.tags
        and item.span[:2] != cursor[:2]
        and not (label and item.extent.overlaps(cursor))
        # A bare number is an ID only after a label, which also says of what.
        and (item.kind in kinds if label else not item.id[0].isdigit() or (asked and item.kind in GOALS))
    }
    if not asked and typed[-1:].isalnum() and _is_whole(typed, bundle):
        return []
    uncovered = _uncovered(bundle, replaces).intersection(citable.values())
    order = list(Kind)
    ranked = sorted(
        citable.values(),
        key=lambda item: (item.id != typed, item not in uncovered, order.index(item.kind), item.span),
    )
    space = " " if before.endswith((":", ",")) else ""
    return [Suggestion(space + item.id, replaces, item, item in uncovered) for item in ranked]


def _is_unfinished(typed: str, label: Label | None) -> bool:
    if _HALF_AN_ID.search(typed):
        return not typed[0].isdigit()
    if not label or not label.is_field:
        return False
    if typed[-1:].isdigit() or typed.endswith("."):
        return label.is_unclosed
    return bool(typed) or not label.is_bare


def _is_whole(typed: str, bundle: Bundle) -> bool:
    """`FR-01` cites FR-001, though it also starts FR-010."""
    key, end = name_key(typed), typed[-1]
    return any(item.id.endswith(end) and name_key(item.id) == key for item in bundle.items)


def _kinds_wanted(label: Label | None) -> Sequence[Kind]:
    return [Kind.TASK] if label and label.wants_tasks else [kind for kind in Kind if kind is not Kind.TASK]


def _uncovered(bundle: Bundle, typed: Span) -> set[Item]:
    """In the design, what the design does not cite; elsewhere, what no task does. A half-typed ID cites nothing."""
    design = {document.path for document in bundle.documents if document.role is Role.DESIGN}
    files = design if typed.path in design else {each.path for each in bundle.documents if each.role is Role.TASKS}
    own = (each for each in bundle.citations if not each.restates)
    cited = {each.target for each in own if each.span.path in files and not each.span.overlaps(typed)}
    cited.discard(None)
    requirements = {item for item in bundle.live(Kind.REQUIREMENT) if cited.isdisjoint((item, item.parent))}
    return requirements | {story for story in bundle.live(Kind.STORY) if not bundle.has_task(story, inferred=False)}


def _paths(
    bundle: Bundle, project: Project, cursor: Span, match: re.Match[str], *, asked: bool
) -> Iterator[Suggestion]:
    if not match["link"] and not _is_path(bundle, cursor, match, asked=asked):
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


def _is_path(bundle: Bundle, cursor: Span, match: re.Match[str], *, asked: bool) -> bool:
    """A path with no backticks may be whole at any slash, so it is completed only when asked for."""
    in_code = match.string.count("`") % 2 == 1 and bool(_OPEN_CODE.search(match.string))
    if match["folder"]:
        return asked or in_code
    starts = (in_code and match["code"]) or (asked and match["name"])
    return bool(starts) and any(task.extent.overlaps(cursor) for task in bundle.of_kind(Kind.TASK))
