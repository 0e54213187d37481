"""Rules that no program can decide, and the shelf of passages that they make their questions from.

They report what `specloom judge` has cached, and send nothing themselves.
"""

import copy
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import NamedTuple, Self, cast

from specloom.judge.passages import Passage, Pool, batches, document_pool, nearest, words_of
from specloom.judge.question import Brief, Question, questions
from specloom.matching.index import Index
from specloom.model import (
    Basis,
    Bundle,
    Document,
    Item,
    Kind,
    LinkBasis,
    Pass,
    Project,
    Report,
    Role,
    Severity,
    Tag,
    Unchecked,
)
from specloom.model.judgement import NEEDS_JUDGE, Judgement
from specloom.rules.registry import Check, Condition, Rule, call_with_facts
from specloom.text import Span

_SECTION_SIZE = 1500  # Characters of text that belongs to no item, for one question.
_LINKED = 4
_SHORT_ITEM = 700  # Characters. It is shown whole.
Entries = Iterator[Question | Unchecked]


class Unit(NamedTuple):
    """An item, or a run of the text between items."""

    item: Item | None
    passages: Sequence[Passage]

    @property
    def id(self) -> str:
        return self.item.id if self.item else ""


def written(bundle: Bundle) -> list[Document]:
    return [document for document in bundle.documents if not document.is_blank_template]


class Shelf:
    _rule: tuple[str, Brief]

    def __init__(self, bundle: Bundle, project: Project) -> None:
        self.bundle = bundle
        self.project = project
        self.file_indexes: dict[tuple[str, ...], Index] = {}
        self._documents = written(bundle)
        self._pools = {each.path: each.outline.derive(document_pool) for each in self._documents}
        self.retired = frozenset(self.within(*(item.extent for item in bundle.items if Tag.RETIRED in item.tags)))

    def asking(self, rule: str, brief: Brief) -> Self:
        """The same shelf, whose questions are those of one rule."""
        shelf = copy.copy(self)
        shelf._rule = rule, brief
        return shelf

    def ask(
        self, subject: str, a: Iterable[Passage], b: Iterable[Passage], base: str, note: str = "", **details: str | int
    ) -> Iterator[Question]:
        return iter(questions(*self._rule, subject, tuple(a), tuple(b), base, note, tuple(details.items())))

    def pools(self, *roles: Role) -> list[Pool]:
        """Of all documents, if no role is given."""
        return [self._pools[each.path] for each in self._documents if not roles or each.role in roles]

    def pool(self, path: str) -> Pool | None:
        """Also of a file outside the bundle."""
        if path not in self._pools and (outline := self.project.outline(path)):
            self._pools[path] = outline.derive(document_pool)
        return self._pools.get(path)

    def within(self, *spans: Span) -> list[Passage]:
        return [passage for span in spans if (pool := self.pool(span.path)) for passage in pool.within(span)]

    def nearest(self, pools: Iterable[Pool], to: Sequence[Passage], limit: int, minimum: float = 0.0) -> list[Passage]:
        return nearest(pools, words_of(to), limit, minimum, self.retired.union(to))

    def linked(self, item: Item | None, *kinds: Kind) -> list[Passage]:
        """The items that the trace joins to this one; of a long one, the parts most like it."""
        if item is None:
            return []
        others = [link.target for link in self.bundle.links_from(item) if link.basis is LinkBasis.CITED]
        others += [link.source for link in self.bundle.links_to(item) if link.basis is LinkBasis.CITED]
        # An agent or an ADR in another file is linked only under some options, which must not change a question.
        own = [each for each in others if self.bundle.outline(each.span.path) and Tag.RETIRED not in each.tags]
        chosen = [each for each in dict.fromkeys(own) if not kinds or each.kind in kinds][:_LINKED]
        return [passage for other in chosen for passage in self._gist(other, item)]

    def _gist(self, item: Item, asking: Item) -> list[Passage]:
        passages, pool = self.within(item.extent), self.pool(item.span.path)
        if pool is None or len(passages) == 1 or sum(each.size for each in passages) <= _SHORT_ITEM:
            return passages
        return ([each for _, each in pool.ranked(asking.text) if each in passages] or passages)[:2]

    def units(self, pools: Iterable[Pool], *kinds: Kind) -> Iterator[Unit]:
        """All the text in force: each item of these kinds on its own, and the rest by section."""
        owners: dict[Passage, Item] = {}
        for item in sorted(self.bundle.of_kind(*kinds), key=lambda item: item.extent.start):
            owners |= dict.fromkeys(self.within(item.extent), item)
        for pool in pools:
            live = [passage for passage in pool.passages if passage not in self.retired]
            for _, run in groupby(live, key=lambda each: owners.get(each) or _section(each)):
                passages = list(run)
                if owner := owners.get(passages[0]):
                    yield Unit(owner, passages)
                else:
                    yield from (Unit(None, batch) for batch in batches(passages, _SECTION_SIZE))


def _section(passage: Passage) -> int:
    return max((piece.line for piece in passage.lead if piece.text.lstrip().startswith("#")), default=-1)


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelRule(Rule):
    """Its function yields questions, and takes the `Shelf` beside its facts."""

    brief: Brief

    @cached_property
    def needs(self) -> set[type]:
        return super().needs - {Shelf}

    def applies(self, bundle: Bundle) -> bool:
        return not bundle.is_auxiliary and super().applies(bundle)

    def is_due(self, bundle: Bundle) -> bool:
        return self.applies(bundle) and self.condition(bundle) is True

    def run(self, bundle: Bundle) -> Iterable[Report | Unchecked]:
        judgement = bundle.fact(Judgement)
        return judgement.results.get(self.name, ()) if judgement else [NEEDS_JUDGE]

    def questions(self, shelf: Shelf) -> list[Question | Unchecked]:
        assert self.check
        return list(
            call_with_facts(cast(Callable[..., Entries], self.check), shelf.bundle, shelf.asking(self.name, self.brief))
        )


def judged(
    name: str, pass_: Pass, severity: Severity, brief: Brief, *, when: Condition | None = None
) -> Callable[[Callable[..., Entries]], ModelRule]:
    """Makes a function that yields questions a rule. Its docstring is the rule's page in the manual."""
    return lambda ask: ModelRule(
        name, pass_, severity, inspect.cleandoc(ask.__doc__ or ""), cast(Check, ask), Basis.MODEL, when, brief=brief
    )


def agenda_of(bundle: Bundle, project: Project, rules: Mapping[str, Rule]) -> dict[str, list[Question | Unchecked]]:
    """By rule: its questions, and the reason for each that cannot be put."""
    shelf = Shelf(bundle, project)
    return {
        name: rule.questions(shelf)
        for name, rule in rules.items()
        if isinstance(rule, ModelRule) and rule.is_due(bundle)
    }
