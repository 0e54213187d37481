"""Follows the files of one project for all the documents that are held against it: their atlas, and their digests."""

import itertools
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from specloom.boundaries.atlas import Atlas, declaring
from specloom.boundaries.digest import OF_UNREADABLE, Digest, digest
from specloom.code.languages import language_of
from specloom.code.resolvers.layout import Declared
from specloom.model import Project
from specloom.model.project import News
from specloom.text import paths

# The most that a server's check does by itself.
LISTED_AT_ONCE = 1_000
PARSED_AT_ONCE = 20
_revisions = itertools.count()


class _Charted(NamedTuple):
    atlas: Atlas
    digests: dict[str, Digest]  # Those that were made on the way.


class CodeFiles:
    def __init__(self, root: str, project: Project) -> None:
        self.root = root
        self.atlas: Atlas | None = None  # The last that was made, which serves until the next is.
        self.project = project.aside()
        self._digests: dict[str, Digest] = {}
        self._listing: list[str] = []
        self._walk: Iterator[Sequence[str]] | None = None
        self._is_listed = False
        self._families: set[str] = set()  # The languages whose resolvers are needed.
        self._is_dear = False
        self._revision = self._oldest_of_use = next(_revisions)
        self._touched_at: dict[str, int] = {}  # Since an atlas was last known to be right, counted as revisions are.

    @staticmethod
    def slot(root: str) -> tuple[str, str]:
        return root, "atlas"

    @property
    def has_steps(self) -> bool:
        return not self._is_listed

    @property
    def is_current(self) -> bool:
        return self.atlas is not None and self.atlas.revision == self._revision

    @property
    def can_resolve(self) -> bool:
        """Without making a resolver that is too dear for a step."""
        return self.atlas is not None and (not self._is_dear or self._families <= self.atlas.resolvers.made.keys())

    def digest(self, path: str) -> Digest:
        if path not in self._digests:
            self._digests[path] = self.project.derived(path, digest) or OF_UNREADABLE
        return self._digests[path]

    def reads(self, path: str) -> bool:
        return self.atlas is not None and self.atlas.layout.has_read(path)

    def note(self, news: News, project: Project) -> bool:
        self.project, was_current = project, self.is_current
        for path in news.touched:
            self._digests.pop(path, None)
        self._touched_at.update(dict.fromkeys(news.touched, next(_revisions)))
        if news.reshapes or any(paths.is_within(path, self.root) for path in news.moved):
            self._listing, self._walk, self._is_listed = [], None, False
            self._revision = next(_revisions)
            return True
        return was_current and not self._verify()

    def step(self, project: Project) -> None:
        self._walk = self._walk or project.walk(self.root)
        if (files := next(self._walk, None)) is None:
            self._is_listed = True
        else:
            self._listing += files

    def catch_up(self, project: Project) -> None:
        """As far as a check may."""
        self.project = project.aside()
        while self.has_steps and not (project.may_put_off and len(self._listing) > LISTED_AT_ONCE):
            self.step(project)
        if self.has_steps or self.is_current:
            return
        if self.atlas and self.can_resolve and self.atlas.listing == self._listing and self._still_holds():
            self._revision = self.atlas.revision  # Only ignored files came or went, or an edit was undone.
            self._verify()
            return
        self._is_dear = project.may_put_off and self._is_too_much()
        if self._is_dear:
            self._send_for_atlas(project)
        else:
            self._replace(Atlas(self.root, self._listing, self._text, self._declared, self._revision))
            self._verify()

    def expect(self, files: Collection[str], project: Project) -> None:
        """The imports of these are going to be resolved."""
        languages = map(language_of, {path[path.rfind(".") :] for path in files})
        if families := {each.family for each in languages if each and each.family} - self._families:
            self._families |= families
            self._is_dear = project.may_put_off and self._is_too_much()
            if self._is_dear:
                self._revision = next(_revisions)
                self.catch_up(project)

    def _is_too_much(self) -> bool:
        unparsed = (path not in self._digests for path in declaring(self._families, self._listing))
        return len(self._listing) > LISTED_AT_ONCE or sum(unparsed) > PARSED_AT_ONCE

    def _send_for_atlas(self, project: Project) -> None:
        work = partial(_chart, self.root, self._listing, self._digests, set(self._families), self._revision)
        charted = project.errand(self.slot(self.root), self._revision, work)
        if charted and charted.atlas.revision >= self._oldest_of_use:
            self._replace(charted.atlas)
            charted.atlas.layout.read_through(self._text, self._declared)
            outdated = self._touched_since(charted.atlas)
            self._digests.update(each for each in charted.digests.items() if each[0] not in outdated)
            if self.is_current and not self._verify():
                self._send_for_atlas(project)

    def _replace(self, atlas: Atlas) -> None:
        self.atlas, self._oldest_of_use = atlas, atlas.revision + 1

    def _verify(self) -> bool:
        """Outdates the current atlas, unless it is plain that the changes have left it right."""
        self._revision, current = next(_revisions), self._revision
        if is_right := self._still_holds():
            self._revision, self._oldest_of_use, self._touched_at = current, self._revision, {}
        return is_right

    def _still_holds(self) -> bool:
        assert self.atlas
        read = list(filter(self.atlas.layout.has_read, self._touched_since(self.atlas)))
        return len(read) <= PARSED_AT_ONCE and all(map(self.atlas.layout.holds, read))

    def _touched_since(self, atlas: Atlas) -> set[str]:
        return {path for path, at in self._touched_at.items() if at > atlas.revision}

    def _text(self, path: str) -> str | None:
        return self.project.text(path)

    def _declared(self, path: str) -> Declared:
        return self.digest(path).declares


def _chart(
    root: str,
    listing: Sequence[str],
    known: Mapping[str, Digest],
    families: Collection[str],
    revision: int,
    project: Project,
    _last: _Charted | None,
    pause: Callable[[], None],
) -> _Charted:
    """In another thread, which only looks single keys up in `known`."""
    made: dict[str, Digest] = {}

    def declared(path: str) -> Declared:
        if not (found := known.get(path)):
            pause()
            found = made[path] = project.derived(path, digest) or OF_UNREADABLE
        return found.declares

    atlas = Atlas(root, listing, project.text, declared, revision)
    pause()
    atlas.make_resolvers(families)
    return _Charted(atlas, made)
