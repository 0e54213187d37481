"""A task, with what its lines say. A format that knows more of one adds that in a subclass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from specloom.markdown import Field
from specloom.markdown.labels import Labelled
from specloom.model.documents import PathMention
from specloom.model.items import Item, State


@dataclass(eq=False)
class Task:
    item: Item
    lines: Sequence[int]  # Its own, without those of the tasks nested in it.
    fields: Mapping[str, Field] = field(default_factory=dict)  # The first of each label.
    labelled: Sequence[Labelled] = ()  # Every field, as written.
    paths: Sequence[PathMention] = ()
    skip_reason: str = ""

    @property
    def is_remaining(self) -> bool:
        return self.item.state in (State.PENDING, State.IN_PROGRESS)

    @cached_property
    def labels(self) -> dict[int, str]:
        """The field that each line after the first is part of."""
        below = ((piece.span.line, name) for name, pieces in self.labelled for piece in pieces)
        return {line: name for line, name in below if line != self.item.span.line}
