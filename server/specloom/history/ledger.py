"""Follows items from edition to edition: when each last changed, and what each citation was written for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from specloom.history.editions import Edition, Entry, Holder, Name
from specloom.history.pairing import pair_up
from specloom.history.reviewed import Reviews
from specloom.model import Kind
from specloom.model.history import CAN_GO_STALE, Former

Birth = tuple[int, int]  # The step and position at which an item first stood. It names the item for good.
Citer = Birth | str  # A holder, by a name that lasts.


class Step(NamedTuple):
    """Where an edition came from."""

    commit: str = ""  # Empty for the text in the editor or on disk.
    day: str = ""
    has_code: bool = False  # The commit changed the product too.


class Life(NamedTuple):
    birth: Birth
    stages: tuple[tuple[int, Entry], ...]  # Each from the step at which its words, its ID or its standing changed.
    changed: int  # The last step that changed its words.
    ticked: int  # The last step that changed its box.

    @property
    def last(self) -> Entry:
        return self.stages[-1][1]

    def at(self, step: int) -> Entry | None:
        return next((entry for start, entry in reversed(self.stages) if start <= step), None)


class Sighting(NamedTuple):
    """What a citation was written for, and when."""

    meant: Birth
    step: int  # Since when its holder has cited that item.
    named: int  # Since when by this ID.
    is_untouched: bool = True  # Its holder has cited just the same IDs since they went astray.


@dataclass(frozen=True)
class Ledger:
    steps: tuple[Step, ...] = ()
    edition: Edition = field(default_factory=lambda: Edition((), {}))
    lives: Sequence[Life] = ()  # By position in the edition.
    gone: Mapping[Birth, tuple[int, Life]] = field(default_factory=dict)  # With the step that removed each.
    sightings: Mapping[Citer, Mapping[Name, Sighting]] = field(default_factory=dict)
    reviewed: Mapping[tuple[Citer, Birth], int] = field(default_factory=dict)  # The last step that was accepted.

    def citer(self, holder: Holder) -> Citer:
        return holder if isinstance(holder, str) else self.lives[holder].birth

    def advanced(self, edition: Edition, step: Step, reviews: Reviews) -> "Ledger":
        number, pairs = len(self.steps), pair_up(edition.entries, self.edition.entries)
        kept = set(pairs.values())
        gone = {**self.gone, **{each.birth: (number, each) for n, each in enumerate(self.lives) if n not in kept}}
        returning = {_identity(life.last): life for _, life in self.gone.values()}
        lives = []
        for position, entry in enumerate(edition.entries):
            life = self.lives[pairs[position]] if position in pairs else returning.pop(_identity(entry), None)
            if life:
                gone.pop(life.birth, None)
            lives.append(_lived_on(life, entry, number) if life else _born(entry, number, position))
        sightings: dict[Citer, Mapping[Name, Sighting]] = {}
        reviewed = dict(self.reviewed)
        after = Ledger((*self.steps, step), edition, lives, gone, sightings, reviewed)
        accepted = {(after.citer(holder), lives[target].birth) for holder, target in reviews.matches(edition)}
        reviewed |= dict.fromkeys(accepted, number)
        for holder, cites in edition.cites.items():
            citer = after.citer(holder)
            reached = {name: None if target is None else lives[target].birth for name, target in cites.items()}
            seen = {} if self._is_rewritten(holder, pairs, edition) else self.sightings.get(citer, {})
            earlier = pairs.get(holder) if isinstance(holder, int) else holder
            is_untouched = earlier is not None and self.edition.cites.get(earlier, {}).keys() == cites.keys()
            sightings[citer] = carried = _carried(seen, reached, number, is_untouched)
            if accepted:
                anew = {name: birth for name, birth in reached.items() if birth and (citer, birth) in accepted}
                sightings[citer] = {**carried, **{name: Sighting(each, number, number) for name, each in anew.items()}}
        return after

    def _is_rewritten(self, holder: Holder, pairs: Mapping[int, int], edition: Edition) -> bool:
        """Whoever rewrote an item chose its citations anew. Mending a word of it says nothing of them."""
        if isinstance(holder, str) or holder not in pairs:
            return False
        old, new = self.edition.entries[pairs[holder]], edition.entries[holder]
        if old.fingerprint == new.fingerprint:
            return False
        from specloom.history.meaning import keeps_its_subject

        return not keeps_its_subject(old.former.text, new.former.text)

    @property
    def is_uneventful(self) -> bool:
        """Whether nothing can have gone stale or astray, so that the last edition says as much as the ledger."""
        sightings = [each for seen in self.sightings.values() for each in seen.values()]
        cited = {each.meant: each.step for each in sorted(sightings, key=lambda each: -each.step)}
        work = (each for each in self.lives if each.last.former.kind in (Kind.TASK, Kind.DECISION, Kind.PROPERTY))
        begun = min((each.birth[0] for each in work), default=len(self.steps))
        for birth, life in self.by_birth.items():
            is_watched = life.last.former.kind in (*CAN_GO_STALE, Kind.OUTCOME)
            if len({entry.former.id for _, entry in life.stages}) > 1:
                return False
            if birth in self.gone and (is_watched or birth in cited):
                return False
            if is_watched and len(life.stages) > 1 and life.stages[-1][0] > min(begun, cited.get(birth, begun)):
                return False
        return True

    @cached_property
    def by_birth(self) -> dict[Birth, Life]:
        return {each.birth: each for each in (*self.lives, *(life for _, life in self.gone.values()))}

    def former(self, birth: Birth, step: int) -> Former:
        life = self.by_birth[birth]
        return (life.at(step) or life.stages[0][1]).former

    def last_as_named(self, sighting: Sighting) -> int:
        """The last step at which an item still had the ID that it was cited by."""
        name, end = self.former(sighting.meant, sighting.named).id, self.gone.get(sighting.meant, (len(self.steps),))[0]
        stages = self.by_birth[sighting.meant].stages
        return next((step for step, each in stages if step > sighting.named and each.former.id != name), end) - 1


def _identity(entry: Entry) -> tuple[str, str]:
    return entry.former.kind, entry.fingerprint or entry.former.id


def _born(entry: Entry, step: int, position: int) -> Life:
    return Life((step, position), ((step, entry),), step, step)


def _lived_on(life: Life, entry: Entry, step: int) -> Life:
    last = life.last
    if entry == last:
        return life
    changed = life.changed if entry.fingerprint == last.fingerprint else step
    ticked = life.ticked if entry.is_done == last.is_done else step
    return Life(life.birth, (*life.stages, (step, entry)), changed, ticked)


def _carried(
    seen: Mapping[Name, Sighting], reached: Mapping[Name, Birth | None], step: int, is_untouched: bool
) -> Mapping[Name, Sighting]:
    """An ID that was left as it stood means what it meant, unless the holder's other citations made up for the move."""
    if reached == {name: each.meant for name, each in seen.items()}:
        return seen
    meant = {each.meant: each for each in seen.values()}
    targets = set(reached.values())
    strays = any(name in seen and birth not in meant for name, birth in reached.items())
    is_astray = strays and not meant.keys() <= targets
    carried = {}
    for name, birth in reached.items():
        if is_astray and name in seen:
            carried[name] = seen[name]._replace(is_untouched=seen[name].is_untouched and is_untouched)
        elif birth:
            named = seen[name].named if name in seen and seen[name].meant == birth else step
            carried[name] = Sighting(birth, meant[birth].step if birth in meant else step, named)
    return carried
