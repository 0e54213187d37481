"""Puts a story's bundle together."""

from collections.abc import Iterator
from contextlib import suppress

from specloom.formats.bmad.layout import layout_of
from specloom.formats.bmad.products import Product, products_of, stories_planned
from specloom.formats.bmad.requirements import inventory_of, read_prd
from specloom.formats.bmad.story_file import read_story_file
from specloom.formats.bmad.tracker import Tracked, read_tracker, story_number
from specloom.markdown import Field
from specloom.model import Bundle, Fix, Item, Kind, Project, Related, Role, Severity, Stage, State, Tag
from specloom.model.progress import Mismatch, Progress, Status, Unfinished
from specloom.model.stage import NOT_OWED
from specloom.read.closed import ClosedResolver, Lender
from specloom.read.definitions import Index
from specloom.read.documents import add_document
from specloom.read.statuses import state_of, stated_status
from specloom.read.style import RequirementStyle
from specloom.text import Edit, UnreadableError, paths, shorten

_STAGES = {State.DONE: Stage.DONE, State.SKIPPED: Stage.DONE, State.IN_PROGRESS: Stage.BUILDING}
# A story has no spec beside it for a task to stray from, and its notes name files as they were when it was built.
_WAIVED = ("orphan-task", "beyond-scope", "missing-path", "wrong-count", "similar-requirement", "scope-drift")
# Its tasks cite only the main criteria, which are reworded as it is built. Its notes quote other files' links.
_HINTS = ("uncovered-requirement", "stale-link", "conflicting-value", "duplicate-id", "broken-link")


def read_story(path: str, project: Project) -> Bundle:
    bundle = Bundle(path, "bmad", project.root, project.config, has_linkage=True, waived=set(_WAIVED))
    if not (document := add_document(bundle, project, path, Role.TASKS)):
        return bundle
    story, (product, tracked) = document.outline.derive(read_story_file), _tracked(path, project)
    bundle.add_fact(index := Index([*story.criteria.found, *story.work.found]))
    bundle.items, bundle.tasks = list(index.definitions), list(story.tasks)
    resolver = ClosedResolver(bundle, index, project, lambda: _lenders(path, product, project))
    # A story outlives changes to the PRD, so a requirement that is not there is no fault.
    borrowed = [each._replace(firm=False) for each in resolver.ids_in(document) if each.id.root in ("FR", "NFR")]
    resolver.cite(document, [*story.mentions, *borrowed], story.criteria.owners | story.work.owners)
    cites = any(each.source and each.source.kind is Kind.TASK and not each.elsewhere for each in bundle.citations)
    bundle.conventions.tasks_cite_requirements = cites
    if not cites:
        bundle.waived.add("uncovered-requirement")
    bundle.hints = set(_HINTS)
    status = document.outline.derive(stated_status)
    states = [state_of(status.value) if status else None, tracked.state if tracked else None]
    if stages := [_STAGES[each] for each in states if each in _STAGES]:
        bundle.stage = Stage.DONE if Stage.DONE in (*stages, bundle.stage) else stages[0]
    if bundle.stage is Stage.DONE:
        bundle.waived.add("broken-link")
    number = story_number(paths.name(path))
    name = f"Story {'.'.join(number)}" if number else "The story"
    progress = Progress(list(_mismatches(name, status, tracked)) if status and tracked else [])
    progress.unfinished += _unfinished(name, status, bundle) if status and states[0] is State.DONE else ()
    bundle.add_fact(progress)
    bundle.style = RequirementStyle(bundle, index)
    return bundle


def _tracked(path: str, project: Project) -> tuple[Product | None, Tracked | None]:
    """Its key is the name of its file. Where only one product numbers stories, the number will do."""
    layout, key = layout_of(path, project), paths.name(path).removesuffix(".md")
    products = products_of(layout, project) if layout else []
    trackers = [(each, each.tracker and project.derived(each.tracker, read_tracker)) for each in products]
    for product, tracker in trackers:
        if tracker and key in tracker:
            return product, tracker[key]
    if len(products) != 1:
        return None, None
    number, tracker = story_number(key), trackers[0][1] or {}
    alike = [each for each in tracker.values() if number and each.story == number]
    is_free = len(alike) == 1 and not project.exists(f"{paths.parent(path)}/{alike[0].key.value}.md")
    return products[0], alike[0] if is_free else None


def _lenders(story: str, product: Product | None, project: Project) -> Iterator[Lender]:
    """The epics that plan the story come first, as a later round of work may count its requirements afresh."""
    if not product:
        return
    prefixes, number = project.config.id_prefixes, story_number(paths.name(story))
    with suppress(UnreadableError):  # The product's own bundle says so.
        stated = project.outline(product.requirements[0]) if product.requirements else None
        prd = Index(stated.derive(read_prd, prefixes).found if stated else ())
        for path in product.epics:
            if number in (project.derived(path, stories_planned) or ()) and (epics := project.outline(path)):
                yield Lender(
                    Index(inventory_of(epics, prefixes, prd, is_main=path == product.epics[0]).own), product.path
                )
        yield Lender(prd, product.path)


def _mismatches(name: str, own: Field, tracked: Tracked) -> Iterator[Mismatch]:
    steps = _step(own.value), _step(tracked.status.value)
    if None not in steps and steps[0] != steps[1]:
        here, there = (Status(each.span, f'"{shorten(each.value, 30)}"') for each in (own, tracked.status))
        fixes = [Fix.of(f"Change the story to {tracked.status.value}", Edit(own.span, tracked.status.value))]
        if own.value.replace("-", "").isalpha():
            fixes.append(
                Fix.of(f"Change the tracker to {own.value.lower()}", Edit(tracked.status.span, own.value.lower()))
            )
        yield Mismatch(name, here, there, fixes)


def _step(status: str) -> tuple[State, bool] | None:
    """Review is a step of its own. Before work starts, the words differ from version to version."""
    state = state_of(status)
    return (state, state is State.IN_PROGRESS and "review" in status.lower()[:20]) if state else None


def _unfinished(name: str, status: Field, bundle: Bundle) -> Iterator[Unfinished]:
    if left := [each for each in bundle.of_kind(Kind.TASK) if _is_owed(each)]:
        parts = [Related(each.span, each.label) for each in left]
        yield Unfinished(name, status.span, "task", parts, Severity.LOW)


def _is_owed(task: Item) -> bool:
    is_follow_up = any("follow" in title.lower() or "review" in title.lower() for title in task.section[2:])
    return task.state is State.PENDING and task.tags.isdisjoint({*NOT_OWED, Tag.CHECKLIST}) and not is_follow_up
