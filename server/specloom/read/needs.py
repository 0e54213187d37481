"""The tasks that a task says it needs."""

import re
from collections.abc import Iterable, Iterator

from specloom.markdown.outline import Outline
from specloom.model.items import Citation, Form, Kind, Naming
from specloom.model.tasks import Task
from specloom.read import words
from specloom.read.task_names import T, TaskNames, cell_at
from specloom.text.span import Span

# In a feature's documents, `mentions` reads the same words before an ID of any kind.
_CUE = re.compile(rf"(?:(?P<plain>{words.DEPENDS})|{words.AFTER})\b[\s:*_]*(?P<noun>tasks?\b)?", re.IGNORECASE)
_CLAUSE_END = re.compile(words.CLAUSE_END)


def stated_needs(outline: Outline, task: Task, names: TaskNames[T], lines: Iterable[int]) -> Iterator[Citation]:
    """Only a firm one is a fault if it dangles: "requires 3.11" and "after 1.5 seconds" are about no task."""
    for number in lines:
        line = outline.lines[number]
        for cue in _CUE.finditer(line):
            found = list(
                listed_needs(
                    outline, task, names, number, cue.end(), is_plain=bool(cue["plain"]), has_noun=bool(cue["noun"])
                )
            )
            if found and (cue["plain"] or cue["noun"] or _CLAUSE_END.match(line, found[-1].span.end_column)):
                yield from (each for each in found if cue["plain"] or each.target is not task.item)


def listed_needs(
    outline: Outline,
    task: Task,
    names: TaskNames[T],
    line: int,
    start: int,
    *,
    is_plain: bool = True,
    has_noun: bool = False,
) -> Iterator[Citation]:
    """The list of tasks that starts at a column."""
    members = list(names.written(cell_at(outline.lines[line], start)))
    written = [match for _, match in members if match]
    if not written:
        return
    whole = Span.on_line(outline.path, line, start + written[0].start("id"), start + written[-1].end())
    run = whole if any(match["range"] for match in written) else None
    for needed, match in members:
        span = Span.on_line(outline.path, line, start + match.start("id"), start + match.end()) if match else whole
        name = needed.item.id if needed else match["id"] if match else ""
        if needed or ((is_plain or has_noun) and _could_be_a_task(name, names, has_noun=has_noun)):
            is_firm = (is_plain or not needed) and task.item.naming is Naming.WRITTEN
            manner = Form.FULL if match else Form.IMPLIED, run, is_firm
            yield Citation(
                name, Kind.TASK, span, needed.item if needed else None, task.item, *manner, prerequisite=True
            )


def _could_be_a_task(written: str, names: TaskNames[T], *, has_noun: bool) -> bool:
    """A whole number may count anything, or name a group of tasks such as 2.1 and 2.2."""
    if not written.isdigit():
        return True
    return has_noun and any(task.item.id.isdigit() for task in names.tasks)
