"""Links a bundle's items, by their citations or else by their text, and resolves its links to files."""

import re
from collections import defaultdict

from specloom.markdown.links import RelativeLink, anchors, relative_links, slug
from specloom.matching.candidates import Candidates, is_too_large, parents
from specloom.model import Bundle, FileLink, Item, Kind, Link, Project, Tag
from specloom.text import UnreadableError, paths

_LINE_SUFFIX = re.compile(r":\d+(?:[-:]\d+)?$")
_LINE_FRAGMENT = re.compile(r"L?\d+(?:[-C]L?\d+)*|top")
# From a file on a forge, `../../issues/7` leads to the repository's web pages.
_FORGE_PAGE = re.compile(r"(?:\.\./){2,}(?:issues|pulls?|wiki|actions|releases|discussions)(?:/|$)")


def add_cited_links(bundle: Bundle) -> None:
    criteria: dict[Item, list[Item]] = defaultdict(list)
    for item in bundle.items:
        if item.kind is Kind.REQUIREMENT and item.parent:
            criteria[item.parent].append(item)
    for citation in bundle.citations:
        source, target = citation.source, citation.target
        if source is None or target is None:
            continue
        # "Runs beside T004" says nothing of the trace; only a stated dependency joins two tasks.
        if source.kind is Kind.TASK and target.kind is Kind.TASK and not citation.prerequisite:
            continue
        for each in criteria.get(target, ()) if target.kind is Kind.GROUP else [target, *criteria.get(target, ())]:
            bundle.add_link(Link(source, each))


def add_inferred_links(bundle: Bundle) -> None:
    if bundle.is_archived or not bundle.of_kind(Kind.REQUIREMENT):
        return
    for kind in (Kind.DECISION, Kind.TASK):
        if (sources := unlinked(bundle, kind)) and not is_too_large(bundle, kind):
            candidates = Candidates(bundle, kind)
            for link in [link for source in sources for link in candidates.likely(source)]:
                bundle.add_link(link)


def unlinked(bundle: Bundle, kind: Kind) -> list[Item]:
    """A task with subtasks is linked through them, and a subtask through what its parent cites."""
    items = bundle.live(kind)
    parent_of = parents(items)
    heads = set(parent_of.values())
    citing = {link.source for link in bundle.links if link.target.kind is Kind.REQUIREMENT}
    skips_chores = bundle.conventions.tasks_cite_requirements
    return [
        item
        for item in items
        if item not in citing
        and parent_of.get(item) not in citing
        and item not in heads
        and not (skips_chores and Tag.CHORE in item.tags)
    ]


def add_file_links(bundle: Bundle, project: Project) -> None:
    for document in bundle.documents:
        for link in document.outline.derive(relative_links):
            if not _FORGE_PAGE.match(link.path) and (resolved := _resolve(link, project)):
                bundle.file_links.append(resolved)


def _resolve(link: RelativeLink, project: Project) -> FileLink | None:
    written = _LINE_SUFFIX.sub("", link.path).replace("\\", "/")
    if written.startswith("/"):
        # This may as well be a route of a site or a path on the author's machine.
        target = paths.join(project.root, written.lstrip("/"))
        if not project.exists(paths.join(project.root, written.split("/")[1])):
            return None
    else:
        target = paths.join(paths.parent(link.span.path), written) if written else link.span.path
    if not project.contains(target):
        return None
    if project.exists(target):
        return _with_fragment(link, target, project)
    if project.is_ignored(target) or project.exists(target + ".md"):
        return None
    name, folder = paths.name(target), paths.parent(target)
    other_case = [paths.join(folder, each) for each in project.children(folder) if each.lower() == name.lower()]
    return FileLink(link.span, target, link.fragment, False, namesakes=tuple(other_case or project.files_named(name)))


def _with_fragment(link: RelativeLink, target: str, project: Project) -> FileLink:
    plain = FileLink(link.span, target, link.fragment, True)
    if not link.fragment or _LINE_FRAGMENT.fullmatch(link.fragment) or not target.lower().endswith(".md"):
        return plain
    try:
        outline = project.outline(target)
    except UnreadableError:
        return plain
    if outline is None:
        return plain
    known = outline.derive(anchors)
    line = known.get(link.fragment.lower())
    if line is None:
        # Renderers disagree on runs of hyphens, so a link that differs only there works somewhere.
        wanted = slug(link.fragment).replace("-", "")
        line = next((number for anchor, number in known.items() if anchor.replace("-", "") == wanted), None)
    return plain._replace(line=line, outline=outline if line is None else None)
