"""One feature's documents, and all that was read from them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Protocol, TypeVar

from specloom.markdown import Outline
from specloom.markdown.fields import Field
from specloom.model.config import Config
from specloom.model.coverage import StatedCoverage, Tally, Unit, tally, with_tasks
from specloom.model.documents import DEFINED_IN, Document, FileLink, PathMention, Role, UnreadableFile
from specloom.model.items import NOT_LIVE, Citation, Item, Kind, Link, LinkBasis, Note, Tag
from specloom.model.stage import Stage, stage_of
from specloom.model.tasks import Task
from specloom.text import Edit, paths

T = TypeVar("T")


class Style(Protocol):
    """Writes new text the way that the bundle's authors do. None means that there is no sensible place for it."""

    def cite(self, item: Item, targets: Sequence[Item]) -> Edit | None: ...

    def add(self, kind: Kind, serving: Item) -> Edit | None:
        """A stub of a task or a decision for an item."""

    def define(self, citation: Citation) -> Edit | None:
        """A definition of what a dangling citation names, with a placeholder for its text."""

    def free_id(self, like: Item) -> str:
        """The next unused text for an item's `span`."""


@dataclass
class Conventions:
    """What the bundle's authors evidently hold themselves to. A rule applies only where its convention is followed."""

    tasks_cite_requirements: bool = False
    tasks_cite_stories: bool = False
    design_cites_requirements: bool = False
    design_addresses_requirements: bool = False  # The design should speak of each requirement, by ID or in words.
    decisions_are_argued: bool = False
    stories_have_scenarios: bool = False
    requirements_are_measurable: bool = False
    tasks_are_ordered: bool = False
    tasks_are_broad: bool = False  # Phases or epics, each with the words of many requirements.
    tables_trace: bool = False  # A table among the requirements is the trace, and no passing remark.


@dataclass(eq=False)
class Bundle:
    path: str
    dialect: str
    root: str
    config: Config
    documents: list[Document] = field(default_factory=list)
    unreadable: list[UnreadableFile] = field(default_factory=list)
    expected: tuple[Role, ...] = ()  # The documents that a finished bundle has.
    companions: list[str] = field(default_factory=list)  # Other files, a change to which shows that work goes on.
    task_noun: str = "task"  # What the authors call the unit of work that cites requirements.
    items: list[Item] = field(default_factory=list)
    tasks: list[Task] = field(default_factory=list)
    borrowed: dict[Item, str] = field(default_factory=dict)  # Items of other bundles in use here, with their bundle.
    citations: list[Citation] = field(default_factory=list)
    # What the citations that a renumbering left behind were written for, or None where that is gone.
    meant: dict[Citation, Item | None] = field(default_factory=dict)
    scope_in: list[Field] = field(default_factory=list)
    scope_out: list[Field] = field(default_factory=list)
    path_mentions: list[PathMention] = field(default_factory=list)
    file_links: list[FileLink] = field(default_factory=list)
    notes: dict[Item, list[Note]] = field(default_factory=dict)
    conventions: Conventions = field(default_factory=Conventions)
    style: Style | None = None
    has_linkage: bool = False  # Whether its documents trace to each other by ID.
    is_auxiliary: bool = False  # Not a feature (a constitution, a configuration): listed only when it has findings.
    is_archived: bool = False  # Only rules that ask for archives run.
    is_relabelled: bool = False  # Only IDs differ from the commit, which does not take a feature up again.
    is_form_enforced: Callable[[], bool] = lambda: True  # False where the project only borrows a tool's layout.
    left_behind: str = ""  # Why its findings were quietened, if they were.
    waived: set[str] = field(default_factory=set)  # Shared rules whose job one of the format's own rules does.
    hints: set[str] = field(default_factory=set)  # Shared rules that are too unsure of this format to be above LOW.
    excused: dict[str, str] = field(default_factory=dict)  # Rules that the project opts out of, with the reason.
    links: list[Link] = field(default_factory=list, init=False)
    _facts: dict[type, Any] = field(default_factory=dict, init=False)
    _selected_from: list[Item] = field(default_factory=list, init=False)
    _selections: dict[tuple[tuple[Kind, ...], bool], list[Item]] = field(default_factory=dict, init=False)
    _outgoing: dict[Item, dict[Item, Link]] = field(default_factory=lambda: defaultdict(dict), init=False)
    _incoming: dict[Item, list[Link]] = field(default_factory=lambda: defaultdict(list), init=False)

    @property
    def name(self) -> str:
        return paths.name(self.path)

    @cached_property
    def stage(self) -> Stage:
        """From the ticks, unless the reader sets it."""
        return Stage.DONE if self.is_archived else stage_of(self.of_kind(Kind.TASK))

    def add_fact(self, fact: object) -> None:
        """Attaches what only some formats have, under its type."""
        self._facts[type(fact)] = fact

    def fact(self, kind: type[T]) -> T | None:
        found: T | None = self._facts.get(kind)
        return found

    def add_link(self, link: Link) -> None:
        """The first link between two items stands, so cited ones, which come first, win. A stub serves nothing."""
        source, target = link.source, link.target
        if source is not target and Tag.STUB not in source.tags and target not in (known := self._outgoing[source]):
            known[target] = link
            self._incoming[target].append(link)
            self.links.append(link)

    def remove_links(self, links: set[Link]) -> None:
        for link in links:
            del self._outgoing[link.source][link.target]
            self._incoming[link.target].remove(link)
        self.links = [each for each in self.links if each not in links] if links else self.links

    def links_from(self, item: Item) -> Sequence[Link]:
        return list(self._outgoing.get(item, {}).values())

    def links_to(self, item: Item) -> Sequence[Link]:
        return self._incoming.get(item, ())

    def of_kind(self, *kinds: Kind) -> list[Item]:
        return list(self._selected(kinds, is_live=False))

    def live(self, *kinds: Kind) -> list[Item]:
        """Items that are not retired, deferred, cross-cutting, a stub or the account of a defect."""
        return list(self._selected(kinds, is_live=True))

    def _selected(self, kinds: tuple[Kind, ...], *, is_live: bool) -> list[Item]:
        """Rules ask for the same few selections dozens of times."""
        if self._selected_from != self.items:
            self._selected_from, self._selections = list(self.items), {}
        if (found := self._selections.get((kinds, is_live))) is None:
            found = [item for item in self.items if item.kind in kinds]
            found = [item for item in found if item.tags.isdisjoint(NOT_LIVE)] if is_live else found
            self._selections[kinds, is_live] = found
        return found

    def document(self, role: Role) -> Document | None:
        """The first written document in a role."""
        return next((each for each in self.documents if each.role is role and each.is_written), None)

    def outline(self, path: str) -> Outline | None:
        return next((document.outline for document in self.documents if document.path == path), None)

    def wants(self, rule: str, *, by_default: bool = True) -> bool:
        """Whether the configuration has a rule on, and the format does not waive it."""
        return self.config.enabled.get(rule, by_default) and rule not in self.waived

    def stage_at(self, path: str) -> Stage:
        """A document may be finished while the bundle goes on."""
        return Stage.DONE if any(each.is_history and each.path == path for each in self.documents) else self.stage

    def why_missing(self, role: Role) -> str | None:
        """Why a rule cannot rely on the document in this role, or None if it can."""
        if broken := next((file for file in self.unreadable if file.role is role), None):
            return f"{paths.name(broken.path)} could not be read"
        if self.document(role):
            return None
        if blank := next((each for each in self.documents if each.role is role and each.is_blank_template), None):
            return f"{blank.name} is still a blank template"
        return f"the {role} document is not written yet"

    def why_undefined(self, kind: Kind) -> str | None:
        """Why items of this kind cannot be known, or None if they can."""
        return self.why_missing(DEFINED_IN[kind]) if DEFINED_IN.get(kind) in self.expected else None

    def cited_in(self, role: Role) -> set[Item]:
        """The items that documents in a role cite, but for stubs. A requirement counts with its parent or its part."""
        files = {document.path for document in self.documents if document.role is role}
        meant, stubs = self.meant, {each for each in self.of_kind(Kind.TASK, Kind.DECISION) if Tag.STUB in each.tags}
        own = (each for each in self.citations if (each.source or each).span.path in files)
        own = (each for each in own if each.source not in stubs and not each.restates)
        targets = (meant.get(each, each.target) for each in own)
        cited = {each for each in targets if each}
        wholes = {item.parent for item in cited if item.parent and item.parent.kind is Kind.REQUIREMENT}
        # One cause gives one finding: a second definition of a cited ID is a duplicate, not a gap.
        keys = {item.key for item in cited if item.key and item not in self.borrowed}
        cited |= {item for item in self.items if item.key in keys}
        return cited | wholes | {item for item in self.items if item.parent in cited and item.kind is Kind.REQUIREMENT}

    def has_task(self, item: Item, *, inferred: bool = True) -> bool:
        links = self.links_to(item)
        if not links and item.kind is Kind.STORY and item.key:  # Citations go to the first of two definitions.
            links = self.links_to(next((each for each in self.items if each.key == item.key), item))
        return any(link.source.kind is Kind.TASK and (inferred or link.basis is LinkBasis.CITED) for link in links)

    def tallies(self) -> tuple[Tally, ...]:
        """What has tasks. The first is what the tasks trace to, and there is none where they cite nothing."""
        if stated := self.fact(StatedCoverage):
            return () if stated.share is None else (Tally(stated.unit, stated.share),)
        requirements = [each for each in self.live(Kind.REQUIREMENT) if _has_live_parent(each)]
        stories = self.live(Kind.STORY) if self.conventions.tasks_cite_stories else []
        counted = [(Unit.STORIES, stories), (Unit.REQUIREMENTS, requirements)]
        if self.conventions.tasks_cite_requirements:
            counted.reverse()
        elif not stories:
            return ()
        served = with_tasks(self.items, self.links)
        return tuple(tally(unit, items, served) for unit, items in counted if items)


def _has_live_parent(item: Item) -> bool:
    return item.parent is None or item.parent.tags.isdisjoint(NOT_LIVE)
