"""Keeps a range or a slash list true when the IDs in it, or around it, change."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from specloom.model import Citation, Form
from specloom.read.ids import Spelling
from specloom.read.mentions import RANGE_JOINT
from specloom.text import Edit, Source, Span, regex

_SHORTEST_RANGE = 3
_RANGE = regex(f"{RANGE_JOINT}|[〜～－—]")  # Any other joint, such as a slash or "and", makes a list.


class Member(NamedTuple):
    citation: Citation
    new_id: str  # What its item will be called.
    in_full: str  # The same, in this place's spelling.


# The IDs that a range between two IDs will take in, once all items are renamed.
Between = Callable[[Spelling, Spelling], set[str]]


def run_edits(members: Sequence[Member], source: Source, between: Between) -> list[Edit]:
    """Changes only the numbers where that is enough, and else writes the run anew."""
    if Form.IMPLIED in (members[0].citation.form, members[-1].citation.form):
        return _open_range_edits(members, source, between)
    written = [index for index, member in enumerate(members) if member.citation.form is not Form.IMPLIED]
    edits = [Edit(members[written[0]].citation.span, members[written[0]].in_full)]
    joints, holds = [], True
    for left, right in pairwise(written):
        before, member = members[left], members[right]
        span = member.citation.span
        joints.append(source.slice(Span(span.path, *before.citation.span.end, *span.start)))
        text = _short(member, before, source.slice(span)) if member.citation.form is Form.SHORT else member.in_full
        holds &= text is not None and (not _RANGE.search(joints[-1]) or _is_true(members[left : right + 1], between))
        edits.append(Edit(span, text or ""))
    if not holds:
        whole = Span(source.path, *edits[0].span.start, *edits[-1].span.end)
        ranges = [joint.replace("*", "").replace("`", "").rstrip("#ABCDEFGHIJKLMNOPQRSTUVWXYZ") for joint in joints]
        edits = [Edit(whole, _written_anew(members, next(filter(_RANGE.search, ranges), None), between))]
    return [edit for edit in edits if source.slice(edit.span) != edit.text]


def _open_range_edits(members: Sequence[Member], source: Source, between: Between) -> list[Edit]:
    """A heading such as "FR-100 to 199" ends on a number that is not in use. It comes to name just its items."""
    run = members[0].citation.run
    if not run or all(member.new_id == member.citation.id for member in members):
        return []
    return [Edit(run, _written_anew(members, "..", between))]


def _short(member: Member, before: Member, written: str) -> str | None:
    """The `004` of `FR-003/004`, or None where the number alone would no longer be understood."""
    new, previous, depth = Spelling.of(member.in_full), Spelling.of(before.in_full), written.count(".") + 1
    if member.in_full == member.citation.id and before.in_full == before.citation.id:
        return written
    leads = {each and each.lead for each in (Spelling.of(member.new_id), Spelling.of(before.new_id))}
    if not new or not previous or len(leads) > 1 or new.number[:-depth] != previous.number[:-depth]:
        return None
    text = str(new._replace(lead="", parts=new.parts[-depth:]))
    return None if previous.parts[-1].startswith("0") and len(new.parts[-1]) < len(previous.parts[-1]) else text


def _is_true(members: Sequence[Member], between: Between) -> bool:
    old_first, old_last = (Spelling.of(members[end].citation.id) for end in (0, -1))
    first, last = (Spelling.of(members[end].new_id) for end in (0, -1))
    if not first or not last or not old_first or not old_last:
        return False
    if old_last.order <= old_first.order:  # A dash between two IDs, which must not turn into a range.
        return last.order <= first.order
    is_same_series = first.lead == last.lead or not (members[0].citation.target and members[-1].citation.target)
    return is_same_series and first.order < last.order and between(first, last) == {m.new_id for m in members[1:-1]}


def _written_anew(members: Sequence[Member], range_joint: str | None, between: Between) -> str:
    if range_joint is None:
        return "/".join(member.in_full for member in members)
    pieces = []
    for stretch in _stretches(members, between):
        texts = [_led_like(member, members[0]) for member in stretch]
        pieces += [f"{texts[0]}{range_joint}{texts[-1]}"] if len(texts) >= _SHORTEST_RANGE else texts
    return ", ".join(pieces)


def _led_like(member: Member, first: Member) -> str:
    """Each piece of "Tasks 1-5" is written "Task 2", as a bare number after a comma is no citation."""
    own, led, *ids = map(Spelling.of, (member.in_full, first.in_full, member.new_id, first.new_id))
    if not own or not led or len({each and each.lead for each in ids}) > 1 or led.lead.isupper() or not led.lead:
        return member.in_full
    return str(own._replace(lead=re.sub(r"(?<=Task)s|(?<=Decision)s", "", led.lead.replace("ies ", "y "))))


def _stretches(members: Sequence[Member], between: Between) -> Iterator[list[Member]]:
    """Groups of consecutive IDs."""
    spelt = [(Spelling.of(member.new_id), member) for member in members]
    numbered = sorted(((id_, member) for id_, member in spelt if id_), key=lambda pair: pair[0].order)
    stretch: list[Member] = []
    for index, (id_, member) in enumerate(numbered):
        previous = numbered[index - 1][0]
        is_next = id_.follows(previous) or (id_.lead, id_.number) == (previous.lead, previous.number)  # 4, 4a, 5.
        if stretch and (not is_next or between(previous, id_)):
            yield stretch
            stretch = []
        stretch.append(member)
    yield stretch
    yield from ([member] for id_, member in spelt if not id_)
