"""Citations in a format that knows where each series of IDs is defined, so that no neighbour has to be guessed at."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from specloom.model import Bundle, Citation, Document, Item, Kind, Project, UnreadableFile
from specloom.read.definitions import Index
from specloom.read.mentions import Mention, written_mentions
from specloom.read.resolve import Resolver
from specloom.text import UnreadableError


class Lender(NamedTuple):
    known: Index
    home: str | None  # The path of its bundle; None for this one.


class ClosedResolver(Resolver):
    """An ID is sought in the index and then with each lender. One of a series that none of them has is no citation."""

    def __init__(self, bundle: Bundle, index: Index, project: Project, lenders: Callable[[], Iterable[Lender]]) -> None:
        super().__init__(bundle, index, project)
        self._find_lenders = lenders
        self.prefixes = bundle.config.id_prefixes

    def ids_in(self, document: Document) -> list[Mention]:
        return document.outline.scan(written_mentions, self.prefixes, self._index.subnumbered)

    def cite(self, document: Document, mentions: Iterable[Mention], owners: Mapping[int, Item]) -> Sequence[Citation]:
        """Adds the citations to the bundle, and gives them."""
        try:
            found = [each for each in self.citations(mentions, owners) if each.target or each.firm]
        except UnreadableError as error:
            self._bundle.unreadable.append(UnreadableFile.of(document.role, document.path, error))
            return ()
        self._bundle.citations += found
        return found

    @cached_property
    def _lenders(self) -> list[Lender]:
        return list(self._find_lenders())

    def _home(self, mention: Mention) -> tuple[Index | None, str | None]:
        if self._index.find(mention.id):
            return self._index, None
        places = [Lender(self._index, None), *self._lenders]
        defining = (each for each in places if each.known.find(mention.id))
        alike = (each for each in places if mention.id.stem in each.known.series)
        akin = (each for each in places if mention.id.root in each.known.families)
        return next(defining, None) or next(alike, None) or next(akin, (None, None))

    def _kind(self, mention: Mention) -> Kind | None:
        index, _ = self._home(mention)
        return index.families.get(mention.id.root) if index else None

    def _in_project(self, mention: Mention) -> None:
        return None

    def _is_expected(self, mention: Mention, kind: Kind, index: Index) -> bool:
        return kind is not Kind.NOTE and bool(mention.id.number) and mention.id.stem in index.series
