"""Writes the stub of a task or a decision, the way that its neighbours are written."""

import re
from collections.abc import Sequence

from specloom.markdown import BlockKind, Outline
from specloom.model import Bundle, Citation, Form, Item, Kind, LinkBasis
from specloom.read.habits import Habit, Habits, Spot
from specloom.read.ids import with_last_number
from specloom.read.stubs import Stub, stub_text

_REQUIREMENTS = (Kind.REQUIREMENT, Kind.GROUP)
_IN_BRACKETS = Habit(Spot.TRAILING, "(", ")")
_NUMBERS_IN_BRACKETS = Habit(Spot.TRAILING, "(Requirements ", ")")
_STORY_TAG = Habit(Spot.LEADING, "[", "]")


class StubWriter:
    def __init__(self, bundle: Bundle, outline: Outline, kind: Kind, neighbours: Sequence[Item]) -> None:
        self._bundle, self._outline, self._kind, self._neighbours = bundle, outline, kind, neighbours
        self._all = [each for each in bundle.of_kind(kind) if each.span.path == outline.path]
        self._habits = Habits(outline, bundle.citations)

    def stub(self, serving: Item, story: Item | None, own_id: str) -> Stub:
        cited: list[tuple[Habit, str]] = []
        if story and story.kind is Kind.STORY and story.key:
            # Where a phase's heading alone names the story, the tasks carry no tag. This one may be in no phase.
            habit = self._habits.commonest(self._neighbours, [Kind.STORY])
            if habit or story is serving:
                cited.append((habit or self._habits.commonest(self._all, [Kind.STORY]) or _STORY_TAG, self._tag(story)))
        is_quoted = not serving.key or ((serving is not story or serving.kind is Kind.GROUP) and self._cites_in_words())
        if serving.kind is not Kind.STORY and not is_quoted:
            cited.append((self._habit_for(serving), ", ".join(each.id for each in self._targets(serving))))
        written = [(habit, habit.written(ids, own_id, self._decision(serving))) for habit, ids in cited]
        at = {spot: [text for habit, text in written if habit.spot is spot] for spot in Spot}
        return Stub(
            stub_text(self._kind, serving if is_quoted else None),
            " ".join(at[Spot.LEADING]),
            " ".join(at[Spot.TRAILING]),
            at[Spot.BELOW],
            [(habit.cell, text) for habit, text in written if habit.spot is Spot.CELL],
        )

    def _habit_for(self, serving: Item) -> Habit:
        """That of the neighbours, or else of the whole file, with its line indented for this place."""
        # Where `FR-001` is a citation, a bare `2.1` may be only a number.
        is_bare = serving.id[0].isdigit()
        alike = (each for each in self._bundle.citations if not is_bare or each.id[0].isdigit())
        habits = Habits(self._outline, alike)
        habit = habits.commonest(self._neighbours, _REQUIREMENTS)
        if not habit and (habit := habits.commonest(self._all, _REQUIREMENTS)) and habit.spot is Spot.BELOW:
            block = self._outline.block_at(self._neighbours[-1].span.line) if self._neighbours else None
            indent = " " * block.column if block and block.kind is BlockKind.ITEM else ""
            habit = habit._replace(before=re.sub(r"^(\n?)[ \t]*", rf"\g<1>{indent}", habit.before))
        return habit or (_NUMBERS_IN_BRACKETS if is_bare else _IN_BRACKETS)

    def _cites_in_words(self) -> bool:
        """In a PRD bundle, a document's first ID would hold it to citing every requirement."""
        is_held = self._bundle.conventions.design_addresses_requirements
        conventions = self._bundle.conventions
        cites = (
            conventions.tasks_cite_requirements if self._kind is Kind.TASK else conventions.design_cites_requirements
        )
        return is_held and not cites

    def _own(self, kind: Kind) -> list[Citation]:
        citing = set(self._all)
        return [each for each in self._bundle.citations if each.source in citing and each.kind is kind and each.target]

    def _targets(self, serving: Item) -> list[Item]:
        """A group's criteria, unless the others cite whole groups."""
        criteria = [each for each in self._bundle.live(Kind.REQUIREMENT) if each.parent is serving and each.key]
        is_spelt_out = serving.kind is Kind.GROUP and len(self._own(Kind.GROUP)) <= len(self._own(Kind.REQUIREMENT))
        return criteria if criteria and is_spelt_out else [serving]

    def _tag(self, story: Item) -> str:
        """In the spelling of the other tags: `US2`, `US-02` or `Story 2`."""
        spellings = [self._outline.source.slice(each.span) for each in self._own(Kind.STORY) if each.form is Form.FULL]
        number = re.fullmatch(r"\D+(\d+)", story.id)
        plain = [each for each in spellings if re.fullmatch(r"\D+\d+", each)]
        if not number or not plain:
            return story.id
        spelt = [with_last_number(each, int(number[1])) for each in plain]
        return max(spelt, key=spelt.count)

    def _decision(self, serving: Item) -> str:
        links = (link for each in self._targets(serving) for link in self._bundle.links_to(each))
        sources = (link.source for link in links if link.basis is LinkBasis.CITED)
        return next((each.id for each in sources if each.kind is Kind.DECISION and each.key), "")
