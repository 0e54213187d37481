"""Mentions of tasks, and the dependencies that they state."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from specloom.formats.loop.facts import Assignment, PlanTask
from specloom.formats.loop.tasks import DEPENDS
from specloom.markdown import Outline, Row
from specloom.model import Citation, Kind
from specloom.read.task_names import PREFIXED_ID, TaskNames, cell_at, listed_needs, stated_needs
from specloom.text import Span

_LIST_START = re.compile(rf"\b(?:tasks?(?=[ #])|(?={PREFIXED_ID})|(?=\d{{1,3}}(?-i:[a-z])\b))", re.IGNORECASE)
_IN_DRAWING = re.compile(rf"\b(?:tasks? ?(?=\d)|(?={PREFIXED_ID}))|\[(?=\d)", re.IGNORECASE)

_IN_NOTES = re.compile(r"\bafter\b", re.IGNORECASE)  # In a row of the agent table it is no passing remark.
_Listed = list[tuple[PlanTask, tuple[int, int] | None]]


class TaskMentions:
    def __init__(self, outline: Outline, names: TaskNames[PlanTask]) -> None:
        self.outline = outline
        self.names = names
        self.dependencies: list[tuple[PlanTask, PlanTask, bool]] = []  # A task, one that it needs, and how firmly.
        self.citations: dict[tuple[Span, str], Citation] = {}
        self._tasks = {task.item: task for task in names.tasks}
        self._owners = {line: task for task in names.tasks for line in task.lines}

    def read(self, rows: Mapping[Assignment, Row]) -> None:
        for assignment, row in rows.items():
            line = self.outline.lines[row.block.line]
            if task := assignment.task:
                self._owners[row.block.line] = task
                if (cell := row.cells.get("id")) and (found := self.names.leading(line[cell.span.column :])):
                    start, end = (cell.span.column + each for each in found[1])
                    self._cite(row.block.line, [(task, (start, end))] if found[0] is task else [])
                starts = [match.end() for match in _IN_NOTES.finditer(line)]
                starts += [row.cells["depends"].span.column] if "depends" in row.cells else []
                for start in starts:
                    needs = listed_needs(self.outline, task, self.names, row.block.line, start)
                    self._depend(each for each in needs if each.target not in (None, task.item))
                self._depend(stated_needs(self.outline, task, self.names, [row.block.line]))
        for task in self.names.tasks:
            self._depend(stated_needs(self.outline, task, self.names, task.lines))
            if cell := task.fields.get(DEPENDS):
                needs = listed_needs(self.outline, task, self.names, *cell.span.start)
                self._depend(replace(each, firm=False) if each.target else each for each in needs)
        for number, line in enumerate(self.outline.lines):
            for listed in self._lists(line):
                self._cite(number, listed)

    def read_drawings(self, drawings: Iterable[range]) -> None:
        for number in (line for lines in drawings for line in lines):
            line = self.outline.source.lines[number]
            for match in _IN_DRAWING.finditer(line):
                if found := self.names.leading(line[match.end() : match.end() + 100]):
                    self._cite(number, [(found[0], (match.end() + found[1][0], match.end() + found[1][1]))])

    def named_in(self, text: str) -> list[PlanTask]:
        lists = list(self._lists(text)) or [list(self.names.listed(text))]
        return [task for listed in lists for task, _ in listed]

    def last_list(self, text: str) -> list[PlanTask]:
        """The tasks of the last list in a text, which starts where "tasks" is last said after a comma."""
        text = re.split(r"(?i),(?= tasks )", text)[-1]
        return [task for listed in list(self._lists(text))[-1:] for task, _ in listed]

    def _lists(self, text: str) -> Iterator[_Listed]:
        done = 0
        for match in _LIST_START.finditer(text):
            if match.start() >= done and (listed := list(self.names.listed(cell_at(text, match.end())))):
                shifted = [(task, at and (at[0] + match.end(), at[1] + match.end())) for task, at in listed]
                done = max(at[1] for _, at in shifted if at)
                yield shifted

    def _depend(self, needs: Iterable[Citation]) -> None:
        for each in needs:
            self.citations.setdefault((each.span, each.id), each)
            if each.source and each.target and each.target is not each.source:
                is_firm = each.firm or not each.source.key
                self.dependencies.append((self._tasks[each.source], self._tasks[each.target], is_firm))

    def _cite(self, number: int, listed: _Listed) -> None:
        owner = self._owners.get(number)
        for task, columns in listed:
            span = Span.on_line(self.outline.path, number, *columns) if columns else task.item.span
            if span != task.item.span and (span, task.item.id) not in self.citations:
                source = owner.item if owner and owner is not task else None
                self.citations[span, task.item.id] = Citation(task.item.id, Kind.TASK, span, task.item, source)
