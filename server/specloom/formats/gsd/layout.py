"""Which files make a milestone."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from specloom.model import Project
from specloom.read.ids import unpadded
from specloom.text import Source, paths, regex

PLANNING = ".planning"
_TOP = regex(r".*/\.planning(?:/workstreams/[^/]+)?(?=/)")
_CLOSED = regex(r"/milestones/(v[^/]+?)-(?:REQUIREMENTS\.md|ROADMAP\.md|phases/.*)")
# Notes are claimed too, or a `requirements.md` among them would be taken for a feature.
_OURS = regex(r"/(?:[^/]+|(?:phases|milestones|research|codebase|intel|quick|debug|todos|seeds|notes)/.*)")
_IN_A_PHASE = regex(r"/phases/([^/]+)/")
_FOLDER = regex(r"\d+(?:\.\d+)*")
_HEADING = regex(r"^#+ \W*Phase (\d+(?:\.\d+)*)", re.MULTILINE)
_FOLDED = regex(r"<details>.*?(?:</details>|\Z)", re.DOTALL)
_PLAN = regex(r"(?:.*-)?PLAN\.md")


class Milestone(NamedTuple):
    path: str  # Of its bundle.
    requirements: str
    roadmap: str
    phases: str  # The folder.
    is_closed: bool

    def plans(self, project: Project) -> Iterator[str]:
        top = top_of(self.path)
        every = milestones(top, project)
        left = (name for name in project.children(every[0].phases) if _owner(name, every, project) == self)
        folders = [f"{every[0].phases}/{name}" for name in left]
        folders += [f"{self.phases}/{name}" for name in project.children(self.phases)] if self.is_closed else []
        for folder in folders:
            found = (f"{folder}/{name}" for name in project.children(folder) if _PLAN.fullmatch(name))
            yield from (each for each in found if not project.matches(project.config.exclude, each))


def locate(path: str, project: Project) -> str | None:
    if PLANNING not in path or not (top := _TOP.match(path)) or not _OURS.fullmatch(path, top.end()):
        return None
    names = set(project.children(top[0]))
    if names.isdisjoint(["ROADMAP.md", "REQUIREMENTS.md"]) and not {"PROJECT.md", "STATE.md"} <= names:
        return None
    if phase := _IN_A_PHASE.match(path, top.end()):
        return _owner(phase[1], milestones(top[0], project), project).path
    closed = _CLOSED.fullmatch(path, top.end())
    return _closed(top[0], closed[1], project).path if closed else top[0]


def top_of(location: str) -> str:
    top = _TOP.match(location + "/")
    assert top
    return top[0]


def milestones(top: str, project: Project) -> list[Milestone]:
    """The open one, and then the closed ones from the last back."""
    inside = (_CLOSED.match(f"/milestones/{name}/") for name in project.children(f"{top}/milestones"))
    versions = sorted({each[1] for each in inside if each}, key=_order, reverse=True)
    live = Milestone(top, f"{top}/REQUIREMENTS.md", f"{top}/ROADMAP.md", f"{top}/phases", is_closed=False)
    return [live, *(_closed(top, version, project) for version in versions)]


def _owner(folder: str, every: Sequence[Milestone], project: Project) -> Milestone:
    """A closed milestone's phases often stay in `phases/`. A phase is of the last roadmap that has its details."""
    number = _FOLDER.match(folder)
    heading = (
        each for each in every if number and unpadded(number[0]) in (project.derived(each.roadmap, _headed) or ())
    )
    return next(heading, every[0])


def _headed(source: Source) -> frozenset[str]:
    is_archive = paths.name(source.path) != "ROADMAP.md"
    return frozenset(map(unpadded, _HEADING.findall(source.text if is_archive else _FOLDED.sub("", source.text))))


def _closed(top: str, version: str, project: Project) -> Milestone:
    parts = [paths.join(top, "milestones", f"{version}-{each}") for each in ("REQUIREMENTS.md", "ROADMAP.md", "phases")]
    return Milestone(next(filter(project.exists, parts), parts[0]), parts[0], parts[1], parts[2], is_closed=True)


def _order(version: str) -> tuple[list[int], str]:
    return [int(each) for each in re.findall(r"\d{1,9}", version)], version
