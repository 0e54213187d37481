"""The form of a change's task file."""

from collections.abc import Iterator

from specloom.formats.openspec.facts import ArchivedChange, Change
from specloom.model.bundle import Bundle
from specloom.model.findings import Family, Fix, Pass, Related, Report, Severity
from specloom.model.items import Item, Kind, State
from specloom.rules.registry import rule
from specloom.text import paths
from specloom.text.span import Edit, Span
from specloom.text.words import count


@rule("tasks-without-checkboxes", Pass.STRUCTURE, Severity.MEDIUM)
def tasks_without_checkboxes(change: Change) -> Iterator[Report]:
    """The task file has list items, but not one checkbox.

    ## Why it matters
    OpenSpec counts no task, so the change looks finished and archives without a warning.

    ## Fix
    Start each task with `- [ ]`.
    """
    if steps := change.plain_steps:
        outermost = min(step.column for step in steps)
        edits = [Edit(Span.point(step.path, *step.start), "[ ] ") for step in steps if step.column <= outermost + 1]
        message = f"{paths.name(steps[0].path)} has {count(len(steps), 'list item')} and no checkbox"
        yield Report(steps[0], message, "Start each task with - [ ]", [Fix.of("Add checkboxes", *edits)])


@rule("task-numbering", Pass.STRUCTURE, Severity.MEDIUM, family=Family.DEFINED_TWICE)
def task_numbering(change: Change) -> Iterator[Report]:
    """In numbered groups, a task's number repeats or does not start with its group's.

    ## Why it matters
    "Do task 2.3" no longer says which task is meant.

    ## Fix
    Give it the next free number in its group.
    """
    tasks = change.numbered_tasks
    numbers = [task.item.id.split(".") for task in tasks]
    seen: dict[str, Item] = {}
    offered: dict[str, int] = {}
    for item, group in tasks:
        first = seen.setdefault(item.id, item)
        if first is item and item.id.partition(".")[0].lstrip("0") == group.lstrip("0"):
            continue
        if group not in offered:
            offered[group] = max((int(n[1]) for n in numbers if n[0] == group and n[1].isdecimal()), default=0)
        offered[group] += 1
        fix = Fix.of(f"Change it to {group}.{offered[group]}", Edit(item.span, f"{group}.{offered[group]}"))
        if first is item:
            yield Report(item.span, f"Task {item.id} stands in group {group}", fix.title, [fix])
        else:
            yield Report(
                item.span, f"Two tasks are numbered {item.id}", fix.title, [fix], [Related(first.span, "The first")]
            )


@rule("unfinished-archive", Pass.STRUCTURE, Severity.HIGH, default=False, on_archives=True)
def unfinished_archive(_archived: ArchivedChange, bundle: Bundle) -> Iterator[Report]:
    """An archived change has tasks that are not ticked.

    ## Why it matters
    Its deltas are in the main specs, which may now promise what was never built.

    ## Fix
    Tick what was done, and carry the rest into a new change.
    """
    if left := [task for task in bundle.of_kind(Kind.TASK) if task.state is not State.DONE]:
        message = f"The archived change {bundle.name} has {count(len(left), 'unfinished task')}"
        related = [Related(task.span, f"{task.label} is unfinished") for task in left[1:]]
        yield Report(left[0].span, message, "Tick what was done, and carry the rest into a new change", related=related)
