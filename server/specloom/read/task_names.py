"""The many ways to name a task (`2`, `Task 3a`, `T7`, `T0a-parser`, its title), and those that it says it needs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Generic, TypeVar

from specloom.markdown import Outline
from specloom.model import Citation, Form, Kind, Naming, Task
from specloom.read import words
from specloom.read.ids import task_key
from specloom.text import Span, regex

T = TypeVar("T", bound=Task)
_NUMBER = r"\d{1,4}(?:\.\d{1,3}){0,3}[a-z]?"
PREFIXED_ID = rf"(?-i:T)(?:-?{_NUMBER}(?:-(?!T\d)[a-z]\w*)*+|(?:-[a-z]\w*)++)(?!\w|\.\d)"
TASK_ID = rf"(?:{PREFIXED_ID}|{_NUMBER}(?![^\W_]|_\w|\.\d))"
_LEADING = regex(rf"\W*+(?:(?:tasks?|step|t(?=[_\d]))[ _#-]*+)?({TASK_ID})(?![-–]T?\d|\.\.)", re.IGNORECASE)
_LISTED = regex(
    rf"(?:(?P<range> ?(?:[–-]|\.\.) ?| to | through )|(?:[ ,&+/‖∥|*`#:()]|\b(?:and|with|tasks?)\b)*+)(?P<id>{TASK_ID})",
    re.IGNORECASE,
)
# In a feature's documents, `mentions` reads the same words before an ID of any kind.
_CUE = regex(
    rf"(?:(?P<verb>{words.DEPENDS_ON})|(?P<label>{words.DEPENDENCIES})|{words.AFTER})[^\w|.;]{{0,6}}(?P<noun>tasks?\b)?",
    re.IGNORECASE,
)
_OWN_VERB = regex(rf"[ *`]*{words.DEPENDS_ON}", re.IGNORECASE)
_ALREADY = regex(words.ALREADY, re.IGNORECASE)
_LAST_WORD = regex(r"(?<![\w.-])[\w.-]{1,40}(?=[ *`]+$)")
_CLAUSE_END = regex(words.CLAUSE_END)


def _title_key(title: str) -> str:
    return " ".join(re.findall(r"\w+", title.lower().replace("_", " ")))


class TaskNames(Generic[T]):
    def __init__(self, tasks: Sequence[T]) -> None:
        self.tasks = tasks
        self.positions = {task: position for position, task in enumerate(tasks)}
        self._by_key = {task_key(task.item.id): task for task in reversed(tasks) if task.item.naming is Naming.WRITTEN}
        self.shapes = {_shape(task.item.id) for task in self._by_key.values()}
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


def stated_needs(outline: Outline, task: Task, names: TaskNames[T], lines: Iterable[int]) -> Iterator[Citation]:
    """A need that is stated in passing, as by "after 2", is not firm. "After 1.5 seconds" states none."""
    for number in lines:
        line = outline.lines[number]
        for cue in _CUE.finditer(line):
            before = line[max(0, cue.start() - 60) : cue.start()]
            subject = _LAST_WORD.search(before) if cue["verb"] else None
            source = (subject and not subject[0].isdigit() and names.by_id(subject[0])) or task
            found = list(listed_needs(outline, source, names, number, cue.end()))
            if not found or (not cue["verb"] and _ALREADY.search(before)):
                continue
            ends_clause = bool(_CLAUSE_END.match(line, found[-1].span.end_column))
            for each in found:
                if _is_meant(each, cue, ends_clause=ends_clause) and (cue["verb"] or each.target is not source.item):
                    yield replace(each, firm=each.firm and bool(cue["verb"] or cue["label"] or not each.target))


def _is_meant(need: Citation, cue: re.Match[str], *, ends_clause: bool) -> bool:
    """One that dangles is a fault, so it must not be a count, a version or a task of another plan."""
    is_plain = bool(cue["verb"] or cue["noun"])
    if need.target:
        return is_plain or ends_clause or bool(cue["label"] and "." not in need.id)
    if need.id.isdigit():
        return bool(cue["noun"]) and ends_clause
    return is_plain or (ends_clause and not need.id[0].isdigit())


def listed_needs(outline: Outline, task: Task, names: TaskNames[T], line: int, start: int) -> Iterator[Citation]:
    """The list of tasks that starts at a column. One that does not exist counts if it is shaped like those that do."""
    members = list(takewhile(lambda each: not _is_aside(each[1]), names.written(cell_at(outline.lines[line], start))))
    if not (written := [match for _, match in members if match]):
        return
    whole = Span.on_line(outline.path, line, start + written[0].start("id"), start + written[-1].end())
    run = whole if any(match["range"] for match in written) else None
    for needed, match in members:
        span = Span.on_line(outline.path, line, start + match.start("id"), start + match.end()) if match else whole
        name = needed.item.id if needed else outline.lines[line][span.column : span.end_column]
        is_quantity = name[0].isdigit() and "." not in name and not name.isdigit()  # Such as `2h`.
        if needed or (
            _shape(name) in names.shapes and not is_quantity and outline.lines[line][span.end_column :][:1] != "%"
        ):
            manner = Form.FULL if match else Form.IMPLIED, run, task.item.naming is Naming.WRITTEN
            yield Citation(
                name, Kind.TASK, span, needed.item if needed else None, task.item, *manner, prerequisite=True
            )


def _is_aside(member: re.Match[str] | None) -> bool:
    """As the second number of "1.1 (2 days)" is, and that of "1.1, 1.3 depends on 1.2"."""
    if not member or not member.start():
        return False
    return bool(re.search(r"[():]|with", member[0]) or _OWN_VERB.match(member.string, member.end()))


def _shape(written: str) -> tuple[bool, bool]:
    return written[0].isdigit(), "." in written
