"""A workspace that puts work off as a server does, but in one thread and only when told to."""

from specloom.model import Options
from specloom.workspace.errands import topic_of
from specloom.workspace.workspace import Workspace

LIMITS = [
    "code_files.LISTED_AT_ONCE",
    "code_files.PARSED_AT_ONCE",
    "tracking.GROUPED_AT_ONCE",
]


def treat_as_large(patch, at_once=2):
    for name in LIMITS:
        patch.setattr(f"specloom.boundaries.{name}", at_once)
    patch.setattr("specloom.boundaries.code_map.ASKED_AT_ONCE", 10 * at_once)


class Server(Workspace):
    def __init__(self, project):
        super().__init__([project.path(".")], Options())
        self._errands = self.disk.store.errands
        self._errands.are_put_off = True
        self._returning = []
        self.discover()

    def send_errands(self):
        """They see the files as they are now, and more may change before they return."""
        copy = self.snapshot()
        for errand in self._errands.due.values():
            self._returning.append((errand, errand.work(copy.view(errand.slot[0]), None, lambda: None)))

    def receive_errands(self):
        while self._returning:
            errand, result = self._returning.pop(0)
            self._errands.finish(errand, result)
            self.invalidate(topic_of(errand.slot))

    def chart(self):
        """Runs the errands for the listing and for the resolvers, and reads no more code than the checks between do."""
        for _ in range(2):
            self.settle()
            self.send_errands()
            self.receive_errands()
        return self

    def idle(self):
        self.receive_errands()
        self.settle()
        while self._errands.due:
            self.send_errands()
            self.receive_errands()
            self.settle()
        assert not self.unfinished
        return self
