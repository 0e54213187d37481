"""A named thing, with all that hover, definition and references say of it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from specloom.model import Bundle, Item, Note
from specloom.text import Span


class Named(NamedTuple):
    span: Span  # Under the cursor.
    name: str
    noun: str
    summary: str
    definitions: Sequence[Span]
    mentions: Sequence[Span]
    tasks: Sequence[Item] = ()
    notes: Sequence[Note] = ()

    def references(self, *, with_definition: bool) -> list[Span]:
        others = {each for each in self.mentions if not any(map(each.overlaps, self.definitions))}
        return sorted(others.union(self.definitions if with_definition else ()))


def tasks_at(mentions: Iterable[Span], bundle: Bundle) -> list[Item]:
    lines = {each[:2] for each in mentions}
    return [each.item for each in bundle.tasks if any((each.item.span.path, line) in lines for line in each.lines)]
