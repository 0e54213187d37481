"""What the Review rules share."""

from collections.abc import Iterator, Sequence

from specloom.formats.openspec.review.facts import PlannedTask, PlanReview
from specloom.model import Item, Related, State
from specloom.text import listing

_NAMED_AT_MOST = 3


def remaining(review: PlanReview) -> list[PlannedTask]:
    return [task for task in review.tasks if task.is_remaining]


def unskipped(review: PlanReview) -> list[PlannedTask]:
    return [task for task in review.tasks if task.item.state is not State.SKIPPED]


def families(review: PlanReview) -> Iterator[list[PlannedTask]]:
    """Each outermost task, followed by those nested in it."""
    by_top: dict[Item, list[PlannedTask]] = {}
    for task in review.tasks:
        top = task.item
        while top.parent:
            top = top.parent
        by_top.setdefault(top, []).append(task)
    yield from by_top.values()


def name_some(names: Sequence[str]) -> str:
    more = [f"{len(names) - _NAMED_AT_MOST} more"] if len(names) > _NAMED_AT_MOST else []
    return listing([*names[:_NAMED_AT_MOST], *more])


def also(items: Sequence[Item]) -> list[Related]:
    """The other places of a fault that is reported once."""
    return [Related(item.span, f"Also {item.label}") for item in items[1:]]
