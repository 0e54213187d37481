"""Which PRD, epics and tracker belong together. Most projects have one product."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from specloom.formats.bmad.layout import Layout
from specloom.formats.bmad.tracker import read_tracker, story_number
from specloom.model import Project
from specloom.text import Source, paths, regex

_PRD = regex(r"prd(?:[-_](?P<after>.+))?\.md|(?P<before>.+)[-_]prd\.md", re.IGNORECASE)
_ABOUT_ONE = regex(r"valid|report|review|readiness|check|retro|distillate|summary|context|old|backup|template", re.I)
_EPICS = regex(r"(?:.*[-_])?epics?(?:[-_.].*)?\.md", re.IGNORECASE)
_REQUIREMENTS_SHARD = regex(r".*requirements.*\.md", re.IGNORECASE)
_DEFINES = regex(r"^\W*(?:\d+\.\W+)?FR-?\d", re.MULTILINE)
_STORY_TITLES = regex(r"^#+ \W*Story (\w+[.-]\d+\w?)\W+(.*)", re.MULTILINE)


class Product(NamedTuple):
    path: str  # Of its bundle.
    requirements: Sequence[str]  # The first defines them. The others are parts or copies of it.
    design: str | None
    epics: Sequence[str]
    tracker: str | None = None


def products_of(layout: Layout, project: Project) -> list[Product]:
    """The main one first."""
    folder = layout.planning
    names = [
        name for name in project.children(folder) if not project.matches(project.config.exclude, f"{folder}/{name}")
    ]
    prds = _prds(folder, names, project)
    shards = [
        f"{folder}/{inner}/{name}"
        for inner in names
        if inner.lower() in ("prd", "epics")
        for name in sorted(project.children(f"{folder}/{inner}"), key=_numerically)
    ]
    loose = sorted(
        (f"{folder}/{name}" for name in names), key=lambda each: (not each.endswith("/epics.md"), _numerically(each))
    )
    epics = [
        each for each in (*loose, *shards) if _EPICS.fullmatch(name := paths.name(each)) and not _ABOUT_ONE.search(name)
    ]
    inventories = [each for each in shards if _REQUIREMENTS_SHARD.fullmatch(paths.name(each)) and each not in epics]
    main = next(iter(prds), "")
    owners = {each: _owner(each, prds, project) or main for each in epics}
    products = []
    for name in prds or [main]:
        own = [prds[name]] if name in prds else []
        designs = [f"architecture-{name}.md", *(["architecture.md"] if name == main else [])]
        design = next((f"{folder}/{each}" for each in names if each.lower() in designs), None)
        files = [each for each in epics if owners[each] == name]
        if name == main:
            own += [each for each in inventories if "/epics/" not in each[len(folder) :]]
            files += [each for each in inventories if each not in own]
        products.append(Product(layout.top if name == main else own[0], own, design, files))
    return _with_trackers(products, layout.trackers(project), project)


def product_of(path: str, layout: Layout, project: Project) -> Product | None:
    """That of a file that is no story. None where there is nothing to read."""
    products = products_of(layout, project)
    own = (each for each in products if path in (*each.requirements, each.design, *each.epics, each.tracker))
    main = products[0] if products[0].requirements or products[0].epics or products[0].tracker else None
    return next(own, main if path.endswith(".md") else None)


def _prds(folder: str, names: Sequence[str], project: Project) -> dict[str, str]:
    """By the name of the product. The one with none is the main one, or else the last that was written."""
    found = {}
    for name in sorted(names, key=len):
        if match := _PRD.fullmatch(name):
            own, path = (match["after"] or match["before"] or "").lower(), f"{folder}/{name}"
            if not own or (not _ABOUT_ONE.search(own) and project.derived(path, _defines_requirements)):
                found[own] = path
    dated = sorted(
        project.children(f"{folder}/prds"), key=lambda name: re.findall(r"\d{4}-\d\d-\d\d", name), reverse=True
    )
    return found | {name: path for name in dated if project.exists(path := f"{folder}/prds/{name}/prd.md")}


def _owner(epics: str, prds: dict[str, str], project: Project) -> str:
    """The product that its name has, or whose PRD it alone names as its input."""
    if len(prds) < 2:
        return ""
    by_name = (name for name in sorted(prds, key=len, reverse=True) if name and name in paths.name(epics).lower())
    head = project.derived(epics, _head) or ""
    named = [name for name, path in prds.items() if "/".join(path.split("/")[-2:]) in head]
    return next(by_name, named[0] if len(named) == 1 else "")


def _with_trackers(products: list[Product], trackers: Sequence[str], project: Project) -> list[Product]:
    """Two products both number their stories from 1.1, so the words of the keys tell whose a tracker is."""
    if len(products) == 1 or not trackers:
        return [each._replace(tracker=min(trackers, key=len, default=None)) for each in products]
    words = [{word for path in each.epics for word in project.derived(path, _story_words) or ()} for each in products]
    shared: dict[tuple[str, int], float] = {}
    for tracker in trackers:
        keys = project.derived(tracker, read_tracker) or {}
        own = {word for key in keys for word in key.split("-")}
        shared |= {(tracker, position): len(own & each) / len(own | each | {""}) for position, each in enumerate(words)}
    taken = set()
    for tracker, position in sorted(shared, key=lambda pair: -shared[pair]):
        if tracker not in taken and not products[position].tracker:
            products[position] = products[position]._replace(tracker=tracker)
            taken.add(tracker)
    return products


def _numerically(name: str) -> str:
    return re.sub(r"\d+", lambda number: number[0].zfill(6), name)


def _defines_requirements(source: Source) -> bool:
    return bool(_DEFINES.search(source.text))


def _head(source: Source) -> str:
    return source.text.partition("\n#")[0]


def stories_planned(source: Source) -> frozenset[tuple[str, str] | None]:
    return frozenset(story_number(number) for number, _ in _STORY_TITLES.findall(source.text))


def _story_words(source: Source) -> frozenset[str]:
    return frozenset(
        word for _, title in _STORY_TITLES.findall(source.text) for word in re.findall(r"\w+", title.lower())
    )
