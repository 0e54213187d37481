"""Where BMAD keeps its files, and which of them are stories."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from specloom.model import Project
from specloom.text import Source, paths, regex

PLANNING, IMPLEMENTATION = "planning-artifacts", "implementation-artifacts"
_STORY_FOLDERS = (IMPLEMENTATION, "stories", "sprint-artifacts")
_IN_VERSION_6 = regex(rf"(.*)/(?:{PLANNING}|{IMPLEMENTATION})/")
_IN_VERSION_4 = regex(
    r"(.*?)/(?:(?:prd|epics|architecture)\.md|sprint-status\.ya?ml|(?:prd|epics|sprint-artifacts|stories(?:/[^/]+)?)/[^/]+)$",
    re.IGNORECASE,
)
_INSTALLED = (".bmad-core", ".bmad", "_bmad", "bmad")
_ITS_OWN_FILES = regex(r"/(?:commands|prompts|skills|[._]bmad|\.?bmad-core|bmm|web-bundles|expansion-packs|archived?)/")
STORY_NAME = regex(
    r"(?:story[-_]?)?(?P<epic>[a-z]{0,4}\d{1,3})[-._](?P<story>\d{1,3}(?:[a-z]|\.\d+)?)(?:[-._]|$)", re.I
)
_STORY_TITLE = regex(
    r"^# \W*(?:User )?Story(?: [\w.-]+)? ?(?::|[—–-] )(?!.*(?:Report|Summary|Checklist|Review)$)", re.MULTILINE
)
_STORY_PARTS = regex(r"^#+ \W*(?:Tasks\b|Dev Notes|Dev Agent Record)", re.MULTILINE)
_TRACKER = regex(r"sprint-status.*\.ya?ml")
_STORIES = regex(r"^#+ \W*Story \d+\.\d", re.MULTILINE)


class Layout(NamedTuple):
    """The folder that holds all of BMAD's output."""

    top: str
    planning: str

    def trackers(self, project: Project) -> list[str]:
        folders = [*(f"{self.top}/{name}" for name in _STORY_FOLDERS), self.top]
        return [f"{each}/{name}" for each in folders for name in project.children(each) if _TRACKER.fullmatch(name)]

    def stories(self, project: Project) -> Iterator[str]:
        """The files that may be stories."""
        for folder in (f"{self.top}/{name}" for name in _STORY_FOLDERS):
            for path in (f"{folder}/{name}" for name in project.children(folder)):
                inner = [f"{path}/{name}" for name in project.children(path)] if project.is_dir(path) else [path]
                yield from (each for each in inner if each.endswith(".md"))


def layout_of(path: str, project: Project) -> Layout | None:
    if found := _IN_VERSION_6.match(path):
        return Layout(found[1], f"{found[1]}/{PLANNING}")
    if not (found := _IN_VERSION_4.match(path)) or _ITS_OWN_FILES.search(f"{found[1]}/", len(project.root)):
        return None
    return Layout(found[1], found[1]) if _is_version_4(found[1], project) else None


def locate(path: str, project: Project) -> str | None:
    if not (layout := layout_of(path, project)):
        return None
    if is_story(path, project):
        return path
    from specloom.formats.bmad.products import product_of

    # Reports and briefs are claimed too, or `prd-validation-report.md` would be taken for a PRD.
    return product.path if (product := product_of(path, layout, project)) else None


def is_story(path: str, project: Project) -> bool:
    is_placed = any(
        paths.name(each) in _STORY_FOLDERS for each in (paths.parent(path), paths.parent(paths.parent(path)))
    )
    if not is_placed or not path.endswith(".md"):
        return False
    by_text = project.derived(path, _is_a_story)
    return bool(STORY_NAME.match(paths.name(path))) if by_text is None else by_text  # Or it would go unreported.


def _is_a_story(source: Source) -> bool:
    """Notes on a story stand beside it, under its number: "Story 1.2 validation"."""
    name = paths.name(source.path)
    has_title, has_parts = (bool(each.search(source.text)) for each in (_STORY_TITLE, _STORY_PARTS))
    return name.endswith(".story.md") or has_title + has_parts + bool(STORY_NAME.match(name)) > 1


def _is_version_4(folder: str, project: Project) -> bool:
    """`docs/` is anyone's, and so is a PRD with epics. It takes BMAD's stories or tracker, or its installation too."""
    names = {name.lower(): name for name in project.children(folder)}
    if "tasks.md" in names or names.keys().isdisjoint(["prd.md", "prd", "epics.md", "epics", *_STORY_FOLDERS]):
        return False
    layout = Layout(folder, folder)
    if any(name.endswith(".story.md") for name in project.children(f"{folder}/stories")) or layout.trackers(project):
        return True
    is_installed = any(project.is_dir(f"{project.root}/{name}") for name in _INSTALLED)
    planned = (f"{folder}/{names[name]}" for name in ("prd.md", "epics.md") if name in names)
    has_plan = any(project.derived(each, _has_stories) for each in planned) or any(
        name.startswith("epic-") for name in project.children(f"{folder}/prd")
    )
    has_stories = any(STORY_NAME.match(name) for name in project.children(f"{folder}/stories"))
    return is_installed + has_plan + has_stories > 1


def _has_stories(source: Source) -> bool:
    return bool(_STORIES.search(source.text))
