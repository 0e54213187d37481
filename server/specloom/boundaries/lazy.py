"""A sequence whose length and first members cost little, however long it is."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar, overload

T = TypeVar("T")


class Lazy(Sequence[T]):
    def __init__(self, members: Callable[[], Iterator[T]], length: Callable[[], int]) -> None:
        self._members, self._length = members, length

    def __iter__(self) -> Iterator[T]:
        return self._members()

    def __len__(self) -> int:
        return self._length()

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[T]: ...
    def __getitem__(self, index: int | slice) -> T | Sequence[T]:
        return self._first if index == 0 and self else self._all[index]

    @cached_property
    def _first(self) -> T:
        return next(iter(self))

    @cached_property
    def _all(self) -> list[T]:
        return list(self)
