"""How far a feature has come, which decides what is still worth saying about it."""

from collections.abc import Sequence
from enum import StrEnum

from specloom.model.items import Item, State, Tag

# Authors leave the last few boxes open for good, and more of them where those are only checks and polish.
_DONE_SHARE = 0.9
_DONE_BUT_FOR_CHORES = 0.7
NOT_OWED = frozenset({Tag.OPTIONAL, Tag.RETIRED, Tag.DEFERRED, Tag.STUB})


class Stage(StrEnum):
    DRAFTING = "drafting"
    BUILDING = "building"
    DONE = "done"


def stage_of(tasks: Sequence[Item]) -> Stage:
    # A checklist is often ticked when the list is written, or never.
    tasks = [task for task in tasks if Tag.CHECKLIST not in task.tags] or tasks
    if not any(task.state in (State.DONE, State.IN_PROGRESS) for task in tasks):
        return Stage.DRAFTING
    heads = {task.parent for task in tasks}
    leaves = [task for task in tasks if task not in heads and task.state is not State.SKIPPED]
    owed = [task for task in leaves if task.state is State.DONE or _is_owed(task)]
    left = [task for task in owed if task.state is not State.DONE]
    least = _DONE_BUT_FOR_CHORES if all(map(_is_chore, left)) else _DONE_SHARE
    return Stage.DONE if owed and len(owed) - len(left) >= least * len(owed) else Stage.BUILDING


def _is_chore(task: Item) -> bool:
    return Tag.CHORE in task.tags or bool(task.parent and _is_chore(task.parent))


def _is_owed(task: Item) -> bool:
    return task.tags.isdisjoint(NOT_OWED) and not (task.parent and not _is_owed(task.parent))
