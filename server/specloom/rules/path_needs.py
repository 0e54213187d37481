"""The paths that a task needs and that no earlier task makes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from specloom.model.documents import Intent, PathMention
from specloom.model.tasks import Task
from specloom.text import paths

T = TypeVar("T", bound=Task)


class Need(NamedTuple, Generic[T]):
    task: T
    path: PathMention
    maker: tuple[T, PathMention] | None  # The later task that creates it.


def unmet_needs(
    tasks: Sequence[T], makes: Callable[[PathMention], bool], is_due: Callable[[T], bool]
) -> Iterator[Need[T]]:
    """Every use of such a path by a task that is due, in order, and within a task the clearest first."""
    makers: dict[str, list[tuple[int, PathMention]]] = defaultdict(list)
    for position, task in enumerate(tasks):
        for path in filter(makes, task.paths):
            for name in path.path.strip("/").split("/"):
                makers[name].append((position, path))
    removed = set()
    for position, task in enumerate(tasks):
        for path in sorted(task.paths, key=lambda path: not path.is_clear):
            if path.intent is Intent.REMOVE and not is_due(task):
                removed.add(path.path)
            if path.exists or makes(path) or not is_due(task) or path.path in removed:
                continue
            found = [
                (n, made)
                for n, made in makers.get(paths.name(path.path.rstrip("/")), ())
                if _same(made.path, path.path)
            ]
            if not found or found[0][0] > position:
                # A later task that only mentions the file is no reason to think that it is new.
                yield Need(
                    task, path, next(((tasks[n], made) for n, made in found if made.intent is Intent.CREATE), None)
                )


def _same(made: str, needed: str) -> bool:
    return (
        f"/{made}".endswith(f"/{needed}")
        or f"/{needed}".endswith(f"/{made}")
        or made.startswith(needed.rstrip("/") + "/")
    )
