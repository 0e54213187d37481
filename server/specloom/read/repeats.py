"""Tells a real second definition of an ID from a remark, a variant, and numbering that starts again."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from specloom.markdown import BlockKind, Outline, box
from specloom.model import Kind, Naming, Tag
from specloom.read.drafts import Draft
from specloom.read.ids import NUMBERED, Id
from specloom.text import Span, regex

_VARIANT = regex(r"[-._][A-Za-z][\w-]*|['′+](?!\w)|\([a-z]\)| ?bis\b")
_GOES_ON = regex(r"[\s*_:—–-]*[(\[](?:cont|revis|updat|amend|part|redo|retry|follow|续|続|계속)", re.IGNORECASE)
_JOINT = regex(r"[*_`\]]*(?: ?[(\[][^)\]]{0,40}[)\]])?[*_]* ?(:?)")
_POINTS_ELSEWHERE = regex(
    r"\b(?:see|as|listed|defined|described|detailed|tracked|covered|done) (?:\w+ ){0,3}(?:above|below|earlier)\b"
    r"|\((?:above|below|recap|repeated|duplicate)\)|\b(?:see|(?:moved|carried over) (?:to|from)) (?:phase|section)\b"
    r"|\b(?:ver|véase|veja|voir|siehe|vedi|см\.?) (?:arriba|abajo|acima|abaixo|ci-dess|oben|unten|sopra|выше|ниже)"
    r"|[见見][上下前]|同上|[上下]記参照|前述|再掲|(?:위|상기|아래) 참[조고]",
    re.IGNORECASE,
)
_SUPPLEMENT = regex(
    r"\b(?:supplementary (?:notes|details)|further details|elaborations?)\b|補足|补充说明", re.IGNORECASE
)
_SAME_WORDS = 0.6


def settle_repeats(drafts: Sequence[Draft], outline: Outline) -> list[Draft]:
    """In order. Only a peer of the first keeps a repeated ID. Other work stays, without the ID; a remark goes."""
    drafts = sorted(drafts, key=lambda draft: draft.span)
    live = [each for each in drafts if each.id and each.kind is not Kind.NOTE and Tag.RETIRED not in each.tags]
    if len({each.id for each in live}) == len(live):
        return drafts
    remarks = _recaps(live, outline)
    live = [each for each in live if each.span not in remarks]
    repeats, settled_until = _Repeats(live, outline), 0
    restarted: set[Hashable] = set()
    unnamed: list[Draft] = []
    is_in_duplicate = False
    for draft in filter(repeats.is_repeat, live):
        assert draft.id
        first, line = repeats.first[draft.id], outline.lines[draft.span.line]
        if draft.span.line < settled_until:  # The parts of an item share its fate.
            unnamed += [] if is_in_duplicate else [draft]
            continue
        if (tail := _tail(draft, outline)) != _tail(first, outline):  # `T010-test` and `T010-impl`.
            draft.key = f"{draft.id.key}{tail or '-'}"
            continue
        if repeats.starts_again(draft):
            restarted.add(_list_of(draft))
        is_local = _list_of(draft) in restarted
        is_in_duplicate = not is_local and not _GOES_ON.match(line, draft.span.end_column) and repeats.is_peer(draft)
        settled_until = draft.end or draft.block.extent
        if is_in_duplicate:
            continue
        is_work = draft.id.stem == NUMBERED or (draft.kind is Kind.TASK and box(outline, draft.block, any_mark=True))
        if is_work or (is_local and draft.kind is not Kind.STORY):
            unnamed.append(draft)
        else:
            remarks.add(draft.span)
    for draft in unnamed:
        draft.id, draft.shown, draft.naming = None, "", Naming.NONE
    return [draft for draft in drafts if draft.span not in remarks]


def _recaps(drafts: Sequence[Draft], outline: Outline) -> set[Span]:
    """Lines that take several IDs together, or point to another place, where those IDs have lines of their own."""
    on_line, uses = Counter(each.span.line for each in drafts), Counter(each.id for each in drafts)
    repeated = [each for each in drafts if uses[each.id] > 1]
    pointing = {
        each.span
        for each in repeated
        if on_line[each.span.line] > 1 or _POINTS_ELSEWHERE.search(outline.prose[each.span.line])
    }
    defined = {each.id for each in repeated if each.span not in pointing}
    return {each.span for each in repeated if each.span in pointing and each.id in defined}


class _Repeats:
    def __init__(self, drafts: Sequence[Draft], outline: Outline) -> None:
        self._outline = outline
        self.first = {draft.id: draft for draft in reversed(drafts)}
        self._lists: dict[Hashable, list[Draft]] = defaultdict(list)
        self._new_forms: dict[Hashable, set[Hashable]] = defaultdict(set)
        for draft in drafts:
            self._lists[_list_of(draft)].append(draft)
            if not self.is_repeat(draft):
                self._new_forms[_list_of(draft)].add(self._form(draft))
        self._before: dict[Hashable, Id | None] = {}
        last: dict[Hashable, Id | None] = {}
        for draft in drafts:
            self._before[draft.span], last[_series(draft)] = last.get(_series(draft)), draft.id

    def is_repeat(self, draft: Draft) -> bool:
        return self.first[draft.id] is not draft

    def starts_again(self, draft: Draft) -> bool:
        """It opens a list that counts from 1, under a heading or a label of its own."""
        assert draft.id
        members, above = self._lists[_list_of(draft)], self._outline.block_before(draft.block)
        if draft.id.number[-1:] != (1,) or (len(draft.id.number) > 1 and set(draft.id.number) != {1}):
            return False
        if members[0] is draft:
            return all(each.id and each.id.number[-1:] == (2,) for each in members[1:2])
        is_labelled = above and above.kind is BlockKind.PARAGRAPH and not above.parent
        return bool(is_labelled) and draft.block.kind is BlockKind.ITEM

    def is_peer(self, draft: Draft) -> bool:
        """It is written like the definitions around it, or carries on the count where the list before it stopped."""
        first, form = self.first[draft.id], self._form(draft)
        if _list_of(draft) == _list_of(first):
            return form in self._new_forms[_list_of(draft)] or draft.block.kind is BlockKind.HEADING
        is_nested_apart = bool(draft.block.parent) != bool(first.block.parent)
        heading = draft.block.heading
        if heading and _SUPPLEMENT.search(self._outline.title(heading)):
            return False
        if is_nested_apart or self._says_the_same(draft, first):
            return False
        goes_on = self._before[draft.span] == draft.id and form == self._form(first)
        return goes_on or form in self._new_forms[_list_of(draft)]

    def _form(self, draft: Draft) -> Hashable:
        line, has_box = self._outline.lines[draft.span.line], bool(box(self._outline, draft.block, any_mark=True))
        joint = _JOINT.match(line, draft.span.end_column)
        is_bold = line[: draft.span.column].count("**") % 2
        return draft.block.kind, has_box or (is_bold, bool(joint and joint[1]))

    def _says_the_same(self, draft: Draft, first: Draft) -> bool:
        lines = (self._outline.lines[each.span.line][each.span.end_column :].lower() for each in (draft, first))
        ours, theirs = (set(re.findall(r"\w{3,}", line)) for line in lines)
        return len(ours & theirs) > max(1, _SAME_WORDS * min(len(ours), len(theirs)))


def _series(draft: Draft) -> Hashable:
    return draft.id and (draft.id.stem, len(draft.id.number))


def _list_of(draft: Draft) -> Hashable:
    return draft.block.heading, draft.block.parent, draft.block.level, _series(draft)


def _tail(draft: Draft, outline: Outline) -> str:
    tail = _VARIANT.match(outline.lines[draft.span.line], draft.span.end_column)
    return tail[0].lower() if tail and not draft.shown[:1].isdigit() else ""
