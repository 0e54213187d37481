"""Writes citations and new items the way that their neighbours are written."""

import re
import weakref
from collections.abc import Sequence

from specloom.markdown import BlockKind
from specloom.model import DEFINED_IN, Bundle, Citation, Form, Item, Kind, Naming, Tag
from specloom.read.definitions import Index
from specloom.read.drafts import Definition
from specloom.read.ids import NUMBERED, id_pattern, parse_id, with_last_number
from specloom.read.item_shapes import written_like
from specloom.read.stubs import Stub
from specloom.text import Edit, Source, Span

_FIRST_LINES = {
    Kind.REQUIREMENT: "- **{id}**: {text}",
    Kind.OUTCOME: "- **{id}**: {text}",
    Kind.STORY: "### {id} - {text}",
    Kind.DECISION: "### {id}: {text}",
    Kind.TASK: "- [ ] {id} {text}",
}
_REQUIREMENT_KINDS = (Kind.REQUIREMENT, Kind.GROUP)


class FeatureStyle:
    def __init__(self, bundle: Bundle, index: Index) -> None:
        # The bundle holds its style. Without a cycle it is freed at once, and typing never waits for the collector.
        self._bundle: Bundle = weakref.proxy(bundle)
        self._index = index

    def cite(self, item: Item, targets: Sequence[Item]) -> Edit | None:
        known = self._index.definitions  # A work package has a file of its own, and is not among them.
        if not targets or item not in known or any(not known[each].id for each in targets if each in known):
            return None
        source, block = self._source(item), self._index.definitions[item].block
        ids = ", ".join(target.id for target in targets)
        if targets[0].kind is Kind.STORY:
            tags = re.compile(r"[*_]*(?: *\[[^\]]{1,24}\](?!\())*").match(
                source.lines[item.span.line], item.span.end_column
            )
            place = Span.point(source.path, item.span.line, tags.end() if tags else item.span.end_column)
            return Edit(place, "".join(f" [{target.id}]" for target in targets))
        if last := self._last_listed(item, targets[0]):
            return Edit(Span.point(source.path, *(last.run or last.span).end), f", {ids}")
        if block.kind is BlockKind.HEADING and item.kind is Kind.DECISION and item.naming is Naming.WRITTEN:
            return source.insert_after(block.line, "\n" + self._covers(item.id, targets))
        if _is_numbered(targets[0]) and block.kind is not BlockKind.ROW:
            nested = [each.span.line for each in self._bundle.items if each.parent is item]
            return source.insert_after(
                block.end - 1 if nested else item.extent.end_line, self._reference_line(item, ids)
            )
        line = block.end - 1 if block.kind is BlockKind.ITEM else item.span.line
        outline = self._bundle.outline(source.path)
        end = len((outline.visible if outline else source.lines)[line].rstrip(" |" if block.cells else None))
        return Edit(Span.point(source.path, line, end), f" ({_spelt(targets)})")

    def add(self, kind: Kind, serving: Item) -> Edit | None:
        # Only a fix needs these, and every check loads this module.
        from specloom.read.new_items import StubWriter
        from specloom.read.task_places import TaskPlaces, after_decisions, story_of

        if not (document := self._bundle.document(DEFINED_IN[kind])):
            return None
        outline, story = document.outline, story_of(serving, self._bundle) if kind is Kind.TASK else None
        place = (
            TaskPlaces(self._bundle, outline).find(story)
            if kind is Kind.TASK
            else after_decisions(self._bundle, outline)
        )
        writer = StubWriter(self._bundle, outline, kind, place.neighbours if place else ())
        if not place:
            first_id = "Decision" if kind is Kind.DECISION else "T001"
            return self._first(kind, first_id, writer.stub(serving, story, "").line)
        model = self._index.definitions[place.neighbours[-1]]
        new_id = place.new_id or (self.free_id(model.item) if model.id else "")
        text = written_like(model, new_id, writer.stub(serving, story, new_id), outline)
        return place.edit(text, outline, is_loose=self._is_loose(model))

    def define(self, citation: Citation) -> Edit | None:
        is_of_a_package = (
            citation.kind is Kind.TASK and citation.source and citation.source not in self._index.definitions
        )
        if citation.elsewhere or citation.kind not in DEFINED_IN or is_of_a_package:
            return None
        if citation.id[0].isdigit():
            return self._define_numbered(citation.id)
        text = f"TODO describe the {citation.kind}"
        match = id_pattern(self._bundle.config.id_prefixes).match(citation.id)
        model = self._last(citation.kind, parse_id(match).stem if match else None) or self._last(citation.kind)
        if not model or not model.id or model.id.stem == NUMBERED:
            return self._first(citation.kind, citation.id, text)
        written = self._source(model.item).slice(model.item.span)
        same_series = match and parse_id(match).stem == model.id.stem
        lead = re.sub(r"[\d.]+[A-Za-z]?$", "", written)
        return self._like(
            model, lead + citation.id[match.start("number") :] if match and same_series else citation.id, text
        )

    def free_id(self, like: Item) -> str:
        parsed = self._index.definitions[like].id
        assert parsed
        peers = [each for each in self._index.series[parsed.stem] if each.number[:-1] == parsed.number[:-1]]
        return with_last_number(
            self._source(like).slice(like.span), max((each.number or (0,))[-1] for each in peers) + 1
        )

    def _source(self, item: Item) -> Source:
        outline = self._bundle.outline(item.span.path)
        assert outline
        return outline.source

    def _last(self, kind: Kind, stem: str | None = None) -> Definition | None:
        """The item that a new one is modelled on and follows."""
        items = [item for item in self._bundle.live(kind) if item in self._index.definitions]
        items = [item for item in items if not item.parent or item.parent.kind is not kind]
        items = [item for item in items if item.key] or [item for item in items if Tag.CHECKLIST not in item.tags]
        found = [self._index.definitions[item] for item in items]
        return next((each for each in reversed(found) if not stem or (each.id and each.id.stem == stem)), None)

    def _last_listed(self, item: Item, target: Item) -> Citation | None:
        """The item's last citation of a requirement, if it stands in a list that one more can join."""
        for each in reversed(self._bundle.citations):
            is_alike = each.kind in _REQUIREMENT_KINDS and each.id[0].isdigit() == _is_numbered(target)
            if each.source is item and is_alike and each.firm and each.form is not Form.IMPLIED and not each.elsewhere:
                after = self._source(item).lines[each.span.line][each.span.end_column :]
                if re.match(r"\s*(?:$|[)）_*|])", after):
                    return each
        return None

    def _reference_line(self, item: Item, ids: str) -> str:
        """A `_Requirements: ..._` line under an item, with the label that the file already uses."""
        source, block = self._source(item), self._index.definitions[item].block
        if block.kind is not BlockKind.ITEM:
            return f"\n**Validates: Requirements {ids}**" if item.kind is not Kind.TASK else f"\n_Requirements: {ids}_"
        label = re.search(r"^[ \t]*([-*+] _[^\W\d_]{1,15}[:：] ?)\d+\.\d", source.text, re.MULTILINE)
        line = source.lines[block.line]
        indent = line[: len(line) - len(line.lstrip())] + " " * (len(block.marker) + 1)
        return f"{indent}{label[1] if label and 'epend' not in label[1] else '- _Requirements: '}{ids}_"

    def _covers(self, decision: str, targets: Sequence[Item]) -> str:
        design = self._bundle.document(DEFINED_IN[Kind.DECISION])
        text = design.outline.source.text if design else ""
        is_plain = re.search(r"^Decision-\d+ covers", text, re.MULTILINE)
        return f"{decision} covers: {_spelt(targets)}" if is_plain else f"**{decision} covers**: {_spelt(targets)}"

    def _like(self, model: Definition, new_id: str, text: str) -> Edit:
        outline = self._bundle.outline(model.item.span.path)
        assert outline
        written = written_like(model, new_id, Stub(text), outline)
        return outline.source.insert_after(model.item.extent.end_line, "\n" * self._is_loose(model) + written)

    def _is_loose(self, model: Definition) -> bool:
        """Whether a blank line stands between it and its like."""
        block = model.block
        if block.kind is not BlockKind.ITEM:
            return block.kind is not BlockKind.ROW
        return (
            block.line > 0
            and not self._source(model.item).lines[block.line - 1].strip()
            and self._has_peer_before(model)
        )

    def _has_peer_before(self, model: Definition) -> bool:
        return any(
            each.block.heading is model.block.heading and each.block.line < model.block.line and each.block.marker
            for each in self._index.definitions.values()
        )

    def _first(self, kind: Kind, new_id: str, text: str) -> Edit | None:
        document = self._bundle.document(DEFINED_IN[kind])
        return document.outline.source.append(_FIRST_LINES[kind].format(id=new_id, text=text)) if document else None

    def _define_numbered(self, wanted: str) -> Edit | None:
        group, _, number = wanted.partition(".")
        criterion = f"{number or 1}. TODO describe the criterion"
        groups = [
            each
            for each in self._index.definitions.values()
            if each.id and each.id.stem == NUMBERED and each.block.level
        ]
        if "." in number or not groups:
            return None
        if owner := next((each.item for each in groups if each.item.id == group), None):
            criteria = [item for item in self._bundle.items if item.parent is owner and item.key and _is_numbered(item)]
            if not criteria:
                return self._source(owner).insert_after(owner.extent.end_line, f"\n{criterion}")
            earlier = [item for item in criteria if int(item.id.rpartition(".")[2]) < int(number)]
            if not earlier:
                return Edit(Span.point(owner.span.path, criteria[0].span.line), f"{criterion}\n")
            model = self._index.definitions[earlier[-1]]
            if model.item.naming is Naming.WRITTEN:
                return self._like(model, wanted, "TODO describe the criterion")
            return (
                self._source(owner).insert_after(model.item.extent.end_line, criterion)
                if model.item.naming is Naming.POSITION
                else None
            )
        return self._like(groups[-1], group, f"TODO name the requirement\n\n#### Acceptance Criteria\n\n{criterion}")


def _is_numbered(item: Item) -> bool:
    return item.id[0].isdigit()


def _spelt(targets: Sequence[Item]) -> str:
    ids = ", ".join(target.id for target in targets)
    return f"Requirement{'s' * (len(targets) > 1)} {ids}" if _is_numbered(targets[0]) else ids


class RequirementStyle(FeatureStyle):
    """For a format whose own tool writes the tasks. It only defines requirements, and lengthens lists of them."""

    def cite(self, item: Item, targets: Sequence[Item]) -> Edit | None:
        is_heading = item in self._index.definitions and self._index.definitions[item].block.level
        last = self._last_listed(item, targets[0]) if targets and is_heading else None
        if not last or not last.span.overlaps(item.extent):
            return None
        return Edit(
            Span.point(last.span.path, *(last.run or last.span).end), "".join(f", {each.id}" for each in targets)
        )

    def add(self, kind: Kind, serving: Item) -> Edit | None:
        return None

    def define(self, citation: Citation) -> Edit | None:
        # Where items count by their position, the number that is written would define nothing.
        is_by_position = any(
            each.kind is Kind.REQUIREMENT and each.id and each.naming is Naming.NONE for each in self._index.definitions
        )
        return super().define(citation) if citation.kind is Kind.REQUIREMENT and not is_by_position else None
