"""How a file's tasks or decisions write their citations, so that a new one can do the same."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from specloom.markdown import Outline
from specloom.model import Citation, Form, Item, Kind
from specloom.text import regex

_OWN_ID = "\0"
_LABEL = r"[*_]{0,2}[^\W\d_]{1,16}(?: [^\W\d_]{1,16})?[*_]{0,2}"
# A line that is only a label, such as `  - _Requirements: ` or `**Decision-2 covers**: `.
_FIELD = regex(rf"[\s>*_+(（\[-]*+(?:{_OWN_ID} )?(?:{_LABEL} ?[:：]?[*_ \[`]*+){{0,2}}")
_BRACKET = regex(rf"[*_`]{{0,2}}[(（\[【](?:{_LABEL}[.:：]? ?)?[*_`]{{0,2}}$")
_CLAUSE = regex(
    r"(?:[—–→|-] )?[*_]{0,2}[^\W\d_]{1,16}[*_]{0,2}[:：][*_]{0,2} ?[\[`]?$|(?:[—–→]|\b(?:per|implements|covers)) $"
)
_TAGS = regex(r"(?:\[[^\]]{0,24}\]|\(P\)|[\s*`:：.\]—–-])*+")
_JOINT = regex(r"[\s,，、/;&~.`*–—-]*+(?:(?:and|to) )?(?:Req\w* )?|[\s`]*\(`?|`?\), ?|\] ?\[")
_CLOSERS = {"(": ")", "（": "）", "[": "]", "【": "】", "*": "*", "_": "_", "`": "`"}
_THEN = regex(r"(?: [—–-]|:)(?= )")


class Spot(Enum):
    LEADING = auto()  # Between the ID and the text.
    TRAILING = auto()
    BELOW = auto()  # On a line of its own.
    CELL = auto()


class Habit(NamedTuple):
    spot: Spot
    before: str = ""
    after: str = ""
    names_decision: bool = False  # As in `Decision-1 (FR-001)`.
    cell: int = 0

    def written(self, ids: str, own_id: str, decision: str = "") -> str:
        cited = f"{decision} ({ids})" if decision and self.names_decision else ids
        return f"{self.before.replace(_OWN_ID, own_id)}{cited}{self.after}"


class Habits:
    def __init__(self, outline: Outline, citations: Iterable[Citation]) -> None:
        self._outline = outline
        self._by_line: dict[Item, dict[int, list[Citation]]] = defaultdict(lambda: defaultdict(list))
        for each in sorted(citations, key=lambda citation: citation.span):
            if each.source and each.span.path == outline.path and each.form is not Form.IMPLIED:
                self._by_line[each.source][each.span.line].append(each)

    def commonest(self, items: Sequence[Item], kinds: Collection[Kind]) -> Habit | None:
        """How most of some items cite a kind of thing. Among equals, the latest way."""
        found = Counter(habit for item in reversed(items) for habit in dict.fromkeys(self._of(item, kinds)) if habit)
        return next((habit for habit, _ in found.most_common(1)), None)

    def _of(self, item: Item, kinds: Collection[Kind]) -> Iterable[Habit | None]:
        for citations in self._by_line.get(item, {}).values():
            on_the_way = (Kind.DECISION,) if item.kind is Kind.TASK and Kind.REQUIREMENT in kinds else ()
            if run := [each for each in citations if each.kind in kinds or each.kind in on_the_way]:
                yield self._on_line(item, run) if any(each.kind in kinds for each in run) else None

    def _on_line(self, item: Item, citations: list[Citation]) -> Habit | None:
        first = citations[0]
        number, end = first.span.line, first.span.end_column
        line, block = self._outline.source.lines[number], self._outline.block_at(number)
        if block and block.cells:
            cell = block.cell_index(first.span.column)
            is_own = number == item.span.line and block.cells[cell].column == first.span.column
            return Habit(Spot.CELL, cell=cell) if is_own else None
        for each in citations[1:]:
            end = each.span.end_column if _JOINT.fullmatch(line[end : each.span.column]) else end
        before, after = line[: first.span.column], line[end:]
        via = first.kind is Kind.DECISION and "(" in line[first.span.column : end]
        is_wrapped = block and block.line < number and not re.search(r"[:：*_]", before)
        if number > item.span.line and not is_wrapped and _FIELD.fullmatch(label := before.replace(item.id, _OWN_ID)):
            gap = "" if self._outline.source.lines[number - 1].strip() else "\n"
            return Habit(Spot.BELOW, gap + label, _closing(label), via)
        before = before[item.span.end_column :] if number == item.span.line else before
        if not (opening := _BRACKET.search(before[-60:]) or _CLAUSE.search(before[-60:])):
            return None
        if number == item.span.line and _TAGS.fullmatch(before.removesuffix(opening[0])):
            label, rest = opening[0].lstrip("—–→|- "), after.lstrip("*_`)）]】")
            runs_on = rest.strip() and (not via or after.startswith(")"))  # The text follows with no mark between.
            then = found[0] if (found := _THEN.match(rest)) else "" if runs_on else " —"
            return Habit(Spot.LEADING, label, _closing(label) + then, via)
        return Habit(Spot.TRAILING, opening[0], _closing(opening[0]), via)


def _closing(opening: str) -> str:
    """What closes the brackets and the emphasis that are left open."""
    pending: list[str] = []
    for mark in re.findall(r"\*\*|[*_`(（\[【]", re.sub(r"^\s*[*+-] ", "", opening)):
        closer = _CLOSERS[mark[0]] * len(mark)
        if pending[-1:] == [mark]:
            pending.pop()
        else:
            pending.append(closer)
    return "".join(reversed(pending))
