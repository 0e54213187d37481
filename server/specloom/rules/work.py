"""The tasks that are still to be done, with their lines and files, for the rules on order."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Bundle, Item, PathMention, State, Tag, Task
from specloom.read.task_work import Name, is_test, made_name, used_names
from specloom.text import Edit, Span, regex

# With the emphasis around it, and with the space before it unless a tag follows at once.
_MARK = regex(r"(?: (?![*_`]*[\[(]P[\])][*_`]*\[))?(\*\*|[*_`]|)(?:\[P\]|\(P\))\1")


def is_open(task: Item) -> bool:
    return task.state not in (State.DONE, State.SKIPPED) and task.tags.isdisjoint((Tag.DEFERRED, Tag.RETIRED))


def unmark(task: Item, bundle: Bundle) -> Iterator[Edit]:
    outline = bundle.outline(task.span.path)
    line = outline.lines[task.span.line] if outline else ""
    if mark := _MARK.search(line):
        yield Edit(Span.on_line(task.span.path, task.span.line, *mark.span()), "")


class Work(NamedTuple):
    task: Task
    outline: Outline
    files: list[PathMention]

    @property
    def item(self) -> Item:
        return self.task.item

    @property
    def opening(self) -> tuple[str, int]:
        """Its first line, and the column at which its words start."""
        span = self.item.span
        return self.outline.lines[span.line], span.end_column if self.item.key else span.column

    @property
    def is_test(self) -> bool:
        return is_test(*self.opening)

    def makes(self) -> tuple[str, Span] | None:
        name = made_name(*self.opening)
        return name and (name.text, self._span(self.item.span.line, name))

    def uses(self) -> Iterator[tuple[str, Span]]:
        for number in self.task.lines:
            yield from ((name.text, self._span(number, name)) for name in used_names(self.outline.lines[number]))

    def _span(self, line: int, name: Name) -> Span:
        return Span.on_line(self.outline.path, line, name.column, name.column + len(name.text))


@dataclass(frozen=True)
class _AllWork:
    work: list[Work]


def work_of(bundle: Bundle) -> list[Work]:
    """Kept with the bundle, as several rules ask."""
    if not (known := bundle.fact(_AllWork)):
        bundle.add_fact(known := _AllWork(_work(bundle)))
    return known.work


def _work(bundle: Bundle) -> list[Work]:
    files = defaultdict(list)
    for each in bundle.path_mentions:
        files[each.item].append(each)
    outlines = {each.path: each.outline for each in bundle.documents}
    known = (each for each in bundle.tasks if each.item.span.path in outlines)
    return [Work(each, outlines[each.item.span.path], files[each.item]) for each in known]
