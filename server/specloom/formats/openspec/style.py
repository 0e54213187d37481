"""Writes new text the way that OpenSpec changes are written."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from specloom.formats.openspec.review.facts import tag_text
from specloom.markdown import Outline
from specloom.model import Citation, Item, Kind, Naming, Task
from specloom.read.stubs import stub_text
from specloom.text import Edit, Span, regex

_NUMBER = regex(r"\d{1,9}")
# All that comes before a decision's own words, such as `### Decision 2: ` or `- **D2 — `.
_DECISION_OPENING = regex(
    r" *(?:#+ |[-*+] |\d{1,9}[.)] )?(?:\*\*)?"
    r"(?:(?:(?i:decision|决策|決定) ?\d{0,9}|(?:A?D|DD)-?\d{1,9}|\d{1,9}(?:\.\d{1,9})*)"
    r"(?:\*\*)? ?[:：.)—–-](?:\*\*)? ?)?"
)


@dataclass
class ChangeStyle:
    task_file: Outline | None = None
    design: Outline | None = None
    tasks: Sequence[Task] = ()
    decisions: Sequence[Item] = ()
    capabilities: Mapping[Item, str] = field(default_factory=dict)

    def cite(self, item: Item, targets: Sequence[Item]) -> Edit | None:
        task = next((each for each in self.tasks if each.item is item), None)
        tags = ", ".join(filter(None, map(self._tag, targets)))
        if not (task and tags and self.task_file):
            return None
        if written := task.fields.get("spec"):
            separator = ", " if written.span.end_column > written.span.column else " "
            return Edit(Span.point(item.span.path, *written.span.end), separator + tags)
        line = item.span.line + item.text.count("\n")
        return self.task_file.source.insert_after(line, f"{self._indent(item)}  **Spec:** {tags}")

    def add(self, kind: Kind, serving: Item) -> Edit | None:
        if kind is Kind.DECISION and self.design:
            return self._new_decision(self.design, serving)
        if kind is not Kind.TASK or not self.task_file:
            return None
        from specloom.formats.openspec.new_task import new_task

        return new_task(self.task_file, self.tasks, serving, self._tag(serving), self.free_id)

    def define(self, citation: Citation) -> Edit | None:
        return None

    def free_id(self, like: Item) -> str:
        stem = like.id.rstrip("abcdefghijklmnopqrstuvwxyz")
        prefix = stem.rstrip("0123456789")
        if like.naming is not Naming.WRITTEN or not _NUMBER.fullmatch(stem[len(prefix) :]):
            return f"{like.id} 2"
        ends = [item.id.removeprefix(prefix) for item in self._items() if item.id.startswith(prefix)]
        highest = max((int(end) for end in ends if _NUMBER.fullmatch(end)), default=int(stem[len(prefix) :]))
        return f"{prefix}{highest + 1:0{len(stem) - len(prefix)}}"

    def _new_decision(self, design: Outline, serving: Item) -> Edit:
        text = stub_text(Kind.DECISION, serving)
        if not self.decisions:
            return design.source.append(f"## Decisions\n\n### Decision: {text}")
        last = self.decisions[-1]
        opening = _DECISION_OPENING.match(design.source.lines[last.span.line])
        assert opening
        lead = re.sub(r"\d+(?=\D*$)", lambda old: str(int(old[0]) + 1).zfill(len(old[0])), opening[0])
        gap = "" if lead.lstrip()[:2] in ("- ", "* ") or lead[:1].isdigit() else "\n"
        return design.source.insert_after(last.extent.end_line, gap + lead + text + "**" * (lead.count("**") % 2))

    def _items(self) -> list[Item]:
        return [*(task.item for task in self.tasks), *self.decisions]

    def _tag(self, target: Item) -> str | None:
        owner = "proposal" if target.kind is Kind.OUTCOME else self.capabilities.get(target)
        name = target.title if target.naming is Naming.NONE else target.id
        return f"`{tag_text(owner, name)}`" if owner else None

    def _indent(self, item: Item) -> str:
        line = self.task_file.source.lines[item.span.line] if self.task_file else ""
        return line[: len(line) - len(line.lstrip())]
