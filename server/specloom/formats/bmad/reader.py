"""Puts a product's bundle together."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from specloom.formats.bmad.epics import EPIC, coverage_maps, read_epics, states_in
from specloom.formats.bmad.layout import IMPLEMENTATION, PLANNING, Layout, is_story, layout_of
from specloom.formats.bmad.products import Product, products_of
from specloom.formats.bmad.requirements import Inventory, inventory_of, read_prd
from specloom.formats.bmad.story import read_story
from specloom.formats.bmad.tracker import Tracker, commented_out, read_tracker
from specloom.matching.candidates import unplanned
from specloom.model import Bundle, Document, Fix, Item, Kind, Project, Related, Role, Stage, State, UnreadableFile
from specloom.model.progress import Progress, Unfinished
from specloom.model.tracing import LiteralTrace
from specloom.read.closed import ClosedResolver, Lender
from specloom.read.definitions import Index
from specloom.read.documents import add_document
from specloom.read.doubts import add_doubts
from specloom.read.drafts import Definition, Definitions
from specloom.read.foreign import excuse_foreign, excuse_removals
from specloom.read.ids import Id
from specloom.read.mentions import fenced_mentions
from specloom.read.scope import scope_entries
from specloom.read.style import RequirementStyle
from specloom.text import Edit, Source, UnreadableError

# An epic is too wide to be a stray, its criteria are full of sample numbers, and the map is held to the PRD as a whole.
_WAIVED = ("orphan-task", "beyond-scope", "conflicting-value", "incomplete-trace-table")
_OPEN = (State.PENDING, State.IN_PROGRESS)


@dataclass
class Sprint:
    """The fact of a product that has a tracker."""

    source: Source  # Empty if it cannot be read.
    tracker: Tracker
    commented_out: Tracker
    stories: Sequence[Definition]


class _Read(NamedTuple):
    document: Document
    inventory: Inventory
    epics: Definitions


def read(location: str, project: Project) -> Bundle:
    if is_story(location, project):
        return read_story(location, project)
    is_split = any(project.is_dir(f"{location}/{name}") for name in (PLANNING, IMPLEMENTATION))
    layout = layout_of(location, project) or Layout(location, f"{location}/{PLANNING}" if is_split else location)
    products = products_of(layout, project)
    product = next((each for each in products if each.path == location), products[0])
    bundle = Bundle(location, "bmad", project.root, project.config, has_linkage=True, task_noun="epic")
    bundle.expected, bundle.waived = (Role.REQUIREMENTS, Role.TASKS), set(_WAIVED)
    tracker = _tracker(bundle, product, project)
    _fill(bundle, product, tracker, project)
    bundle.add_fact(Progress(unfinished=list(_unfinished(tracker))))
    has_untracked_stories = not tracker and any(is_story(each, project) for each in layout.stories(project))
    _judge(bundle, tracker, has_untracked_stories=has_untracked_stories)
    return bundle


def _tracker(bundle: Bundle, product: Product, project: Project) -> Tracker:
    if not product.tracker:
        return {}
    bundle.companions.append(product.tracker)
    try:
        project.source(product.tracker)
    except UnreadableError as error:
        bundle.unreadable.append(UnreadableFile.of(Role.SIDE, product.tracker, error))
    return project.derived(product.tracker, read_tracker) or {}


def _fill(bundle: Bundle, product: Product, tracker: Tracker, project: Project) -> None:
    roles = dict.fromkeys(product.requirements, Role.REQUIREMENTS) | dict.fromkeys(product.epics, Role.TASKS)
    for path, role in (roles | ({product.design: Role.DESIGN} if product.design else {})).items():
        add_document(bundle, project, path, role)
    files = list(_definitions(bundle, tracker))
    planned = [each for file in files for each in file.epics.found]
    bundle.add_fact(index := Index([*(each for file in files for each in file.inventory.own), *planned]))
    bundle.items = list(index.definitions)
    for document, inventory, epics in files:
        # A file means its own IDs before the PRD's.
        nearest = Index([*inventory.own, *planned]) if inventory.own else index
        resolver = ClosedResolver(bundle, nearest, project, lambda: [Lender(index, None)])
        _cite(document, inventory, resolver, epics.owners | inventory.owners)
    excuse_foreign(bundle, index)
    excuse_removals(bundle)
    if prd := bundle.document(Role.REQUIREMENTS):
        bundle.scope_in, bundle.scope_out = map(list, prd.outline.derive(scope_entries))
    if prd and any(each.inventory.is_later_round for each in files):
        bundle.excused["uncovered-requirement"] = (
            "later epics have requirements of their own, and may restate the PRD's"
        )
    if product.tracker:
        stories = [each for each in planned if each.id and each.id.stem != EPIC.stem]
        cut = project.derived(product.tracker, commented_out) or {}
        bundle.add_fact(Sprint(Source(product.tracker, project.text(product.tracker) or ""), tracker, cut, stories))
    bundle.style = RequirementStyle(bundle, index)


def _definitions(bundle: Bundle, tracker: Tracker) -> Iterator[_Read]:
    """What each document is the first to define."""
    prefixes, states, planned = bundle.config.id_prefixes, states_in(tracker), set[Id]()
    first, main = bundle.document(Role.REQUIREMENTS), bundle.document(Role.TASKS)
    stated = first.outline.derive(read_prd, prefixes) if first else Definitions([], {})
    prd = Index(stated.found)
    for document in bundle.documents:
        if document.role is Role.DESIGN:
            yield _Read(document, Inventory((), frozenset(), {}), Definitions([], {}))
            continue
        epics = document.outline.derive(read_epics, states, frozenset(planned))
        planned.update(each.id for each in epics.found if each.id)
        if document is first:
            yield _Read(document, Inventory(stated.found, frozenset(), stated.owners), epics)
        else:
            yield _Read(document, inventory_of(document.outline, prefixes, prd, is_main=document is main), epics)


def _cite(document: Document, inventory: Inventory, resolver: ClosedResolver, owners: Mapping[int, Item]) -> None:
    mentions = [each._replace(prerequisite=False) for each in resolver.ids_in(document)]
    maps, prefixes = document.outline.derive(coverage_maps), resolver.prefixes
    fenced = document.outline.derive(fenced_mentions, prefixes, frozenset()) if maps else ()
    mentions += [each._replace(firm=True) for each in fenced if any(each.span.line in lines for lines in maps)]
    # A story that is named before it is planned is no fault.
    mentions = [each._replace(firm=False) if each.id.stem == "US" else each for each in mentions]
    found = resolver.cite(document, [*mentions, *EPIC.mentions(document.outline)], owners)
    named = {each.span.line: each.target for each in reversed(found) if each.kind is Kind.TASK and each.target}
    for each in found:
        each.restates = each.span.line in inventory.copies
        if each.kind is not Kind.TASK and not each.source and document.role is Role.TASKS and not each.restates:
            each.source = named.get(each.span.line) or _listed_epic(document, each.span.line, named)


def _listed_epic(document: Document, line: int, named: Mapping[int, Item]) -> Item | None:
    """The one whose entry in the list of epics holds a line."""
    block = document.outline.block_at(line)
    return named.get(block.heading.line) if block and block.heading else None


def _unfinished(tracker: Tracker) -> Iterator[Unfinished]:
    open_in: dict[str | None, list[Related]] = defaultdict(list)
    for each in tracker.values():
        if each.story and each.state in _OPEN:
            open_in[each.story[0]].append(Related(each.key.span, ".".join(each.story)))
    for epic in (each for each in tracker.values() if each.epic and each.state is State.DONE):
        if left := open_in[epic.epic]:
            fix = Fix.of(f"Change Epic {epic.epic} to in-progress", Edit(epic.status.span, "in-progress"))
            yield Unfinished(f"Epic {epic.epic}", epic.status.span, "story", left, fixes=[fix])


def _judge(bundle: Bundle, tracker: Tracker, *, has_untracked_stories: bool) -> None:
    """Sets what the shared rules go by: the stage, and whether the epics trace the requirements."""
    epics, is_planned = [each for each in bundle.documents if each.role is Role.TASKS], bool(bundle.of_kind(Kind.TASK))
    traces = any(each.outline.derive(coverage_maps) for each in epics)
    traces = bundle.conventions.tasks_cite_requirements = bundle.config.conventions.get(
        "tasks-cite-requirements", traces
    )
    if not epics and is_planned:  # Version 4 keeps its epics in the PRD.
        bundle.expected = (Role.REQUIREMENTS,)
    if not traces and is_planned:
        bundle.excused["uncovered-requirement"] = "the epics have no coverage map"
    states = [each.state for each in tracker.values() if each.story and each.state is not State.SKIPPED]
    is_all_planned = "uncovered-requirement" in bundle.excused or not unplanned(bundle)
    if states and all(each is State.DONE for each in states) and is_all_planned:
        bundle.stage = Stage.DONE
    else:
        is_begun = State.DONE in states or State.IN_PROGRESS in states or has_untracked_stories
        bundle.stage = Stage.BUILDING if is_begun else Stage.DRAFTING
    bundle.conventions.tasks_are_broad = True
    bundle.add_fact(LiteralTrace())
    add_doubts(bundle)
