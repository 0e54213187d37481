"""The `CodeMap`: what the code does, in the terms of the document that it is held to."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from specloom.boundaries.atlas import Atlas, is_in, lying_in
from specloom.boundaries.facts import Architecture, Topic
from specloom.boundaries.groups import Group
from specloom.boundaries.lazy import Lazy
from specloom.boundaries.module import Module
from specloom.boundaries.modules import Size
from specloom.boundaries.sieve import K, Sieve
from specloom.boundaries.tracking import Tracker
from specloom.boundaries.uses import Spot, Symbol, Use
from specloom.code.languages import Language
from specloom.code.resolvers.layout import starting_with
from specloom.model import Item, Unchecked
from specloom.model.project import STILL_READING
from specloom.text import Span

T = TypeVar("T", bound=Hashable)
NOT_YET = Unchecked(STILL_READING)
# How many groups a server's check puts questions to in all, where a file counts for several. The rest follow in steps.
ASKED_AT_ONCE, _FILE_COST = 10_000, 25
_LATEST = 4  # Whatever is left of that, so that what was just typed does not wait.


class CodeMap:
    """A view of the code as it is now, which is good until the next change.

    Going through `modules`, `placed` or `uses` costs as much as the project is large. A rule that runs on a keystroke
    puts a *question* instead: a key that holds all that its function depends on. The answers are kept under that key,
    so the function is called only for what has changed. They may be incomplete while a server is reading the code.
    """

    def __init__(self, root: str, home: str, tracker: Tracker) -> None:
        self.root = root
        self.home = home  # The part of the project that the document is about.
        self.on_request = False  # The user asked for a verdict, so nothing is held back.
        self._allowance = ASKED_AT_ONCE
        self._tracker, self._modules = tracker, tracker.modules
        plan = tracker.plan  # Not kept, or an outdated bundle that awaits collection would keep a whole atlas alive.
        # The folders and files that each name stands for; empty if none.
        self.places: Mapping[str, tuple[str, ...]] = plan.placement.places if plan else {}
        # Each folder or lone file that is in no document, with the part of it that this one should have had.
        self.undocumented: Mapping[str, str] = plan.undocumented if plan else {}
        self.packages = plan.atlas.packages if plan else frozenset()  # What the manifests require.
        self.development = plan.atlas.development if plan else frozenset()  # Those that only development needs.
        self.is_unlisted = False  # A server does not know the project's files yet.

    @property
    def atlas(self) -> Atlas | None:
        return self._tracker.plan.atlas if self._tracker.plan else None

    @property
    def is_whole(self) -> bool:
        return self._tracker.is_whole

    # Files

    @cached_property
    def modules(self) -> Sequence[Module]:
        return Lazy(lambda: self._at(self._modules.paths), lambda: len(self._modules.paths))

    @cached_property
    def placed(self) -> Sequence[Module]:
        """The modules that lie in something that the document names."""
        return self.lying_in(self.places_of(self.places))

    def within(self, name: str) -> Sequence[Module]:
        return self.lying_in(self.places.get(name, ()))

    def lying_in(self, places: Collection[str]) -> Sequence[Module]:
        return Lazy(lambda: self._at(lying_in(places, self._modules.paths)), lambda: self.size(places).files)

    def starting_with(self, prefix: str) -> Iterator[Module]:
        return self._at(starting_with(prefix, self._modules.paths))

    def places_of(self, names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted({place for name in names for place in self.places.get(name, ())}))

    def size(self, places: Collection[str], counts: Callable[[Spot], bool] | None = None) -> Size:
        """Of the modules in some places, or of those whose spot counts."""
        if not (counts and (plan := self._tracker.plan)):
            return self._modules.size(places, (), lambda _: True)
        return self._modules.size(places, plan.cuts, lambda place: counts(plan.placement.spot(place)))

    def languages_in(self, name: str) -> set[Language]:
        return {each for place in self.places.get(name, ()) for each in self._modules.languages_in(place)}

    @cached_property
    def with_gaps(self) -> list[Module]:
        """The modules of which some imports, or all, are unknown."""
        return self.modules_where("gaps", lambda module: module.has_gaps)

    def modules_where(
        self, question: Hashable, test: Callable[[Module], bool], places: tuple[str, ...] | None = None
    ) -> list[Module]:
        """Those that are known to pass a test, which must not depend on a spot."""
        return list(self._at(sorted(self._sift_modules(question, test, places).found)))

    def importers_where(
        self, question: Hashable, test: Callable[[Module], bool], places: tuple[str, ...]
    ) -> list[Module]:
        """The same, for a test that only a module which imports from the places, and lies outside them, can pass."""
        modules = self._modules
        if not self._tracker.is_grouped:
            return []
        sieve = modules.sieves.get(
            (question, places), lambda path: test(modules.by_path[path]), lambda: self._tracker.groups.importers(places)
        )
        return list(self._at(sorted(self._sifted(sieve, _FILE_COST).found)))

    def gathered(
        self, question: Hashable, find: Callable[[Module], Iterable[T]], places: tuple[str, ...] | None = None
    ) -> frozenset[T] | None:
        """All that a function finds in the modules, or None while that is not known. It must not depend on a spot."""
        sieve = self._sift_modules(question, lambda module: frozenset(find(module)), places)
        return sieve.union() if self.is_whole and not sieve.due else None

    def has_module(
        self, question: Hashable, test: Callable[[Module], bool], places: tuple[str, ...] | None = None
    ) -> bool | None:
        """None while that is not known."""
        sieve = self._sift_modules(question, test, places)
        return True if sieve.found else False if self.is_whole and not sieve.due else None

    def symbols_named(self, name: str, places: tuple[str, ...] | None = None) -> list[Symbol] | None:
        found = self.gathered(("definitions of", name), lambda module: module.named(name), places)
        return None if found is None else sorted(found, key=lambda symbol: symbol.span)

    def has_text(self, question: Hashable, files: frozenset[str], test: Callable[[str, str], bool]) -> bool | None:
        """Whether any of some files, which need not be modules, passes a test of its path and text."""
        tracker = self._tracker

        def ask(path: str) -> bool:
            return test(path, tracker.project.text(path) or "")

        sieve = self._sifted(tracker.texts.get((question, files), ask, lambda: files, files.__contains__), _FILE_COST)
        return True if sieve.found else None if sieve.due else False

    # Imports

    @cached_property
    def uses(self) -> list[Use]:
        return [use for module in self.modules for use in module.uses]

    @cached_property
    def edges(self) -> dict[tuple[str, str], Sequence[Use]]:
        """The actual dependencies between components. A component and one nested in it have none."""
        return self.uses_by("edges", edge_of)

    @cached_property
    def package_uses(self) -> list[Use]:
        """One import for each way in which a package is imported. They have no place and no source."""
        return list(self._tracker.groups.package_forms)

    def uses_by(self, question: Hashable, label: Callable[[Use], T | None]) -> dict[T, Sequence[Use]]:
        """The imports that a function gives a label to, by label.

        It is given one import for all that are alike, with no span, and with no words or path unless it is a package's.
        """

        def ask(group: Group) -> T | None:
            return group.sample and label(group.sample)

        sieve = self._sifted(self._tracker.groups.sieves.get(question, ask, lambda: self._tracker.groups), 1)
        found = sorted(sieve.by_answer.items(), key=lambda each: each[0])
        return {name: self._tracker.groups.uses(groups, self._modules.by_path) for name, groups in found}

    def uses_where(self, question: Hashable, test: Callable[[Use], bool]) -> Sequence[Use]:
        return self.uses_by(question, test).get(True, ())

    def _at(self, files: Iterable[str]) -> Iterator[Module]:
        return map(self._modules.by_path.__getitem__, files)

    def _sift_modules(
        self, question: Hashable, ask: Callable[[Module], Any], places: tuple[str, ...] | None
    ) -> Sieve[str]:
        modules, places = self._modules, (self.root,) if places is None else places
        sieve = modules.sieves.get(
            (question, places),
            lambda path: ask(modules.by_path[path]),
            lambda: lying_in(places, modules.paths),
            is_in(places),
        )
        return self._sifted(sieve, _FILE_COST)

    def _sifted(self, sieve: Sieve[K], cost: int) -> Sieve[K]:
        fits = not self._tracker.project.may_put_off or len(sieve.due) * cost <= self._allowance
        self._allowance -= len(sieve.due) * cost * fits
        sieve.sift(len(sieve.due) if fits else _LATEST)
        return sieve


def edge_of(use: Use) -> tuple[str, str] | None:
    source, target = use.source.component, use.target and use.target.component
    if source and target and use.target and source not in use.target.names and target not in use.source.names:
        return source, target
    return None


def is_declared(architecture: Architecture, use: Use) -> bool:
    """Whether an arrow allows an import. One between two components covers those nested in them."""
    names = use.target.names if use.target else frozenset()
    return any(not names.isdisjoint(architecture.allowed(source)) for source in use.source.names)


@dataclass(frozen=True)
class Implementation:
    """A design, and the code that is held to it."""

    architecture: Architecture | None  # None for a project that is not software.
    root: str
    files: Sequence[str]
    decisions: Mapping[Item, Sequence[str]]  # Those that the code should show by now, with any files traced to each.

    @property
    def sections(self) -> Mapping[Topic, Span]:
        return self.architecture.sections if self.architecture else {}
