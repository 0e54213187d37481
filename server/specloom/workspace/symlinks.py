"""Where the symbolic links that were read lead, so that a change to a file reaches the links to it."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from specloom.text import paths


class Symlinks:
    def __init__(self) -> None:
        self.seen: set[str] = set()  # Each path that was a link when its folder was listed.
        self._targets: dict[str, str] = {}
        self._leading_to: dict[str, set[str]] = defaultdict(set)

    def target(self, path: str) -> str:
        """The path itself, if it is no link."""
        if path not in self.seen:
            return path
        if path not in self._targets:
            self._targets[path] = _target(path)
            self._leading_to[self._targets[path]].add(path)
        return self._targets[path]

    def leading_to(self, targets: Iterable[str]) -> set[str]:
        return {link for target in targets for link in self._leading_to.get(target, ())}

    def redirected(self, changed: Collection[str]) -> set[str]:
        """The links that lead elsewhere now. One may lead through another, so all are looked at."""
        if self.seen.isdisjoint(changed):
            return set()
        links = {link for link, target in self._targets.items() if _target(link) != target}
        for link in links:
            self._leading_to[self._targets.pop(link)].discard(link)
        return links


def _target(link: str) -> str:
    """Spelled as the link's own folders are, since a workspace may itself be opened through a link."""
    real = paths.real(link)
    for folder in paths.ancestors(link):
        if paths.is_within(real, top := paths.real(folder)):
            return paths.join(folder, paths.relative(real, top))
    return real
