"""Which bundles use which followers, and which of them still wait for their code to be read."""

from collections.abc import Callable, Collection

from specloom.model import Location, Project
from specloom.model.project import News
from specloom.workspace.disk_state import DiskState
from specloom.workspace.errands import Slot


class Following:
    def __init__(self, disk: DiskState) -> None:
        self.unfinished: set[Location] = set()  # Their last check did not have all of the code.
        self._disk = disk
        self._slots: dict[Location, set[Slot]] = {}

    def record(self, location: Location, slots: set[Slot]) -> None:
        before = self._slots.pop(location, set())
        if slots:
            self._slots[location] = slots
        (self.unfinished.discard if self.are_current(slots) else self.unfinished.add)(location)
        for slot in before - slots:
            if not self._users([slot]):
                self._disk.store.followers.forget(slot)
                self._disk.store.errands.drop(slot)

    def are_current(self, slots: Collection[Slot]) -> bool:
        return all(map(self._disk.store.followers.is_current, slots))

    def tell(self, news: News, view: Callable[[str], Project]) -> list[Location]:
        """Returns the bundles that must be checked again."""
        return self._users(self._disk.store.followers.note(news, view))

    def readers(self, files: Collection[str]) -> list[Location]:
        return self._users(self._disk.store.followers.reading(files))

    def next_to_read(self) -> Location | None:
        """An unfinished bundle that waits for no errand."""
        has_steps, slots = self._disk.store.followers.has_steps, self._slots
        ready = (each for each in self.unfinished if any(map(has_steps, slots[each])) or self.are_current(slots[each]))
        return next(ready, None)

    def read_on(self, location: Location, project: Project) -> list[Location]:
        """Takes one step, and returns the bundles that must be checked again."""
        followers = self._disk.store.followers
        if not (slot := min(filter(followers.has_steps, self._slots[location]), default=None)):
            return [location]
        followers.step(slot, project)
        return [] if followers.has_steps(slot) else self._users([slot])

    def _users(self, slots: Collection[Slot]) -> list[Location]:
        return sorted(location for location, own in self._slots.items() if not own.isdisjoint(slots))
