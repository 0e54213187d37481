"""The many ways to name a task: `2`, `Task 3a`, `T7`, `T-fix`, `T0a-char-test-parser`, or its title."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar

from specloom.model.items import Naming
from specloom.model.tasks import Task
from specloom.read.ids import task_key

T = TypeVar("T", bound=Task)
_NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?"
PREFIXED_ID = rf"(?-i:T)(?:-?{_NUMBER}(?:-(?!T\d)[a-z]\w*)*+|(?:-[a-z]\w*)++)(?!\w)"
TASK_ID = rf"(?:{PREFIXED_ID}|{_NUMBER}(?!\w))"
_LEADING = re.compile(rf"\W*+(?:(?:tasks?|step|t(?=[_\d]))[ _#-]*+)?({TASK_ID})(?![-–]T?\d|\.\.)", re.IGNORECASE)
_LISTED = re.compile(
    rf"(?:(?P<range> ?(?:[–-]|\.\.) ?| to | through )|(?:[ ,&+/‖∥|*`#:()]|\b(?:and|with|tasks?)\b)*+)(?P<id>{TASK_ID})",
    re.IGNORECASE,
)


def _title_key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.lower().replace("_", " ")))


class TaskNames(Generic[T]):
    def __init__(self, tasks: Sequence[T]) -> None:
        self.tasks = tasks
        self.positions = {task: position for position, task in enumerate(tasks)}
        self._by_key = {task_key(task.item.id): task for task in reversed(tasks) if task.item.naming is Naming.WRITTEN}
        self._by_title = {_title_key(task.item.title): task for task in reversed(tasks) if task.item.title}
        self._by_number: dict[str, list[T]] = defaultdict(list)
        for key, task in self._by_key.items():
            self._by_number[key.partition("-")[0]].append(task)

    def by_id(self, written: str) -> T | None:
        """`T0a` and `T0a-char-test-parser` name each other."""
        key = task_key(written)
        alike = self._by_number.get(key.partition("-")[0], ()) if key[:1].isdigit() else ()
        return self._by_key.get(key) or (alike[0] if len(alike) == 1 else None)

    def by_title(self, title: str) -> T | None:
        return self._by_title.get(_title_key(title))

    def also_titled(self, title: str, task: T) -> None:
        if key := _title_key(title):
            self._by_title.setdefault(key, task)

    def leading(self, text: str) -> tuple[T, tuple[int, int]] | None:
        """The task whose ID opens a text, and the columns of the ID."""
        match = _LEADING.match(text)
        task = self.by_id(match[1]) if match else None
        return (task, match.span(1)) if task and match else None

    def written(self, text: str, start: int = 0) -> Iterator[tuple[T | None, re.Match[str] | None]]:
        """The members of a list such as "tasks 1, 3a and 4–6". A task inside a range has no match."""
        previous = None
        while match := _LISTED.match(text, start):
            task, start = self.by_id(match["id"]), match.end()
            if task and previous and match["range"]:
                yield from ((each, None) for each in self.tasks[self.positions[previous] + 1 : self.positions[task]])
            yield task, match
            previous = task

    def listed(self, text: str, start: int = 0) -> Iterator[tuple[T, tuple[int, int] | None]]:
        """Those members that exist, with their columns."""
        return ((task, match.span("id") if match else None) for task, match in self.written(text, start) if task)


def cell_at(line: str, start: int) -> str:
    """A line from a column to the end of its table cell, where a list ends too."""
    return re.split(r"(?<!\|)\|(?!\|)", line[start : start + 400], maxsplit=1)[0]
