"""Citations that no check reads: in fences and quotes, in a bundle's other files, and in the rest of the project.

Found only when someone asks, so that they cost a keystroke nothing and raise no finding.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from specloom.code.languages import language_of
from specloom.code.whereabouts import is_own_code
from specloom.model import Analysis, Citation, Form, Item, Kind, Naming, Role
from specloom.read.any_index import hint_of, index_of, series_hints
from specloom.read.every_mention import ANY_NUMBER, Shapes, Written
from specloom.read.ids import NUMBERED, Id, id_pattern
from specloom.text import Source, Span, UnreadableError, regex
from specloom.workspace.claims import OURS, Claim, Claims
from specloom.workspace.features import Features
from specloom.workspace.file_mentions import MARKDOWN, mentions_in_comments, mentions_in_text
from specloom.workspace.look_alikes import has_own_list
from specloom.workspace.workspace import Workspace

# Prompts and templates are full of made-up IDs.
_TOOLING = regex(r"/\.[^/]+/|/_?templates?/|/(?:commands|prompts|skills|agents|node_modules|vendor)/", re.I)
_Wanted = dict[str, set[tuple[int, ...]]]  # The numbers of each stem.


class Place(NamedTuple):
    citations: tuple[Citation, ...]  # One, or the members of a range or a slash list.
    doubt: str = ""  # Why it may not be the bundle's.
    is_read: bool = False  # One of the reader's own citations. Those are listed only when in doubt.

    @property
    def span(self) -> Span:
        return self.citations[0].run or self.citations[0].span


class WiderSearch:
    """For one bundle. `readers` are the other bundles that cite it, whose citations need no search."""

    def __init__(self, workspace: Workspace, home: Analysis, readers: Sequence[Analysis] = ()) -> None:
        self._home, self._readers = home, readers
        self._view = workspace.view(home.location.path)
        self.features = Features(workspace, self._view.root)
        self._claims = Claims(home, self.features, self._view)
        self._is_link = workspace.disk.store.is_link
        self._index = index_of(home.bundle)
        self._mentioning: dict[frozenset[str], list[tuple[str, list[Written]]]] = {}
        self._roles = {each.path: each.role for each in home.bundle.documents}
        pattern = id_pattern(prefixes := home.bundle.config.id_prefixes)
        named = (each for each in self._index.definitions.values() if each.id and each.id.stem not in ("TASK", "#"))
        own = frozenset(each.id for each in named if each.id and not pattern.fullmatch(each.item.id))
        self._shapes = Shapes(prefixes, self._index.subnumbered, own)

    def id_of(self, item: Item) -> Id | None:
        return definition.id if (definition := self._index.definitions.get(item)) else None

    @cached_property
    def files(self) -> list[str]:
        """The bundle's own files, and the Markdown and the code of its project."""
        view, folder = self._view, self._home.location.path
        own = {each.path for each in self._home.bundle.documents}
        everything = view.files_under(view.root)
        found = [each for each in everything if each.lower().endswith(MARKDOWN) or is_own_code(each, view.root)]
        found += view.files_under(folder) if view.is_dir(folder) else ()
        # A link's target is found under its own name, and must not be edited twice.
        kept = (path for path in found if not self._is_link(path) and not view.matches(view.config.exclude, path))
        return sorted(own.union(kept))

    def places(self, ids: Collection[Id], files: Iterable[str] | None = None, line: int | None = None) -> list[Place]:
        """Those that name one of some IDs, defined or not, or a part of one, or a range around one."""
        wanted: _Wanted = defaultdict(set)
        for each in ids:
            wanted[each.stem].add(each.number)
        places: list[Place] = []
        stems = frozenset(wanted).intersection(self._index.series)
        if files is None and stems not in self._mentioning:
            self._mentioning[stems] = list(self._mentions_in(self.files, stems))
        for path, found in self._mentioning[stems] if files is None else self._mentions_in(files, stems):
            near = [each for each in found if _touches(each, wanted) and line in (None, each.mentions[0].span.line)]
            if near and (source := self._view.readable(path)):
                places += self._claimed(source, near, found, wanted)
        return places

    @cached_property
    def unreadable(self) -> dict[str, str]:
        """The bundle's Markdown files that could not be searched, each with the cause."""
        folder, found = self._home.location.path, {}
        for path in self._view.files_under(folder) if self._view.is_dir(folder) else ():
            try:
                if path.lower().endswith(MARKDOWN) and self.features.around(path) == self._home.location:
                    self._view.outline(path)
            except UnreadableError as error:
                found[path] = error.cause
        return found

    def _mentions_in(self, files: Iterable[str], stems: frozenset[str]) -> Iterator[tuple[str, list[Written]]]:
        view, us = self._view, self._home.location
        hints = set(map(hint_of, stems))
        for path in files:
            if not path.startswith(us.path) and hints.isdisjoint(view.derived(path, series_hints) or ()):
                continue
            holder = self.features.around(path)
            is_own, is_tooling = holder == us, _TOOLING.search(path, len(view.root))
            if is_own or not (holder or is_tooling) or us in self.features.named_in(path):
                reading = mentions_in_comments if language_of(path) and not is_own else mentions_in_text
                found = view.derived(path, _reader(reading, self._shapes)) or []
                known = stems | {ANY_NUMBER} if is_own else stems
                if kept := [each for each in found if each.mentions[0].id.stem in known]:
                    yield path, kept

    def _claimed(
        self,
        source: Source,
        near: Sequence[Written],
        found: Sequence[Written],
        wanted: _Wanted,
    ) -> Iterator[Place]:
        read, taken = self._as_read(source.path)
        own_lists = self._own_lists(source.path, found, {each.mentions[0].id.stem for each in near})
        for written in near:
            first = written.mentions[0]
            span = first.run or first.span
            known = read.pop(first.span.start, None)
            if not known and any(each[0] < span.end_column and span.column < each[1] for each in taken[span.line]):
                continue
            if not (citations := known or self._resolved(written, wanted)):
                continue
            taken[span.line].append((span.column, span.end_column))
            target = next((each.target for each in citations if each.target), None)
            if known:
                written = Written((first._replace(firm=known[0].firm), *written.mentions[1:]))
            claim = self._claims.on(source, written, target, is_read=bool(known))
            if claim == OURS and first.id.stem in own_lists:
                claim = Claim("is in a file that seems to number a list of its own")
            if claim and (claim.doubt or not known):
                yield Place(tuple(citations), claim.doubt, bool(known))

    def _as_read(self, path: str) -> tuple[dict[tuple[int, int], list[Citation]], dict[int, list[tuple[int, int]]]]:
        """The bundle's citations of itself by their start, and the columns that any reader has made sense of."""
        read: dict[tuple[int, int], list[Citation]] = defaultdict(list)
        taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for bundle in (each.bundle for each in (self._home, *self._readers) if each.bundle.outline(path)):
            is_home = bundle is self._home.bundle
            defined = [item.span for item in bundle.items if item.naming is not Naming.NONE]
            spans = [span for span in defined if span.path == path]
            for each in bundle.citations:
                if each.span.path == path and (is_home or (each.elsewhere and each.target)):
                    spans.append(span := each.run or each.span)
                    if is_home and not each.elsewhere:
                        read[span.start].append(each)
            for span in spans:
                taken[span.line].append((span.column, span.end_column))
        return dict(read), taken

    def _own_lists(self, path: str, found: Sequence[Written], stems: set[str]) -> set[str]:
        if self._roles.get(path, Role.SIDE) is not Role.SIDE:
            return set()
        entries = defaultdict(list)
        for each in found if path.lower().endswith(MARKDOWN) else ():
            if each.defines and (first := each.mentions[0].id).stem in stems:
                entries[first.stem].append((each, self._index.find(first)))
        return {stem for stem, listed in entries.items() if has_own_list(listed)}

    def _resolved(self, written: Written, wanted: _Wanted) -> list[Citation]:
        stem = written.mentions[0].id.stem
        if stem == ANY_NUMBER:
            stem = NUMBERED if NUMBERED in wanted else "TASK"
            if stem == "TASK" and self._roles.get(written.mentions[0].span.path) is Role.REQUIREMENTS:
                return []  # Requirements are written before the tasks.
        members = self._index.series.get(stem)
        if not members or (stem == "T" and len(written.mentions[0].shown) < min(self._index.written_width("T"), 4)):
            return []
        kind, citations = self._index.families.get(members[0].root, Kind.NOTE), []
        previous: Id | None = None
        for each in written.mentions:
            id_ = each.id._replace(stem=stem)
            for item in self._index.between(previous, id_) if each.closes_range and previous else ():
                citations.append(
                    Citation(item.id, item.kind, each.run or each.span, item, None, Form.IMPLIED, each.run)
                )
            target, previous = self._index.find(id_), id_
            citations.append(Citation(each.shown, kind, each.span, target, None, each.form, each.run, firm=False))
        return citations


def _touches(written: Written, wanted: _Wanted) -> bool:
    first = written.mentions[0].id
    numbers = wanted.get(first.stem) if first.stem != ANY_NUMBER else wanted.get(NUMBERED) or wanted.get("TASK")
    if not numbers:
        return False
    if len(written.mentions) == 1:
        return any(first.number[:depth] in numbers for depth in range(len(first.number) + 1))
    low, high = min(each.id.number for each in written.mentions), max(each.id.number for each in written.mentions)
    return any(low[: len(number)] <= number <= high for number in numbers)


@lru_cache(maxsize=64)
def _reader(read: Callable[[Source, Shapes], list[Written]], shapes: Shapes) -> Callable[[Source], list[Written]]:
    """The same function for the same shapes, as a file keeps what it gave by the function."""
    return lambda source: read(source, shapes)
