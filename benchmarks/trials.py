"""Checks edited texts in memory, cheaply enough to do so for tens of thousands of refactorings."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from specloom.ide.cursor import citing_bundles
from specloom.model import Analysis
from specloom.text import Source
from specloom.workspace.workspace import Workspace

LINE_END = re.compile(r"\r\n|\r|\n")


class Trials(Workspace):
    """Tries every edited text in one warm twin, where the product starts a cold copy for each."""

    def __init__(self, root: str) -> None:
        super().__init__([root])
        self._twin = Workspace([root])
        for each in (self, self._twin):
            each.discover()
            each.locations()
        self.settle()

    def snapshot(self, changed: Iterable[Source] = ()) -> Workspace:
        wanted, buffers = {each.path: each for each in changed}, self._twin.disk.store.buffers
        for path in [*buffers, *wanted]:
            source = wanted.get(path) or self.read(path)
            if source and (path not in buffers or buffers[path].text != source.text):
                self._twin.set_buffer(source)
        return self._twin

    def close_buffers(self) -> None:
        for path in list(self._twin.disk.store.buffers):
            self._twin.close_buffer(path)


def new_findings(workspace: Trials, home: Analysis, edited: dict[str, list[str]]) -> Iterator[tuple[str, str, int]]:
    twin = workspace.snapshot(_rejoined(workspace, path, lines) for path, lines in edited.items())
    readers = (each.location for each in citing_bundles(workspace, home))
    for location in {home.location, *readers, *filter(None, map(workspace.location_of, edited))}:
        yield from _findings(twin.analysis(location)) - _findings(workspace.analysis(location))


def _findings(analysis: Analysis) -> Counter[tuple[str, str, int]]:
    return Counter((one.rule, *one.span[:2]) for each in analysis.findings for one in each.unfolded())


def _rejoined(workspace: Workspace, path: str, lines: list[str]) -> Source:
    source = workspace.read(path)
    assert source
    ends = [*LINE_END.findall(source.text), ""]
    return Source(path, "".join(map(str.__add__, lines, ends)), source.encoding, source.bom)
