"""Resolves a bundle's links to files, and finds out why a target is missing."""

from functools import cached_property, lru_cache
from itertools import chain, islice

from specloom.git.past_files import PastFiles, past_files
from specloom.markdown.links import RelativeLink, anchors, is_stand_in, is_web_address, relative_links, slug
from specloom.model import Bundle, FileLink, Kind, Project, Role, Stage, State
from specloom.model.documents import Absence
from specloom.read.records.logs import record_name, records_in
from specloom.read.similar_paths import is_common_name, ranked, shared_tail
from specloom.read.written_files import writes
from specloom.text import UnreadableError, paths, regex

_LINE_SUFFIX = regex(r":\d+(?:[-:]\d+)?$")
_LINE_FRAGMENT = regex(r"L?\d+(?:[-C]L?\d+)*|top")
# From a file on a forge, `../../issues/7` leads to the repository's web pages.
_FORGE_PAGE = regex(r"(?:\.\./){2,}(?:issues|pulls?|wiki|actions|releases|discussions)(?:/|$)")
_FILE_NAME = regex(r"(?<![\w@./-])[\w@./-]{1,200}\.[A-Za-z]\w{0,9}\b")
_FILES_ON_A_LINE = 20
_UPWARDS = regex(r"^(?:\.{0,2}/)+")
_NEXT_DOCUMENTS = {"design.md": Role.DESIGN, "plan.md": Role.DESIGN, "tasks.md": Role.TASKS}
_CANDIDATES = 3


def add_file_links(bundle: Bundle, project: Project) -> None:
    resolver = _Resolver(bundle, project)
    for document in bundle.documents:
        for link in document.outline.derive(relative_links):
            if not _FORGE_PAGE.match(link.path) and (resolved := resolver.resolve(link)):
                bundle.file_links.append(resolved)


class _Resolver:
    def __init__(self, bundle: Bundle, project: Project) -> None:
        self._bundle = bundle
        self._project = project

    def resolve(self, link: RelativeLink) -> FileLink | None:
        project, written = self._project, _LINE_SUFFIX.sub("", link.path).replace("\\", "/")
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
        if is_web_address(written):
            return FileLink(link.span, target, link.fragment, False, absence=Absence.NO_SCHEME, gap=target)
        if is_stand_in(written) or project.is_ignored(target) or project.exists(target + ".md"):
            return None
        return self._missing(FileLink(link.span, target, link.fragment, False), written)

    def _missing(self, link: FileLink, written: str) -> FileLink | None:
        project, name, folder = self._project, paths.name(link.path), paths.parent(link.path)
        if other_case := [
            paths.join(folder, each) for each in project.children(folder) if each.lower() == name.lower()
        ]:
            return link._replace(namesakes=tuple(other_case), gap=link.path)
        tail = _UPWARDS.sub("", written)
        rooted = [paths.join(top, tail) for top in (project.root, project.boundary)]
        found = next((each for each in rooted if each != link.span.path and project.exists(each)), None)
        if found and not written.startswith("../") and ("/" in tail or not is_common_name(name)):
            return link._replace(namesakes=(found,), absence=Absence.FROM_ROOT)
        if "/" in tail and not found and project.is_ignored(rooted[0]):
            return None
        gap = link.path
        while not project.exists(paths.parent(gap)) and project.contains(paths.parent(gap)):
            gap = paths.parent(gap)
        meant = (found,) if found and "/" in tail else self._meant(link)
        return link._replace(namesakes=meant, gap=gap, absence=self._absence(link.path, rooted[0], bool(meant)))

    def _meant(self, link: FileLink) -> tuple[str, ...]:
        """Files of that name, where there are few, or where the folder is the same too."""
        name, folder = paths.name(link.path), paths.parent(link.path)
        # A decision record keeps its number when its title changes.
        if (record := record_name(name)) and (same := records_in(folder, self._project).get(record.key)):
            return tuple(same)
        named = [each for each in ranked(link.path, self._project.files_named(name)) if each != link.span.path]
        if len(named) > _CANDIDATES or is_common_name(name):
            # An archive puts a date before a folder's name.
            tail = f"{paths.name(paths.parent(link.path))}/{name}"
            named = [each for each in named if each.endswith(tail) or paths.is_within(each, self._bundle.path)]
        best = [each for each in named if shared_tail(each, link.path) == shared_tail(named[0], link.path)]
        return tuple(best) if len(best) <= _CANDIDATES else ()

    def _absence(self, target: str, rooted: str, is_elsewhere: bool) -> Absence:
        bundle = self._bundle
        name = paths.name(target)
        planned = {each for line in self._open_task_lines if name in line for each in _files_written(line)}
        if any(f"{target}/".endswith(f"/{each}/") for each in planned):
            return Absence.PLANNED
        if any(paths.is_within(paths.join(bundle.root, each), target) for each in planned):
            return Absence.PLANNED
        if paths.parent(target) == bundle.path:
            role = _NEXT_DOCUMENTS.get(name)
            is_next = role in bundle.expected and role and not bundle.document(role) and not is_elsewhere
            return Absence.NEXT_DOCUMENT if is_next and bundle.stage is Stage.DRAFTING else Absence.UNEXPLAINED
        if self._past.held(target) or self._past.held(rooted):
            return Absence.REMOVED
        return Absence.UNKNOWN if self._past.gap else Absence.UNEXPLAINED

    @cached_property
    def _past(self) -> PastFiles:
        return past_files(self._project, self._bundle.path)

    @cached_property
    def _open_task_lines(self) -> list[str]:
        tasks = [each for each in self._bundle.of_kind(Kind.TASK) if each.state not in (State.DONE, State.SKIPPED)]
        outlines = ((task, self._bundle.outline(task.span.path)) for task in tasks)
        lines = (each.lines[task.extent.line : task.extent.end_line + 1] for task, each in outlines if each)
        return list(chain.from_iterable(lines))


@lru_cache(maxsize=4096)
def _files_written(line: str) -> list[str]:
    found = islice(_FILE_NAME.finditer(line), _FILES_ON_A_LINE)
    return [_UPWARDS.sub("", each[0]) for each in found if writes(line, *each.span())]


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
