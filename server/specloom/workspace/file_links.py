"""Resolves the relative links of a bundle's documents."""

import re

from specloom.markdown.links import RelativeLink, anchors, relative_links, slug
from specloom.model.bundle import Bundle
from specloom.model.documents import FileLink
from specloom.model.project import Project
from specloom.text import paths
from specloom.text.limits import UnreadableError

_LINE_SUFFIX = re.compile(r":\d+(?:[-:]\d+)?$")
_LINE_FRAGMENT = re.compile(r"L?\d+(?:[-C]L?\d+)*|top")
# From a file on a forge, `../../issues/7` leads to the repository's web pages.
_FORGE_PAGE = re.compile(r"(?:\.\./){2,}(?:issues|pulls?|wiki|actions|releases|discussions)(?:/|$)")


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
