"""Finds each item's earlier self, from the surest evidence down."""

from collections import defaultdict
from collections.abc import Sequence

from specloom.history.editions import Entry
from specloom.matching.index import index_of

_MOVED_AND_EDITED = 0.5  # How alike an item must be to its earlier self if its ID is another.
_SAME_ID_BONUS = 0.2

_Waiting = dict[int, Entry]


def pair_up(now: Sequence[Entry], before: Sequence[Entry]) -> dict[int, int]:
    """From positions now to positions before."""
    # Most edits leave all but one item where and as they were.
    pairs = {
        position: position
        for position, (new, old) in enumerate(zip(now, before, strict=False))
        if new.fingerprint == old.fingerprint and new.former[:2] == old.former[:2]
    }
    rest = [[(n, each) for n, each in enumerate(entries) if n not in pairs] for entries in (now, before)]
    for kind in dict.fromkeys(each.former.kind for _, each in rest[0]):
        new, old = ({n: each for n, each in side if each.former.kind is kind} for side in rest)
        pairs |= _take_equal(new, old, by_id=True, by_words=True)
        pairs |= _take_equal(new, old, by_id=False, by_words=True)
        pairs |= _take_similar(new, old)
        pairs |= _take_equal(new, old, by_id=True, by_words=False)
    return pairs


def _take_equal(new: _Waiting, old: _Waiting, *, by_id: bool, by_words: bool) -> dict[int, int]:
    waiting = defaultdict(list)
    for position, each in reversed(old.items()):
        waiting[by_id and each.former.id, by_words and each.fingerprint].append(position)
    pairs = {}
    for position, each in list(new.items()):
        if equal := waiting.get((by_id and each.former.id, by_words and each.fingerprint)):
            pairs[position] = equal.pop()
            del new[position], old[pairs[position]]
    return pairs


def _take_similar(new: _Waiting, old: _Waiting) -> dict[int, int]:
    """An item that was both edited and given another ID. On a close call it keeps its own."""
    if not new or not old or (len(new) == 1 and _ids(new) == _ids(old)):
        return {}
    positions = list(old)
    index = index_of(each.former.text for each in old.values())
    candidates = [
        (-match.score - _SAME_ID_BONUS * (old[earlier].former.id == each.former.id), position, earlier)
        for position, each in new.items()
        for match in index.best(each.former.text, 3, _MOVED_AND_EDITED)
        for earlier in [positions[match.position]]
    ]
    pairs = {}
    for _, position, earlier in sorted(candidates):
        if position in new and earlier in old:
            pairs[position] = earlier
            del new[position], old[earlier]
    return pairs


def _ids(entries: _Waiting) -> list[str]:
    return [each.former.id for each in entries.values()]
