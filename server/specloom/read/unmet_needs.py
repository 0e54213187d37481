"""The paths that tasks use, and that neither the project nor an earlier task provides."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Generic, NamedTuple, TypeVar

from specloom.model import Intent, PathMention, Task

T = TypeVar("T", bound=Task)


class Need(NamedTuple, Generic[T]):
    task: T
    path: PathMention
    maker: tuple[T, PathMention] | None  # The later task that creates it.


def unmet_needs(
    tasks: Sequence[T], makes: Callable[[PathMention], bool], is_due: Callable[[T], bool], *, loosely: bool = False
) -> Iterator[Need[T]]:
    """Every use of such a path by a task that is due, in order, and within a task the clearest first.

    `loosely`, a task may make a path under a shorter name, and a folder by making a file in it.
    """
    made = [(position, path) for position, task in enumerate(tasks) for path in filter(makes, task.paths)]
    makers = _Makers((index, path.path) for index, (_, path) in enumerate(made))
    creators = _Makers((index, path.path) for index, (_, path) in enumerate(made) if path.intent is Intent.CREATE)
    removed = set()
    for position, task in enumerate(tasks):
        for path in sorted(task.paths, key=lambda path: not path.is_clear):
            if path.intent is Intent.REMOVE and not is_due(task):
                removed.add(path.path)
            if path.exists or makes(path) or not is_due(task) or path.path in removed:
                continue
            first = makers.first(path.path, loosely=loosely)
            if first is None or made[first][0] > position:
                # A later task that only mentions the file is no reason to think that it is new.
                later = creators.first(path.path, loosely=loosely)
                yield Need(task, path, None if later is None else (tasks[made[later][0]], made[later][1]))


class _Makers:
    """Numbered paths, by their ends: once a path is given in full, people shorten it."""

    def __init__(self, made: Iterable[tuple[int, str]]) -> None:
        self._whole: dict[str, int] = {}
        self._tails: dict[str, int] = {}
        self._folders: dict[str, int] = {}
        for number, path in made:
            self._whole.setdefault(path, number)
            for tail in _tails(path):
                self._tails.setdefault(tail, number)
                self._folders.setdefault(path.removesuffix(tail), number)

    def first(self, needed: str, *, loosely: bool) -> int | None:
        found = [self._tails.get(needed)]
        if loosely:
            found += [*map(self._whole.get, _tails(needed)), self._folders.get(needed.rstrip("/") + "/")]
        return min((each for each in found if each is not None), default=None)


def _tails(path: str) -> list[str]:
    return [path, *(path[index + 1 :] for index, character in enumerate(path) if character == "/")]
