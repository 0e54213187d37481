"""The citations that a renumbering left behind."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from specloom.history.editions import Holder, Present, name_of, spelling_key
from specloom.history.ledger import Ledger, Life, Sighting
from specloom.history.meaning import is_touch_up, shared_terms
from specloom.model import Citation, Form, Item, Kind
from specloom.model.history import Move, Shift

_Strayed = list[tuple[Citation, Sighting]]


class Shifts:
    """`ledger` has reached the present."""

    def __init__(self, present: Present, ledger: Ledger, since: str) -> None:
        self._present = present
        self._ledger = ledger
        self._since = since
        self._items = {life.birth: item for life, item in zip(ledger.lives, present.items, strict=True)}

    def __iter__(self) -> Iterator[Shift]:
        for holder in self._present.citations:
            if (strayed := self._strayed(holder)) and not self._fits_as_it_stands(holder, strayed):
                yield self._shift(holder, strayed)

    def _strayed(self, holder: Holder) -> _Strayed:
        seen = self._ledger.sightings[self._ledger.citer(holder)]
        found = []
        for citation in self._present.citations[holder]:
            sighting = seen.get(name := name_of(citation))
            is_in_place = sighting and citation.target and self._items.get(sighting.meant) is citation.target
            if not sighting or is_in_place or not self._relies(citation):
                continue
            if not sighting.is_untouched and sighting.meant not in self._items:
                continue  # Whoever changed the holder's citations may have kept this ID for its new item.
            if (now := self._items.get(sighting.meant)) and spelling_key(now.id) == name[1]:
                continue  # Another item took the same number, which is a duplicate and no shift.
            was = self._ledger.former(sighting.meant, sighting.named)
            # `FR-1.3` may have led to FR-1 for want of better, and a repeated item may have lost its twin.
            if spelling_key(was.id) == name[1] and not (citation.target and citation.target.title == was.title):
                found.append((citation, sighting))
        return found

    def _relies(self, citation: Citation) -> bool:
        """`All` names no number, a heading's range reserves some, and notes on a task list name tasks loosely."""
        outline = self._present.bundle.outline(citation.span.path)
        if citation.run and outline and outline.lines[citation.span.line].startswith("#") and not citation.source:
            return False
        is_named = bool(citation.run) or citation.form is not Form.IMPLIED
        return is_named and (citation.prerequisite or citation.kind is not Kind.TASK)

    def _fits_as_it_stands(self, holder: Holder, strayed: _Strayed) -> bool:
        """It may have been written ahead for the numbers that came later."""
        text = self._present.edition.text_of(holder)
        meant = {self._ledger.former(each.meant, each.named).text for _, each in strayed}
        reached = {each.target.text for each, _ in strayed if each.target}
        return shared_terms(text, " ".join(reached - meant)) > shared_terms(text, " ".join(meant - reached)) + 1

    def _shift(self, holder: Holder, strayed: _Strayed) -> Shift:
        citation, sighting = min(strayed, key=lambda pair: (not pair[0].target, pair[0].form is Form.IMPLIED))
        step = self._ledger.last_as_named(sighting)
        is_head = self._since != "HEAD" or step == len(self._ledger.steps) - 2
        return Shift(
            citation,
            self._present.edition.text_of(holder),
            self._ledger.former(sighting.meant, sighting.named),
            self._items.get(sighting.meant),
            self._since if is_head else self._ledger.steps[step].commit[:7],
            tuple(
                Move(each, self._ledger.former(old.meant, old.named).id, self._items.get(old.meant))
                for each, old in strayed
            ),
            all(self._is_certain(old) for _, old in strayed),
        )

    def _is_certain(self, sighting: Sighting) -> bool:
        """The item took its new number with hardly a change, no other reads like it, and nobody mended a part."""
        if not sighting.is_untouched or not (item := self._items.get(sighting.meant)):
            return False
        life = self._life(item)
        moves = ((old, new) for (_, old), (step, new) in pairwise(life.stages) if step > sighting.named)
        return self._copies[item.kind, life.last.fingerprint] == 1 and all(
            old.former.id == new.former.id or is_touch_up(old.former.text, new.former.text) for old, new in moves
        )

    def _life(self, item: Item) -> Life:
        return self._ledger.lives[self._present.positions[item]]

    @cached_property
    def _copies(self) -> Counter[tuple[Kind, str]]:
        return Counter((each.former.kind, each.fingerprint) for each in self._present.edition.entries)
