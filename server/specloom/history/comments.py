"""Comments and test names that cite a requirement which has since been deleted, retired or renumbered."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from specloom.code.read import parse
from specloom.code.requirement_ids import Key, Mention, key_of, mentions
from specloom.git.versions import Version
from specloom.history.comment_search import Search, Sighted, search_comments
from specloom.history.ledger import Ledger, Life
from specloom.history.meaning import shared_terms
from specloom.history.reviewed import Reviews
from specloom.model import Bundle, Item, Kind, Project, Role, Tag
from specloom.model.history import Former, StaleComment
from specloom.read.removals import is_said_to_be_gone
from specloom.text import Span

_CITED = (Kind.REQUIREMENT, Kind.OUTCOME)
_TELLING_TERMS = 2


class Comments:
    """`ledger` has reached the present, whose items are `items`."""

    def __init__(self, bundle: Bundle, ledger: Ledger | None, items: Sequence[Item], reviews: Reviews) -> None:
        self._bundle = bundle
        self._ledger = ledger or Ledger()
        self._reviews = reviews
        self._items = {life.birth: item for life, item in zip(self._ledger.lives, items, strict=True)}
        ranked = sorted(bundle.of_kind(*_CITED), key=lambda item: Tag.RETIRED not in item.tags)
        self._now = {key: item for item in ranked if (key := key_of(item.id))}

    def stale(self, project: Project, head: str | None, versions: Sequence[Version]) -> Iterator[StaleComment]:
        """The search is dear, so it is made once for each commit. Only the files that it found are read again."""
        lost = self._lost()
        if not (keys := frozenset(lost) | {key for key, item in self._now.items() if Tag.RETIRED in item.tags}):
            return
        bundle = self._bundle
        named = frozenset(each.resolved for each in bundle.path_mentions if each.resolved)
        defining = tuple(each.path for each in bundle.documents if each.role is Role.REQUIREMENTS)
        search = Search(bundle.path, keys, head, tuple(versions), defining, named)
        found = project.errand((bundle.path, "comments"), search, partial(search_comments, search)) or {}
        for path, sighted in found.items():
            for mention in mentions(file) if (file := project.derived(path, parse)) else ():
                seen = sighted.get((mention.key, mention.line))
                if seen and (stale := self._stale(path, mention, seen, lost.get(mention.key, ()))):
                    yield stale

    def _lost(self) -> Mapping[Key, Sequence[Life]]:
        """The IDs that once stood for another item than they do now."""
        lost: dict[Key, list[Life]] = {}
        for life in self._ledger.by_birth.values():
            if life.last.former.kind in _CITED and (len(life.stages) > 1 or life.birth not in self._items):
                for key in filter(None, {key_of(entry.former.id) for _, entry in life.stages}):
                    if life.birth not in self._items or self._now.get(key) is not self._items[life.birth]:
                        lost.setdefault(key, []).append(life)
        return lost

    def _stale(self, path: str, mention: Mention, seen: Sighted, earlier: Sequence[Life]) -> StaleComment | None:
        span, line, holder = Span(path, *mention.place), mention.line, self._now.get(mention.key)
        if meant := self._meant(mention.key, seen, earlier, is_taken=holder is not None):
            was, now = meant
        elif holder and Tag.RETIRED in holder.tags:
            was, now = Former(holder.id, holder.kind, holder.label, holder.title, holder.text), holder
        else:
            return None
        if now and Tag.RETIRED not in now.tags and key_of(now.id) == mention.key:  # Another document has the ID too.
            return None
        shared, column = shared_terms(line, was.text), line.find(mention.written)
        if holder and holder is not now and shared_terms(line, holder.text) > shared:
            return None
        if is_said_to_be_gone(line, Span.on_line(path, 0, column, column + len(mention.written))):
            return None
        if self._reviews.has(was.text, line) or not (seen.is_ours or seen.is_likely or shared >= _TELLING_TERMS):
            return None
        return StaleComment(span, mention.written, line, mention.is_test, was, now, holder, seen.is_ours)

    def _meant(
        self, key: Key, seen: Sighted, earlier: Sequence[Life], *, is_taken: bool
    ) -> tuple[Former, Item | None] | None:
        """What the ID stood for when the line was written, if it no longer does."""
        steps = [seen.step] if seen.step is not None else []
        if not is_taken and (seen.is_ours or steps):  # The line may be newer than the removal.
            steps += reversed(range(len(self._ledger.steps)))
        for step in steps:
            for life in earlier:
                entry, end = life.at(step), self._ledger.gone.get(life.birth, (step + 1,))[0]
                if entry and step < end and key_of(entry.former.id) == key:
                    return entry.former, self._items.get(life.birth)
        return None
