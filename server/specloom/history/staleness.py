"""The links whose targets have changed meaning since their sources last changed."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

from specloom.history.editions import Present
from specloom.history.ledger import Ledger, Life
from specloom.history.meaning import Change, Rewording, is_touch_up, rewording
from specloom.history.traces import Repeated, fits_the_new_wording, repeated, says_the_new
from specloom.model import Item, Kind, Link, LinkBasis, Note, State, Tag
from specloom.model.history import CAN_GO_STALE, Stale, wording_diff

_AT_REST = frozenset({Tag.RETIRED, Tag.DEFERRED})
_ONE_STATEMENT = 300  # Characters. Nothing tells which part of a longer requirement a task is for.
_MANY_TARGETS = 10  # A task that serves so many was not written for the wording of any.


class Staleness:
    """`ledger` has reached the present."""

    def __init__(self, present: Present, ledger: Ledger, since: str) -> None:
        self._present = present
        self._bundle = present.bundle
        self._ledger = ledger
        self._since = since
        self._lives = dict(zip(present.items, ledger.lives, strict=True))

    def stale_links(self) -> list[Stale]:
        """It gives the hover of both ends the diff, too."""
        found = []
        for target, life in self._lives.items():
            if life.changed > life.birth[0] and target.kind in CAN_GO_STALE and target.tags.isdisjoint(_AT_REST):
                found += (stale := [each for link in self._links_to(target) if (each := self._stale(link))])
                self._add_notes(target, stale)
        return found

    def _links_to(self, target: Item) -> Iterator[Link]:
        """A guess was made from the new wording, so any other task may have been written for the old."""
        links = {link.source: link for link in self._bundle.links_to(target) if link.source in self._lives}
        yield from links.values()
        *earlier, now = [entry.former.text for _, entry in self._lives[target].stages]
        tasks, all_text = self._loose_tasks
        marks = _marks(tuple(earlier), now) if target.kind is Kind.REQUIREMENT else ()
        if held := [each for each in marks if each in all_text]:
            repeating = (task for task in tasks if task not in links and any(each in task.text for each in held))
            yield from (Link(task, target, LinkBasis.INFERRED, 0) for task in repeating)

    def _stale(self, link: Link) -> Stale | None:
        source, target = self._lives[link.source], self._lives[link.target]
        if link.source.state is State.SKIPPED or not link.source.tags.isdisjoint(_AT_REST):
            return None
        step, text = self._last_looked(link, source, target, source.changed), source.last.former.text
        is_touched_up = False
        if step >= target.changed and link.basis is LinkBasis.CITED:
            # A tag or a mended path is no sign that anyone read the new wording.
            step, is_touched_up = self._last_looked(link, source, target, _last_rewritten(source)), True
        was = target.at(step)
        if not was or was.fingerprint == target.last.fingerprint or self._is_as_on_the_base(target):
            return None
        if (change := rewording(was.former.text, target.last.former.text)).change is Change.NONE:
            return None
        said, changed = self._repeated(change, link, text), _last_change_of_meaning(target)
        if is_touched_up and (not said.words or says_the_new(change, text)):
            return None
        # Whoever marked a link as reviewed was promised word of the next change.
        is_watched = (source.birth, target.birth) in self._ledger.reviewed
        if not is_watched and not self._is_worth_a_look(link, change, said, changed):
            return None
        is_precise = (
            is_watched or said.is_precise or (change.change is Change.REVERSED and link.basis is LinkBasis.CITED)
        )
        return Stale(link, was.former, self._when(changed), said.words, change.is_rewritten, is_precise)

    def _is_worth_a_look(self, link: Link, change: Rewording, said: Repeated, changed: int) -> bool:
        if not said.words:
            text = self._lives[link.source].last.former.text
            return self._is_in_doubt(link, change.change, changed) and not fits_the_new_wording(change, text)
        # Finished tasks are a record. Whoever changed the task list too, and left a mere word in one, meant to.
        is_record = link.source.state is State.DONE and self._ledger.steps[changed].commit
        return said.is_precise or not (is_record and changed in self._steps_with_new_words)

    def _last_looked(self, link: Link, source: Life, target: Life, changed: int) -> int:
        """A citation that was added after a change was written with the new wording in view."""
        step = max(changed, self._ledger.reviewed.get((source.birth, target.birth), 0))
        if link.basis is not LinkBasis.CITED:
            return step
        parent = link.target.parent and self._lives.get(link.target.parent)
        named = {each.birth for each in (target, parent) if each}
        seen = self._ledger.sightings.get(source.birth, {}).values()
        return max(step, min((each.step for each in seen if each.meant in named), default=len(self._ledger.steps)))

    def _is_as_on_the_base(self, target: Life) -> bool:
        """A branch that merged main's edit passes through the older wording, and did not make the change."""
        first = target.at(0) if self._since != "HEAD" else None
        return first is not None and first.fingerprint == target.last.fingerprint

    def _repeated(self, change: Rewording, link: Link, text: str) -> Repeated:
        is_cited = link.basis is LinkBasis.CITED
        is_whole = (is_cited or change.is_rewritten) and self._is_one_statement(link.target)
        others = tuple(self._texts_beside(link)) if is_cited else self._texts
        traces = change.dropped if is_whole else change.swapped
        return repeated(change, traces if link.score else traces._replace(terms=frozenset()), text, others, is_cited)

    def _is_in_doubt(self, link: Link, change: Change, changed: int) -> bool:
        """Whether a link that repeats nothing of the old wording is worth a look. Most such changes were seen to."""
        is_cited, is_done = link.basis is LinkBasis.CITED, link.source.state is State.DONE
        is_weak = change is Change.ADDED or not is_cited
        # A commit that does the work has the spec catch up with it. Whoever does open work reads the requirement then.
        is_built = self._ledger.steps[changed].has_code and (is_weak or changed in self._steps_with_work)
        if change is Change.REMOVED or is_built or (is_weak and not is_done):
            return False
        if is_weak and not (link.score and self._is_one_statement(link.target)):
            return False
        if link.source.kind not in (Kind.TASK, Kind.DECISION, Kind.PROPERTY):
            return False
        if is_done and self._lives[link.source].ticked > changed and change is not Change.REVERSED:
            return False
        if len(self._bundle.links_from(link.source)) >= _MANY_TARGETS:
            return False
        linked = [self._lives[each.source] for each in self._bundle.links_to(link.target) if each.source in self._lives]
        if change is Change.REVERSED and is_cited:
            return all(each.birth[0] < changed for each in linked)
        is_followed_up = any(each.changed >= changed for each in linked)
        return not is_followed_up and not (is_weak and changed in self._steps_with_new_tasks)

    def _is_one_statement(self, target: Item) -> bool:
        return len(self._lives[target].last.former.text) <= _ONE_STATEMENT

    def _when(self, changed: int) -> str:
        step = self._ledger.steps[changed]
        if self._since != "HEAD" or not step.commit:
            return f"since {self._since}"
        return f"in {step.commit[:7]} on {step.day}"

    def _add_notes(self, target: Item, stale: list[Stale]) -> None:
        life, notes = self._lives[target], self._bundle.notes
        now = life.last.former.text
        for each in stale:
            label = f"{target.label} changed {each.when}"
            notes.setdefault(each.link.source, []).append(Note(label, wording_diff(each.was.text, now), is_diff=True))
        start = life.at(0 if self._since != "HEAD" else len(self._ledger.steps) - 2)
        if stale:
            was, when = stale[0].was.text, stale[0].when
        elif start and start.fingerprint != life.last.fingerprint:
            was, when = start.former.text, f"since {self._since}"
        else:
            return
        if diff := wording_diff(was, now):
            notes.setdefault(target, []).append(Note(f"Changed {when}", diff, is_diff=True))

    def _texts_beside(self, link: Link) -> Iterator[str]:
        others = (each.target for each in self._bundle.links_from(link.source) if each.basis is LinkBasis.CITED)
        return (
            self._lives[each].last.former.text for each in others if each in self._lives and each.kind in CAN_GO_STALE
        )

    @cached_property
    def _texts(self) -> tuple[str, ...]:
        return tuple(life.last.former.text for item, life in self._lives.items() if item.kind is Kind.REQUIREMENT)

    @cached_property
    def _steps_with_new_tasks(self) -> set[int]:
        return {life.birth[0] for item, life in self._lives.items() if item.kind is Kind.TASK}

    @cached_property
    def _steps_with_work(self) -> set[int]:
        """Those that added, reworded or ticked a task."""
        return {step for item, life in self._lives.items() if item.kind is Kind.TASK for step, _ in life.stages}

    @cached_property
    def _steps_with_new_words(self) -> set[int]:
        stages = (
            pair for item, life in self._lives.items() if item.kind is Kind.TASK for pair in pairwise(life.stages)
        )
        return {step for (_, old), (step, new) in stages if old.fingerprint != new.fingerprint}

    @cached_property
    def _loose_tasks(self) -> tuple[list[Item], str]:
        """Those that do not say which requirements they serve, and all their text."""
        links = (each for each in self._bundle.links if each.basis is LinkBasis.CITED)
        citing = {each.source for each in links if each.target.kind is Kind.REQUIREMENT}
        tasks = [each for each in self._bundle.of_kind(Kind.TASK) if each not in citing]
        return tasks, "\n".join(each.text for each in tasks)


def _last_rewritten(life: Life) -> int:
    for (_, old), (step, new) in reversed(list(pairwise(life.stages))):
        if old.fingerprint != new.fingerprint and not is_touch_up(old.former.text, new.former.text):
            return step
    return life.birth[0]


def _last_change_of_meaning(life: Life) -> int:
    for (_, old), (step, new) in reversed(list(pairwise(life.stages))):
        if rewording(old.former.text, new.former.text).change is not Change.NONE:
            return step
    return life.changed


@lru_cache(maxsize=256)
def _marks(earlier: tuple[str, ...], now: str) -> frozenset[str]:
    """One of these stands in any text that repeats a name or a value of the earlier wordings."""
    dropped = [rewording(each, now).dropped for each in earlier]
    names = {name.strip("`") for each in dropped for name in each.names}
    return frozenset(names | {value.number for each in dropped for value in each.values})
