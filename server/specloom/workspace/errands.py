"""Work that is too dear for a keystroke. A command does it at once, and a server puts it off."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from specloom.model import Project
from specloom.model.project import Work

Slot = tuple[str, str]  # A bundle's path, and a name for the work.


class Errand(NamedTuple):
    slot: Slot
    key: Hashable
    work: Work[Any]


def topic_of(slot: Slot) -> str:
    return f"errand {slot[1]} {slot[0]}"


class Errands:
    def __init__(self) -> None:
        self.are_put_off = False
        self.due: dict[Slot, Errand] = {}
        self.done: dict[Slot, tuple[Hashable, Any]] = {}

    def result(self, errand: Errand, project: Project) -> Any:
        if errand.slot in self.done and self.done[errand.slot][0] == errand.key:
            self.due.pop(errand.slot, None)
        elif self.are_put_off:
            self.due[errand.slot] = errand
        else:
            self.finish(errand, errand.work(project, self.last(errand), lambda: None))
        if isinstance(result := self.done.get(errand.slot, (None, None))[1], Exception):
            raise result
        return result

    def last(self, errand: Errand) -> Any:
        _, result = self.done.get(errand.slot, (None, None))
        return None if isinstance(result, Exception) else result

    def finish(self, errand: Errand, result: object) -> None:
        """An exception is raised to whoever asks next, so that it is reported as a failure of that check."""
        self.done[errand.slot] = errand.key, result
        if errand.slot in self.due and self.due[errand.slot].key == errand.key:
            del self.due[errand.slot]

    def drop(self, slot: Slot) -> None:
        self.due.pop(slot, None)
        self.done.pop(slot, None)

    def forget(self, bundle: str) -> None:
        for slot in [each for each in (*self.due, *self.done) if each[0] == bundle]:
            self.drop(slot)
