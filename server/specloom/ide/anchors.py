"""A heading's anchor is made from its text, so a link to a heading that a refactoring changes has to follow."""

from collections.abc import Iterable, Iterator, Sequence

from specloom.markdown import Outline
from specloom.markdown.links import RelativeLink, anchors, relative_links
from specloom.text import Edit, Source, UnreadableError, paths
from specloom.workspace.file_mentions import MARKDOWN
from specloom.workspace.workspace import Workspace


def anchor_edits(workspace: Workspace, files: Iterable[str], edited: Sequence[Source]) -> Iterator[Edit]:
    moved = {each.path: found for each in edited if each.path.endswith(MARKDOWN) and (found := _moved(workspace, each))}
    if not moved:
        return
    view = workspace.view(next(iter(moved)))
    for path in (each for each in files if each.endswith(MARKDOWN)):
        for link, start in view.derived(path, _anchor_links) or ():
            folder = view.root if link.path.startswith("/") else paths.parent(path)
            target = paths.join(folder, link.path.lstrip("/")) if link.path else path
            if anchor := moved.get(target, {}).get(link.fragment.lower()):
                yield Edit(link.span._replace(column=link.span.column + start), anchor)


def _moved(workspace: Workspace, after: Source) -> dict[str, str]:
    """Each anchor that changes, with the new one."""
    try:
        before = workspace.view(after.path).outline(after.path)
        if not before or all(before.source.lines[each.line] == after.lines[each.line] for each in before.headings):
            return {}
        old, new = before.derive(anchors), anchors(Outline(after, before))
    except UnreadableError:
        return {}
    by_line = {line: anchor for anchor, line in reversed(new.items())}
    return {anchor: by_line[line] for anchor, line in old.items() if new.get(anchor) != line and line in by_line}


def _anchor_links(source: Source) -> list[tuple[RelativeLink, int]]:
    """Each with the column, within its destination, at which the anchor starts."""
    links = relative_links(Outline(source)) if ".md#" in source.text or "(#" in source.text else ()
    return [(each, source.slice(each.span).find("#") + 1) for each in links if each.fragment]
