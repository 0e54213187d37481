"""The two ways to part items that share a number: the later one gives it up, or the first does."""

from collections import Counter
from collections.abc import Iterator

from specloom.model import Bundle, Fix, Form, Item, Naming
from specloom.read.ids import Spelling, respell, with_last_number
from specloom.text import Edit


def renumbering_fixes(repeat: Item, first: Item, meant: str | None, bundle: Bundle) -> Iterator[Fix]:
    """`meant` is the ID that the repeat's place calls for."""
    outline = bundle.outline(repeat.span.path)
    if not bundle.style or not outline:
        return
    for item, spelling in ((repeat, Spelling.of(meant or "")), (first, None)):
        if item.naming in (Naming.WRITTEN, Naming.POSITION):
            old = outline.source.slice(item.span)
            new = with_last_number(old, spelling.number[-1]) if spelling else bundle.style.free_id(item)
            title = f"Renumber to {new}" if item is repeat else f"Renumber the first {item.label} to {new}"
            if new != old:
                yield Fix.of(title, *dict.fromkeys([Edit(item.span, new), *_following(item, old, new, bundle)]))


def _following(item: Item, old: str, new: str, bundle: Bundle) -> Iterator[Edit]:
    """Its own lines, such as "Decision-2 covers", its numbered parts, and what cites a part that it alone has."""
    before, after = Spelling.of(item.id), Spelling.of(new)
    number = ".".join(before.parts) if before else old
    renumbered = item.id.removesuffix(number) + ".".join(after.parts) if after else new
    parts = [each for each in bundle.items if each.id.startswith(item.id + ".") and item.extent.overlaps(each.span)]
    new_ids = {each: renumbered + each.id[len(item.id) :] for each in parts}
    yield from (Edit(each.span, new_ids[each]) for each in parts if each.naming is Naming.WRITTEN)
    uses = Counter(each.key for each in bundle.items)
    for each in bundle.citations:
        written = outline.source.slice(each.span) if (outline := bundle.outline(each.span.path)) else ""
        if each.source is item and written == old and each.kind is item.kind and item.naming is Naming.WRITTEN:
            yield Edit(each.span, new)
        elif each.target and each.target in new_ids and uses[each.target.key] == 1 and each.form is not Form.IMPLIED:
            yield Edit(each.span, respell(written, each.target.id, new_ids[each.target]))
