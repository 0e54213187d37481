"""Keeps the followers, tells them of changes, and takes their steps."""

import logging
from collections.abc import Callable, Collection
from typing import cast

from specloom.model import Project
from specloom.model.project import F, Follower, News
from specloom.workspace.errands import Slot

_log = logging.getLogger(__name__)


class Followers:
    def __init__(self) -> None:
        self._kept: dict[Slot, Follower] = {}
        self._failed: dict[Slot, Exception] = {}  # Raised in each check, until a change gives cause to try again.

    def get(self, slot: Slot, make: Callable[[], F]) -> F:
        if slot in self._failed:
            raise self._failed[slot]
        if slot not in self._kept:
            self._kept[slot] = make()
        return cast(F, self._kept[slot])

    def forget(self, slot: Slot) -> None:
        self._kept.pop(slot, None)
        self._failed.pop(slot, None)

    def has_steps(self, slot: Slot) -> bool:
        return slot not in self._failed and self._kept[slot].has_steps

    def is_current(self, slot: Slot) -> bool:
        return slot in self._failed or self._kept[slot].is_current

    def reading(self, files: Collection[str]) -> set[Slot]:
        return {slot for slot, follower in self._kept.items() if any(map(follower.reads, files))}

    def step(self, slot: Slot, project: Project) -> None:
        try:
            self._kept[slot].step(project)
        except Exception as error:
            _log.exception("reading the code for %s failed", slot[0])
            self._failed[slot] = error

    def note(self, news: News, view: Callable[[str], Project]) -> set[Slot]:
        """The slots whose bundles must be checked again."""
        told, self._failed = set(self._failed), {}
        for slot, follower in self._kept.items():
            try:
                if follower.note(news, view(slot[0])):
                    told.add(slot)
            except Exception:  # The check meets the same fault, and reports it.
                told.add(slot)
        return told
