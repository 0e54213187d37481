"""The passages that the rules on code make their questions from."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from specloom.judge.passages import Passage, Pool, document_pool, nearest, words_of
from specloom.judge.question import Brief, Question, questions
from specloom.matching.index import Index
from specloom.model import Bundle, Project, Role, Tag
from specloom.text import Span


class Shelf:
    _rule: tuple[str, Brief]

    def __init__(self, bundle: Bundle, project: Project) -> None:
        self.bundle = bundle
        self.project = project
        self.file_indexes: dict[tuple[str, ...], Index] = {}
        self._documents = [document for document in bundle.documents if not document.is_blank_template]
        self._pools: dict[str, Pool] = {}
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
        return [each.outline.derive(document_pool) for each in self._documents if not roles or each.role in roles]

    def pool(self, path: str) -> Pool | None:
        """Also of a file outside the bundle."""
        if path not in self._pools and (outline := self.bundle.outline(path) or self.project.outline(path)):
            self._pools[path] = outline.derive(document_pool)
        return self._pools.get(path)

    def within(self, *spans: Span) -> list[Passage]:
        return [passage for span in spans if (pool := self.pool(span.path)) for passage in pool.within(span)]

    def nearest(self, pools: Iterable[Pool], to: Sequence[Passage], limit: int, minimum: float = 0.0) -> list[Passage]:
        return nearest(pools, words_of(to), limit, minimum, self.retired.union(to))
