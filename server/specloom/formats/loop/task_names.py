"""The many ways to name a task: `2`, `Task 3a`, `T7`, `T-fix`, `T0a-char-test-parser`, or its title."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from specloom.formats.loop.facts import Task

_NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?"
PREFIXED_ID = rf"(?-i:T)(?:-?{_NUMBER}(?:-(?!T\d)[a-z]\w*)*+|(?:-[a-z]\w*)++)(?!\w)"
TASK_ID = rf"(?:{PREFIXED_ID}|{_NUMBER}(?!\w))"
_LEADING = re.compile(rf"\W*+(?:(?:tasks?|step|t(?=[_\d]))[ _#-]*+)?({TASK_ID})(?![-–]T?\d|\.\.)", re.IGNORECASE)
_LISTED = re.compile(
    rf"(?:(?P<range> ?(?:[–-]|\.\.) ?| to | through )|(?:[ ,&+/‖∥|*`#:()]|\b(?:and|with|tasks?)\b)*+)(?P<id>{TASK_ID})",
    re.IGNORECASE,
)
_SIDE_BY_SIDE = re.compile(r"[‖∥,&|]| [+/] | and ")
_COUNT = re.compile(r" *\d+ +\w")  # In "2 Parse, 3 retries" only the first number is an ID.
_BRACKETED = re.compile(r"\[([^\[\]]*)\]")


def task_key(written: str) -> str:
    """Equal for `2`, `T2` and `T02`."""
    return re.sub(r"^(?:t-?)?0*(?=\d)", "", written.lower())


def _title_key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.lower().replace("_", " ")))


class TaskNames:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self.tasks = tasks
        self.positions = {task: position for position, task in enumerate(tasks)}
        self._by_key = {task.item.key.removeprefix("task:"): task for task in reversed(tasks) if task.item.key}
        self._by_title = {_title_key(task.item.title): task for task in reversed(tasks) if task.item.title}
        self._by_number: dict[str, list[Task]] = defaultdict(list)
        for key, task in self._by_key.items():
            self._by_number[key.partition("-")[0]].append(task)

    def by_id(self, written: str) -> Task | None:
        """`T0a` and `T0a-char-test-parser` name each other."""
        key = task_key(written)
        alike = self._by_number.get(key.partition("-")[0], ()) if key[:1].isdigit() else ()
        return self._by_key.get(key) or (alike[0] if len(alike) == 1 else None)

    def by_title(self, title: str) -> Task | None:
        return self._by_title.get(_title_key(title))

    def also_titled(self, title: str, task: Task) -> None:
        if key := _title_key(title):
            self._by_title.setdefault(key, task)

    def leading(self, text: str) -> tuple[Task, tuple[int, int]] | None:
        """The task whose ID opens a text, and the columns of the ID."""
        match = _LEADING.match(text)
        task = self.by_id(match[1]) if match else None
        return (task, match.span(1)) if task and match else None

    def listed(self, text: str, start: int = 0) -> Iterator[tuple[Task, tuple[int, int] | None]]:
        """The tasks of a list such as "tasks 1, 3a and 4–6". Those inside a range have no columns."""
        previous = None
        while match := _LISTED.match(text, start):
            task, start = self.by_id(match["id"]), match.end()
            if task and previous and match["range"]:
                yield from ((each, None) for each in self.tasks[self.positions[previous] + 1 : self.positions[task]])
            if task:
                yield task, match.span("id")
            previous = task

    def in_label(self, label: str) -> list[Task]:
        """The tasks that a node of a drawing stands for. Several run side by side."""
        parts = _BRACKETED.findall(label) or [label]
        return list(dict.fromkeys(task for part in parts for task in self._in_part(part)))

    def _in_part(self, part: str) -> list[Task]:
        if task := self.by_title(part):
            return [task]
        pieces = _SIDE_BY_SIDE.split(re.sub(r"(?i)^\W*(?:in )?parallel\b", "", part))
        found = [each for each in map(self.leading, pieces) if each]
        if not self.leading(pieces[0]):
            return []
        is_list = len(found) == len(pieces) and not any(map(_COUNT.match, pieces[1:]))
        return [task for task, _ in (found if is_list else found[:1])]
