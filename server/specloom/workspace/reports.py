"""Each bundle's last result, and the files that its findings lie in."""

from collections import defaultdict
from collections.abc import Mapping

from specloom.model import Finding, Location, Result


class Reports:
    def __init__(self) -> None:
        self.results: dict[Location, Result] = {}
        self._reporters: dict[str, set[Location]] = defaultdict(set)
        self._changed_paths: set[str] = set()
        self._problems: dict[str, Finding] = {}

    def on(self, path: str) -> set[Location]:
        """The bundles that have a finding in a file."""
        return self._reporters.get(path, set())

    def replace(self, location: Location, result: Result | None) -> None:
        before = self.results.pop(location, None)
        for path in {finding.span.path for finding in before.findings} if before else ():
            self._changed_paths.add(path)
            self._reporters[path].discard(location)
            if not self._reporters[path]:
                del self._reporters[path]
        if result:
            self.results[location] = result
            for finding in result.findings:
                self._changed_paths.add(finding.span.path)
                self._reporters[finding.span.path].add(location)

    def take_changed_paths(self, problems: Mapping[str, Finding]) -> set[str]:
        """`problems` are those of the configuration, by file."""
        changed = self._changed_paths | {path for path, _ in problems.items() ^ self._problems.items()}
        self._changed_paths, self._problems = set(), dict(problems)
        return changed
