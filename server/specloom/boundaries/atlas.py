"""All that takes a pass over a project's listing. It lasts until a file comes or goes, or a manifest changes."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeVar, cast

from specloom.boundaries.name_index import NameIndex
from specloom.code.classify import Role
from specloom.code.dependencies import Resolvers
from specloom.code.manifests import is_manifest, read_manifest
from specloom.code.own_packages import OwnPackages
from specloom.code.resolvers.layout import Declared, Layout
from specloom.text import regex

T = TypeVar("T")
# The files that a family's resolver parses, all at once, for what they declare.
_DECLARING = {"java": (".java",), "csharp": (".cs",), "javascript": (".d.ts", ".d.mts", ".d.cts")}
_KEPT_ANSWERS = 256
_TEST_SUPPORT = regex(r"fixture|mock|fake|stub|cassette|pact|contract|compose[.-]test|test[.-]compose", re.IGNORECASE)


class Atlas:
    def __init__(
        self,
        root: str,
        listing: Sequence[str],
        text: Callable[[str], str | None],
        declared: Callable[[str], Declared],
        revision: int,
    ) -> None:
        self.listing = listing
        self.layout = layout = Layout(root, listing, text, declared)
        self.revision = revision
        self.resolvers = Resolvers(layout)
        self.names = NameIndex(layout)
        self.own_packages = OwnPackages(layout)
        manifests = filter(is_manifest, layout.by_role[Role.PRODUCT])
        self.manifests = {path: read_manifest(path, layout.text(path) or "") for path in manifests}
        required = [entry for entries in self.manifests.values() for entry in entries]
        self.packages = frozenset(entry.name for entry in required)
        self.development = self.packages - {entry.name for entry in required if not entry.development}
        support = (path for path in layout.by_role[Role.PRODUCT] if _TEST_SUPPORT.search(path, len(root)))
        self.test_files = frozenset([*layout.by_role[Role.TEST], *support])
        self._answers: dict[Hashable, Any] = {}

    def make_resolvers(self, families: Collection[str]) -> None:
        """Ahead of their use, for a caller that can afford it now and not then."""
        for path in declaring(families, self.layout.sources):
            self.layout.declares(path)
        for family in families:
            self.resolvers.of(family)

    def remembered(self, key: Hashable, compute: Callable[[], T]) -> T:
        """`compute()`, for what depends on nothing but the atlas and the key."""
        self._answers[key] = answer = self._answers.pop(key) if key in self._answers else compute()
        if len(self._answers) > _KEPT_ANSWERS:
            del self._answers[next(iter(self._answers))]
        return cast(T, answer)


def declaring(families: Collection[str], files: Iterable[str]) -> Iterator[str]:
    endings = tuple(ending for family in families for ending in _DECLARING.get(family, ()))
    return (path for path in files if path.endswith(endings))


def lying_in(places: Collection[str], files: Sequence[str]) -> list[str]:
    """Those of some sorted paths that are one of the places, or are below one. They stay sorted."""
    spans = {(place, place + "\0") for place in places} | {(place + "/", place + "0") for place in places}
    found: list[str] = []
    done = 0
    for first, after in sorted(spans):
        start, end = bisect_left(files, first, done), bisect_left(files, after, done)
        found += files[start:end]
        done = end
    return found


def is_in(places: Collection[str]) -> Callable[[str], bool]:
    prefixes = tuple(place.rstrip("/") + "/" for place in places)
    return lambda path: path.startswith(prefixes) or path in places
