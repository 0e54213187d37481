"""What differs between a bundle and one earlier edition of it."""

from specloom.history.editions import Edition, Present
from specloom.history.pairing import pair_up
from specloom.model import Kind
from specloom.model.history import History


def changes_since(since: str, present: Present, past: Edition) -> History:
    now, items = present.edition.entries, present.items
    earlier = pair_up(now, past.entries)
    history = History(since, added={item for position, item in enumerate(items) if position not in earlier})
    for position in sorted(earlier):
        item, before = items[position], past.entries[earlier[position]]
        # A group's text is its criteria, which are compared one by one.
        if before.fingerprint != now[position].fingerprint and item.kind is not Kind.GROUP:
            history.reworded[item], history.texts[item] = before.former, now[position].former.text
        elif before.former.id != item.id:
            history.renumbered[item] = before.former
    for gone in sorted(set(range(len(past.entries))) - set(earlier.values())):
        citing = [items[new] for new, old in sorted(earlier.items()) if gone in past.cites.get(old, {}).values()]
        history.removed[past.entries[gone].former] = citing
    return history
